package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Registry;

class VersionedFlowsIT {
    @ParameterizedTest
    @EnumSource
    void commitsRollsBackAndUpgrades(Example example) {
        Registry registry = new Registry(SharedNiFi.get());
        try (Group group = example.importInto(SharedNiFi.get())) {
            String first = registry.commit(group);
            example.check(group);
            assertThat(registry.localChanges(group)).isEmpty();
            assertThat(registry.stored(group, first)).contains("org.nifienrich").doesNotContain(ExampleServers.SECRET);

            example.enricher(group).set(Map.of("Output Path", "moved"));
            assertThat(registry.localChanges(group)).hasSize(1);
            String second = registry.commit(group);

            registry.changeVersion(group, first);
            example.check(group);

            registry.changeVersion(group, second);
            assertThat(Example.awaitMatched(group.start())).first().asString().contains("\"moved\":{");
            assertThat(registry.localChanges(group)).isEmpty();
        }
    }
}
