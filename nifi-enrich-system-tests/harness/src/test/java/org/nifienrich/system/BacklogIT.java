package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nifienrich.harness.FlowBuilder;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.FlowService;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Inbox;
import org.nifienrich.harness.Wait;
import org.nifienrich.testing.KafkaBroker;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

/** Many small FlowFiles that queue before a slow source leave promptly, and in their order. */
class BacklogIT {
    private final Group group = SharedNiFi.get().root().createGroup("backlog");
    private final FlowBuilder flow = group.build();

    @AfterEach
    void removeTheFlow() {
        group.close();
    }

    /** The API's count of calls stands for the time, since a busy machine slows the calls too. */
    @ParameterizedTest
    @CsvSource({"10, 1, 100", "10, 4, 100", "1, 4, 1000"})
    void theFirstFlowFileLeavesLongBeforeTheLastIsLookedUp(int callsInASecond, int tasks, int flowFiles) {
        try (WebServer api = WebServer.http(call -> WebReply.json("{\"known\":true}"))) {
            FlowProcessor enrich = flow.processor(
                            "EnrichFromHTTP",
                            Map.of(
                                    "URL",
                                    api.url() + "/{{$.id}}",
                                    "Response Format",
                                    "JSON",
                                    "Record Format",
                                    "JSON",
                                    "Max Requests Per Second",
                                    callsInASecond))
                    .concurrentTasks(tasks);
            FlowQueue output = flow.queue(enrich, "matched", "unmatched", "failure");
            queueBefore(enrich, flowFiles);

            enrich.start();
            long started = System.nanoTime();
            Wait.until("the first FlowFile", output::size, size -> size > 0);
            System.out.printf(
                    "At %d calls a second with %d tasks, the first FlowFile left after %d ms and %d calls%n",
                    callsInASecond,
                    tasks,
                    Duration.ofNanos(System.nanoTime() - started).toMillis(),
                    api.callCount());

            assertThat(api.callCount()).isLessThan(8 * callsInASecond);
            enrich.stop();
            assertThat(output.records()).allMatch(record -> record.endsWith("\"known\":true}"));
            assertThat(group.queuedFlowFiles()).isEqualTo(flowFiles);
        }
    }

    @Test
    void flowFilesKeepTheirOrderThroughAWaitForATable() throws Exception {
        int flowFiles = 1500;
        String topic = ExampleServers.newTopic(Stream.of("other|{\"name\": \"other\"}"));
        FlowService table = flow.service(
                "KafkaLookupTable",
                Map.of(
                        "Bootstrap Servers", KafkaBroker.shared().bootstrapServers(),
                        "Topic", topic,
                        "Record Reader", flow.service("JsonTreeReader", Map.of())));
        FlowProcessor enrich = flow.processor(
                "LookupEnrich",
                Map.of(
                        "Lookup Service", table,
                        "Match Criteria", "event.id = table.key",
                        "No Match Condition", "Pass Through",
                        "Record Format", "JSON"));
        FlowProcessor merge = flow.processor(
                        "MergeContent",
                        Map.of("Minimum Number of Entries", flowFiles, "Maximum Number of Entries", flowFiles))
                .autoTerminate("original");
        FlowQueue enriched = flow.connect(enrich, merge, "matched").firstInFirstOut();
        flow.queue(enrich, "unmatched", "failure");
        FlowQueue merged = flow.queue(merge, "merged", "failure");
        List<String> records = queueBefore(enrich, flowFiles);

        // While its topic is gone, the table makes each key that it lacks wait.
        group.enableServices();
        try (Admin admin = KafkaBroker.shared().admin()) {
            admin.deleteTopics(List.of(topic)).all().get();
        }
        Wait.until("the table to miss its topic", group::bulletins, bulletins -> !bulletins.isEmpty());
        group.start();
        Wait.until("a task that has waited", enrich::taskCount, tasks -> tasks > 0);
        assertThat(enriched.size() + merged.size()).isZero();
        KafkaBroker.shared().createTopic(topic, 1, Map.of());

        assertThat(merged.awaitSize(1).records()).containsExactlyElementsOf(records);
    }

    /** Returns the records, one in each FlowFile, when all are queued. */
    private List<String> queueBefore(FlowProcessor enrich, int flowFiles) {
        List<String> records = IntStream.range(0, flowFiles)
                .mapToObj(id -> "{\"id\":" + id + "}")
                .toList();
        FlowProcessor split =
                flow.processor("SplitText", Map.of("Line Split Count", 1)).autoTerminate("original", "failure");
        FlowQueue backlog = flow.connect(split, enrich, "splits").firstInFirstOut();
        Inbox inbox = flow.inbox(split);
        inbox.add(String.join("\n", records));
        inbox.reader().start();
        split.start();
        backlog.awaitSize(flowFiles);
        return records;
    }
}
