package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nifienrich.harness.FlowBuilder;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Inbox;
import org.nifienrich.harness.Outbox;
import org.nifienrich.harness.Rest;
import org.nifienrich.testing.PostgresServer;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

/** FlowFiles that are too large to hold. NiFi ends at its first OutOfMemoryError. */
class LargeFlowFileIT {
    private static final int RECORDS = 1 << 20;
    private static final String TEXT = "x".repeat(1024);

    private static String databaseUrl;

    @BeforeAll
    static void createTheTable() {
        databaseUrl = PostgresServer.shared().newDatabase();
        Sql.execute(databaseUrl, """
                CREATE TABLE names AS SELECT n, 'name ' || n AS name FROM generate_series(0, %d) n;
                ALTER TABLE names ADD PRIMARY KEY (n)""".formatted(RECORDS));
    }

    /** That is twice the shared NiFi's heap. */
    @ParameterizedTest
    @ValueSource(strings = {"JSON", "Reader and Writer", "CSV", "Avro"})
    void enrichesAGigabyte(String format) throws IOException {
        RecordFile encoding = RecordFile.of(format);
        try (Group group = SharedNiFi.get().root().createGroup("large")) {
            FlowBuilder flow = group.build();
            FlowProcessor enrich = namesLookup(flow, format, "{{$.n}}");
            Outbox output = flow.outbox(enrich, "matched", "unmatched", "failure");
            flow.inbox(enrich)
                    .add(
                            "large",
                            file -> encoding.write(IntStream.range(0, RECORDS).mapToObj(n -> record(n)), file));
            group.start();

            Path result = output.awaitFiles(1).getFirst();
            assertThat(Files.size(result)).isGreaterThan(1L << 30);
            AtomicInteger count = new AtomicInteger();
            encoding.read(result, actual -> {
                int n = count.getAndIncrement();
                assertThat(actual).isEqualTo(record(n).put("name", "name " + n));
            });
            Files.delete(result);
            assertThat(count).hasValue(RECORDS);
        }
    }

    @Test
    void aGigabyteGetsAttributesAndKeepsItsContentClaim() {
        try (Group group = SharedNiFi.get().root().createGroup("attributes")) {
            FlowBuilder flow = group.build();
            FlowProcessor enrich = namesLookup(flow, "Attributes", "@attribute.filename");
            FlowQueue output = flow.queue(enrich, "matched", "unmatched", "failure");
            Inbox inbox = flow.inbox(enrich);
            byte[] megabyte = new byte[1 << 20];
            inbox.add("7", file -> {
                for (int written = 0; written < 1024; written++) {
                    file.write(megabyte);
                }
            });
            inbox.reader().start();
            List<String> claims = inbox.queue().awaitSize(1).contentClaims();
            group.start();

            assertThat(output.awaitSize(1).attributes().getFirst()).containsEntry("name", "name 7");
            assertThat(output.contentClaims())
                    .isEqualTo(claims)
                    .first()
                    .asString()
                    .endsWith("+" + (1 << 30));
            assertThat(enrich.bytesRead()).isZero();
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

    private static FlowProcessor namesLookup(FlowBuilder flow, String format, String key) {
        FlowProcessor enrich = flow.processor("EnrichFromDatabase", flow.recordFormat(format));
        enrich.concurrentTasks(4)
                .set(Map.of(
                        "Database Connection Pooling Service",
                        flow.pool("HikariCPConnectionPool", databaseUrl, "postgres", ""),
                        "Query",
                        "SELECT name FROM names WHERE n = " + key));
        return enrich;
    }

    private static ObjectNode record(int n) {
        return Rest.JSON.createObjectNode().put("n", Integer.toString(n)).put("text", TEXT);
    }
}
