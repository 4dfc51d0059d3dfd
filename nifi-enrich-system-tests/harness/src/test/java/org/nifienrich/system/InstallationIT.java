package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Layout;
import org.nifienrich.harness.NiFi;
import org.nifienrich.harness.Wait;

/** A second, empty NiFi gets the NAR while it runs, and then flows that were exported from the first. */
class InstallationIT {
    private static NiFi empty;

    @BeforeAll
    static void dropTheNarIntoARunningNiFi() throws IOException {
        empty = NiFi.launch().withoutProduct().start();
        assertThat(processorTypes()).isEmpty();
        Path copy = Files.copy(Layout.productNar(), empty.home().resolve("copy"));
        Files.move(copy, empty.home().resolve("extensions/nifi-enrich.nar"), StandardCopyOption.ATOMIC_MOVE);
        Wait.until("the NAR to load", InstallationIT::processorTypes, types -> !types.isEmpty());
    }

    @AfterAll
    static void stopNiFi() {
        empty.close();
    }

    @Test
    void offersTheFourProcessors() {
        assertThat(processorTypes())
                .containsExactlyInAnyOrder("EnrichFromDatabase", "EnrichFromHTTP", "EnrichFromOpenAPI", "LookupEnrich");
    }

    @Test
    void theNarIsUnderSixtyMegabytes() throws IOException {
        assertThat(Files.size(Layout.productNar())).isLessThan(60_000_000);
    }

    @ParameterizedTest
    @EnumSource
    void runsAnExportedFlow(Example example) {
        String exported;
        try (Group original = example.importInto(SharedNiFi.get())) {
            exported = original.export().toString();
        }
        assertThat(exported).doesNotContain(ExampleServers.SECRET);
        try (Group imported = empty.root().importFlow(example.fileName(), exported)) {
            example.check(imported.setParameters(example.parameters()));
        }
    }

    private static List<String> processorTypes() {
        return empty.rest()
                .get("/flow/processor-types?bundleGroupFilter=org.nifienrich")
                .get("processorTypes")
                .valueStream()
                .map(type -> StringUtils.substringAfterLast(type.get("type").asText(), "."))
                .toList();
    }
}
