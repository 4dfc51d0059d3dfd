package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nifienrich.harness.FlowBuilder;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.FlowService;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Inbox;
import org.nifienrich.harness.Wait;
import org.nifienrich.testing.PostgresServer;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

/**
 * Inputs that would fill a heap of 512 MB, with four tasks at work. Each is enriched or clearly refused. NiFi ends at
 * its first OutOfMemoryError, which fails the test.
 */
class SmallHeapIT {
    private static final int TASKS = 4;
    private static final int SHORT_ROWS = 20_000;
    private static final int LONG_ROWS = 3000;

    /** A task takes small FlowFiles together. With this much white space, each FlowFile gets a task of its own. */
    private static final String PADDING = " ".repeat(4 << 20);

    private final Group group = SharedNiFi.get().root().createGroup("small heap");
    private final FlowBuilder flow = group.build();

    @AfterEach
    void removeTheFlow() {
        group.close();
    }

    /** The first is too long, and the second has too many items. */
    @ParameterizedTest
    @ValueSource(ints = {50, 20})
    void recordsOfManyMegabytesUnderRootRecordPath(int megabytes) {
        assertThat(enrichOrdersOf(megabytes))
                .hasSize(TASKS)
                .allSatisfy(flowFile -> assertThat(flowFile.get("enrich.error")).contains("the limit for one", "heap"));
    }

    @Test
    void recordsOfThirtyThousandItemsUnderRootRecordPath() {
        assertAllMatched(enrichOrdersOf(1), TASKS);
    }

    @Test
    void aHundredRepliesOfSevenMegabytes() {
        WebReply reply = replyOfSmallObjects(7_500_000);
        try (WebServer api = WebServer.http(call -> reply)) {
            assertAllMatched(run(callsTo(api), keysForEachTask(0, 100)), 100);
        }
    }

    @Test
    void theCacheStaysWithinItsShareOfTheHeap() {
        WebReply reply = replyOfSmallObjects(19_000);
        try (WebServer api = WebServer.http(call -> reply)) {
            FlowProcessor enrich = callsTo(api);
            enrich.set(Map.of("Cache Size", 10_000));
            long before = group.nifi().liveHeap();

            assertAllMatched(run(enrich, keysForEachTask(0, 3000)), 3000);
            long grown = group.nifi().liveHeap() - before;
            System.out.println("The cache holds " + (grown >> 20) + " MB");
            assertThat(grown).isLessThan(100 << 20);
        }
    }

    /** The short rows teach the processor a batch size that the long ones must not get. */
    @Test
    void longRowsAfterShortOnesInAQuery() {
        FlowProcessor enrich = flow.processor(
                "EnrichFromDatabase",
                Map.of(
                        "Database Connection Pooling Service",
                        shortRowsThenLongOnes(),
                        "Query",
                        "SELECT body FROM documents WHERE id = {{$.id}}"));
        List<String> shortOnes = keysForEachTask(0, SHORT_ROWS);
        List<String> longOnes = keysForEachTask(SHORT_ROWS, LONG_ROWS);
        List<String> files = IntStream.range(0, TASKS)
                .mapToObj(task -> shortOnes.get(task) + longOnes.get(task))
                .toList();

        assertAllMatched(run(enrich, files), SHORT_ROWS + LONG_ROWS);
    }

    @Test
    void longRowsAfterShortOnesInATable() {
        flow.service(
                "DatabaseLookupTable",
                Map.of(
                        "Database Connection Pooling Service",
                        shortRowsThenLongOnes(),
                        "Query",
                        "SELECT * FROM documents"));
        group.beginEnablingServices();

        assertThat(Wait.until("the refusal", group::bulletins, bulletins -> !bulletins.isEmpty()))
                .allMatch(bulletin -> bulletin.contains("Max Table Size"));
    }

    private List<Map<String, String>> enrichOrdersOf(int megabytes) {
        String item = "{\"sku\":\"MUG-2\",\"quantity\":1}";
        int items = megabytes * 1_000_000 / (item.length() + 1);
        String order = "{\"items\":[" + String.join(",", Collections.nCopies(items, item)) + "]}";
        FlowProcessor enrich = flow.processor(
                "LookupEnrich",
                Map.of(
                        "Lookup Service", flow.service("CsvLookupTable", Map.of("CSV Source", "sku,title\nMUG-2,Mug")),
                        "Match Criteria", "event.sku = table.sku",
                        "Root Record Path", "/items[*]"));
        return run(enrich, Collections.nCopies(TASKS, order + PADDING));
    }

    private FlowService shortRowsThenLongOnes() {
        String url = PostgresServer.shared().newDatabase();
        Sql.execute(url, """
                CREATE TABLE documents (id integer PRIMARY KEY, body text);
                INSERT INTO documents SELECT generate_series(0, %1$d - 1), 'short';
                INSERT INTO documents VALUES (%1$d, repeat('x', 1000000));
                INSERT INTO documents SELECT id + n, body FROM documents, generate_series(1, %2$d - 1) n WHERE id = %1$d
                """.formatted(SHORT_ROWS, LONG_ROWS));
        return flow.pool("HikariCPConnectionPool", url, "postgres", "");
    }

    private FlowProcessor callsTo(WebServer api) {
        return flow.processor("EnrichFromHTTP", Map.of("URL", api.url() + "/{{$.id}}", "Response Format", "JSON"));
    }

    /** Leaves the flow running, and returns the attributes of what has come out. */
    private List<Map<String, String>> run(FlowProcessor enrich, List<String> files) {
        enrich.concurrentTasks(TASKS).set(flow.recordFormat("JSON"));
        FlowQueue output = flow.queue(enrich, "matched", "unmatched", "failure");
        Inbox inbox = flow.inbox(enrich);
        files.forEach(inbox::add);
        inbox.reader().start();
        inbox.queue().awaitSize(files.size());
        group.start();
        inbox.queue().awaitSize(0);
        Wait.until("the output", output::size, flowFiles -> flowFiles >= files.size());
        return output.attributes();
    }

    private static void assertAllMatched(List<Map<String, String>> output, int records) {
        assertThat(output).extracting(flowFile -> flowFile.get("enrich.error")).containsOnlyNulls();
        assertThat(output.stream()
                        .mapToInt(flowFile -> Integer.parseInt(flowFile.get("enrich.matched.count")))
                        .sum())
                .isEqualTo(records);
    }

    private static List<String> keysForEachTask(int first, int count) {
        int share = count / TASKS;
        return IntStream.range(0, TASKS)
                .mapToObj(task -> IntStream.range(0, share)
                        .mapToObj(key -> "{\"id\":" + (first + task * share + key) + "}\n")
                        .collect(Collectors.joining("", "", PADDING)))
                .toList();
    }

    /** Once parsed, small objects take many times their bytes. */
    private static WebReply replyOfSmallObjects(int bytes) {
        StringBuilder json = new StringBuilder("{\"lines\":[");
        for (int line = 0; json.length() < bytes; line++) {
            json.append("{\"line\":%d,\"sku\":\"MUG-%1$d\",\"note\":\"Enamel mug, white\"},".formatted(line));
        }
        json.setLength(json.length() - 1);
        return WebReply.of("application/json", json.append("]}").toString().getBytes(StandardCharsets.UTF_8));
    }
}
