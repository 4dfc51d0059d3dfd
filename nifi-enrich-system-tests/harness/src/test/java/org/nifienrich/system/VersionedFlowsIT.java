package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Registry;

class VersionedFlowsIT {
    @ParameterizedTest
    @EnumSource
    void runsWithNoLocalChangeAndStoresNoSecret(Example example) {
        Registry registry = new Registry(SharedNiFi.get());
        try (Group group = example.importInto(SharedNiFi.get())) {
            String version = registry.commit(group);
            example.check(group);
            assertThat(registry.localChanges(group)).isEmpty();
            assertThat(registry.stored(group, version))
                    .contains("org.nifienrich")
                    .doesNotContain(ExampleServers.SECRET);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ORDERS_FROM_DATABASE, Add the customer",
        "OPENAPI_LOOKUP, Add the customer",
        "HTTP_LOOKUP, Add the town",
        "LOGS_WITH_TABLES, Add the account",
        "LOGS_WITH_LISTS, Add zones and verdicts"
    })
    void rollsBackAndUpgrades(Example example, String enricher) {
        Registry registry = new Registry(SharedNiFi.get());
        try (Group group = example.importInto(SharedNiFi.get())) {
            String first = registry.commit(group);
            // This property has a value already: in later NiFi releases, a first value is no local change.
            group.processor(enricher).set(Map.of("Multiple Matches", "Array"));
            assertThat(registry.localChanges(group)).hasSize(1);
            String second = registry.commit(group);

            registry.changeVersion(group, first);
            example.check(group);

            registry.changeVersion(group, second);
            assertThat(example.awaitOutput(group.start())).anyMatch(flowFile -> flowFile.contains("\":[{"));
            assertThat(registry.localChanges(group)).isEmpty();
        }
    }
}
