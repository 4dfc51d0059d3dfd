package org.nifienrich.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A processor on the canvas. */
public final class FlowProcessor extends Component {
    FlowProcessor(Rest rest, String id) {
        super(rest, "/processors", id);
    }

    public FlowProcessor concurrentTasks(int count) {
        configure(Map.of("concurrentlySchedulableTaskCount", count));
        return this;
    }

    /** The slider that lets NiFi commit many triggers at once. */
    public FlowProcessor runDuration(Duration duration) {
        configure(Map.of("runDurationMillis", duration.toMillis()));
        return this;
    }

    /** Replaces the set of relationships whose FlowFiles are dropped. */
    public FlowProcessor autoTerminate(String... relationships) {
        configure(Map.of("autoTerminatedRelationships", List.of(relationships)));
        return this;
    }

    public void start() {
        Wait.until(path + " to be valid", this::problems, List::isEmpty);
        setRunStatus("RUNNING");
    }

    /** Returns when its tasks have ended. */
    public void stop() {
        setRunStatus("STOPPED");
        awaitIdle();
    }

    /** Stops it and abandons its tasks, as the canvas's Terminate does. */
    public void terminate() {
        setRunStatus("STOPPED");
        rest.delete(path + "/threads");
        awaitIdle();
    }

    /** The time spent in its tasks during the last five minutes. */
    public Duration taskTime() {
        return Duration.ofNanos(status().get("tasksDurationNanos").asLong());
    }

    /** The content that it has read during the last five minutes. */
    public long bytesRead() {
        return status().get("bytesRead").asLong();
    }

    /** How many tasks have ended during the last five minutes. */
    public int taskCount() {
        return status().get("taskCount").asInt();
    }

    /** The provenance events that NiFi has indexed so far, as {@code TYPE: details}. */
    public List<String> provenance() {
        Map<String, Object> search = Map.of(
                "maxResults", 1000, "summarize", false, "searchTerms", Map.of("ProcessorID", Map.of("value", id())));
        return rest.finish(rest.post("/provenance", Map.of("provenance", Map.of("request", search))))
                .at("/results/provenanceEvents")
                .valueStream()
                .map(event -> event.get("eventType").asText() + ": "
                        + event.path("details").asText(""))
                .toList();
    }

    public Map<String, Long> counters() {
        return rest.get("/counters")
                .at("/counters/aggregateSnapshot/counters")
                .valueStream()
                .filter(counter -> counter.get("context").asText().contains(id()))
                .collect(Collectors.toMap(
                        counter -> counter.get("name").asText(),
                        counter -> counter.get("valueCount").asLong()));
    }

    @Override
    public void configure(Map<String, ?> fields) {
        rest.update(path, Map.of("config", fields));
    }

    @Override
    JsonNode configuration() {
        return component().get("config");
    }

    private JsonNode status() {
        return rest.get("/flow" + path + "/status").at("/processorStatus/aggregateSnapshot");
    }

    private void awaitIdle() {
        Wait.until(
                path + " to stop",
                this::status,
                status -> status.get("activeThreadCount").asInt() == 0
                        && !status.get("runStatus").asText().equals("Running"));
    }
}
