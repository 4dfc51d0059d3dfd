package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nifienrich.harness.Examples;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Layout;
import org.nifienrich.harness.Wait;
import org.nifienrich.testing.PostgresServer;

class ExamplesIT {
    @ParameterizedTest
    @EnumSource
    void givesItsRecordsWithNoWarning(Example example) {
        try (Group group = example.importInto(SharedNiFi.get())) {
            example.check(group);
            assertThat(group.bulletins()).isEmpty();
        }
    }

    @Test
    void everyFlowInTheFolderIsTestedAndDescribed() throws IOException {
        List<String> tested = Stream.of(Example.values())
                .map(example -> example.fileName() + ".json")
                .toList();
        assertThat(Layout.examples().toFile().list((folder, name) -> name.endsWith(".json")))
                .containsExactlyInAnyOrderElementsOf(tested);
        assertThat(Files.readString(Layout.examples().resolve("README.md"))).contains(tested);
    }

    @Test
    void retryOutlastsAnOutageAndALateRow() {
        try (PostgresServer server = PostgresServer.startPrivate();
                Group group = Examples.importInto(SharedNiFi.get(), Example.RETRY_LATE_ARRIVALS.fileName())) {
            String url = server.newDatabase();
            Examples.loadShop(url, "postgres", "");
            group.setParameters(ExampleServers.database(url)).enableServices();
            server.kill();

            group.start();
            awaitRetries(group, 1);
            server.start();
            int failures = awaitRetries(group, 1);
            awaitRetries(group, failures + 1);
            ExampleServers.addLateCustomer(url);

            Example.RETRY_LATE_ARRIVALS.checkOutput(group);
        }
    }

    private static int awaitRetries(Group group, int atLeast) {
        String attribute =
                "retryCount." + Example.RETRY_LATE_ARRIVALS.enricher(group).id();
        return Wait.until(
                "retry " + atLeast,
                () -> group.queue("input").flowFiles().stream()
                        .mapToInt(flowFile ->
                                Integer.parseInt(flowFile.attributes().getOrDefault(attribute, "0")))
                        .sum(),
                retries -> retries >= atLeast);
    }
}
