package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nifienrich.harness.FlowBuilder;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Inbox;
import org.nifienrich.harness.Outbox;
import org.nifienrich.testing.PostgresServer;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

/** FlowFiles that are too large to hold. NiFi ends at its first OutOfMemoryError. */
class LargeFlowFileIT {
    private static final int RECORDS = 1 << 20;
    private static final String TEXT = "x".repeat(1024);

    /** That is twice the shared NiFi's heap. */
    @ParameterizedTest
    @ValueSource(strings = {"JSON", "Reader and Writer"})
    void enrichesAGigabyte(String format) throws IOException {
        String url = PostgresServer.shared().newDatabase();
        Sql.execute(url, """
                CREATE TABLE names AS SELECT n, 'name ' || n AS name FROM generate_series(0, %d) n;
                ALTER TABLE names ADD PRIMARY KEY (n)""".formatted(RECORDS));
        try (Group group = SharedNiFi.get().root().createGroup("large")) {
            FlowBuilder flow = group.build();
            FlowProcessor enrich = flow.processor("EnrichFromDatabase", flow.recordFormat(format));
            enrich.set(Map.of(
                    "Database Connection Pooling Service",
                    flow.pool("HikariCPConnectionPool", url, "postgres", ""),
                    "Query",
                    "SELECT name FROM names WHERE n = {{$.n}}"));
            Outbox output = flow.outbox(enrich, "matched", "unmatched", "failure");
            flow.inbox(enrich).add("large", file -> {
                for (int n = 0; n < RECORDS; n++) {
                    file.write((opening(n) + "}\n").getBytes(StandardCharsets.UTF_8));
                }
            });

            group.start();

            Path result = output.awaitFiles(1).getFirst();
            assertThat(Files.size(result)).isGreaterThan(1L << 30);
            try (BufferedReader lines = Files.newBufferedReader(result)) {
                for (int n = 0; n < RECORDS; n++) {
                    assertThat(lines.readLine()).isEqualTo(opening(n) + ",\"name\":\"name " + n + "\"}");
                }
                assertThat(lines.readLine()).isNull();
            } finally {
                Files.delete(result);
            }
        }
    }

    @Test
    void writesFreeFormResultsOnceEachWhetherOrNotAFieldComesLate() {
        int usual = 20_000;
        try (WebServer api = WebServer.http(call -> WebReply.json("{\"" + call.lastSegment() + "\":1}"));
                Group group = SharedNiFi.get().root().createGroup("free-form")) {
            FlowBuilder flow = group.build();
            FlowProcessor enrich = flow.processor("EnrichFromHTTP", flow.recordFormat("Reader and Writer"));
            enrich.set(Map.of("URL", api.url() + "/{{$.k}}", "Response Format", "JSON", "Cache Size", 10));
            FlowQueue output = flow.queue(enrich, "matched", "unmatched", "failure");
            Inbox inbox = flow.inbox(enrich);
            inbox.add("{\"k\":\"a\"}".repeat(usual));
            inbox.add("{\"k\":\"a\"}".repeat(usual) + "{\"k\":\"late\"}");

            group.start();

            assertThat(output.awaitSize(2).records().stream()
                            .collect(Collectors.groupingBy(
                                    record -> record.replaceAll(",\"\\w+\":null", ""), Collectors.counting())))
                    .isEqualTo(Map.of("{\"k\":\"a\",\"a\":1}", 2L * usual, "{\"k\":\"late\",\"late\":1}", 1L));
        }
    }

    private static String opening(int n) {
        return "{\"n\":" + n + ",\"text\":\"" + TEXT + "\"";
    }
}
