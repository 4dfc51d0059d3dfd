package org.nifienrich.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A connection, and the FlowFiles that wait in it. */
public final class FlowQueue {
    private final Rest rest;
    private final String id;

    FlowQueue(Rest rest, String id) {
        this.rest = rest;
        this.id = id;
    }

    String id() {
        return id;
    }

    /** Counts the FlowFiles that a task has taken and not yet committed, too. */
    public int size() {
        return status().get("flowFilesQueued").asInt();
    }

    public long bytes() {
        return status().get("bytesQueued").asLong();
    }

    public FlowQueue awaitSize(int flowFiles) {
        Wait.until(flowFiles + " FlowFiles in " + id, this::size, size -> size == flowFiles);
        return this;
    }

    /** The first 100 FlowFiles, which is all that NiFi lists; they stay queued. For more, use an outbox. */
    public List<QueuedFile> flowFiles() {
        return summaries().flatMap(this::readUnlessTaken).toList();
    }

    /** The attributes of {@link #flowFiles}, without the cost of their content. */
    public List<Map<String, String>> attributes() {
        return details().stream().map(FlowQueue::attributesOf).toList();
    }

    /** Where the content of each of {@link #flowFiles} lies in the content repository. */
    public List<String> contentClaims() {
        return details().stream()
                .map(flowFile -> "%s %s+%s"
                        .formatted(
                                flowFile.required("contentClaimIdentifier"),
                                flowFile.required("contentClaimOffset"),
                                flowFile.required("contentClaimFileSizeBytes")))
                .toList();
    }

    /** The JSON records of {@link #flowFiles}. */
    public List<String> records() {
        return flowFiles().stream()
                .flatMap(flowFile -> flowFile.records().stream())
                .toList();
    }

    public void clear() {
        rest.finish(rest.post(path() + "/drop-requests", Map.of()));
    }

    /** Without a prioritizer, NiFi promises no order. */
    public FlowQueue firstInFirstOut() {
        return configure(Map.of("prioritizers", List.of("org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer")));
    }

    /** Changes fields of the connection, by their names in the REST API. */
    public FlowQueue configure(Map<String, ?> fields) {
        rest.update("/connections/" + id, fields);
        return this;
    }

    private Stream<QueuedFile> readUnlessTaken(JsonNode summary) {
        try {
            return Stream.of(read(summary));
        } catch (Rest.NotFoundException takenByATask) {
            return Stream.empty();
        }
    }

    private QueuedFile read(JsonNode summary) {
        return new QueuedFile(attributesOf(details(summary)), rest.bytes("GET", address(summary, "/content"), null));
    }

    private Stream<JsonNode> summaries() {
        return rest.finish(rest.post(path() + "/listing-requests", Map.of()))
                .get("flowFileSummaries")
                .valueStream();
    }

    private List<JsonNode> details() {
        return summaries().map(this::details).toList();
    }

    private JsonNode details(JsonNode summary) {
        return rest.get(address(summary, "")).get("flowFile");
    }

    private String address(JsonNode summary, String part) {
        String node = summary.hasNonNull("clusterNodeId")
                ? "?clusterNodeId=" + summary.get("clusterNodeId").asText()
                : "";
        return path() + "/flowfiles/" + summary.get("uuid").asText() + part + node;
    }

    private static Map<String, String> attributesOf(JsonNode flowFile) {
        return flowFile.get("attributes")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, attribute -> attribute.getValue().asText()));
    }

    private JsonNode status() {
        return rest.get("/flow/connections/" + id + "/status").at("/connectionStatus/aggregateSnapshot");
    }

    private String path() {
        return "/flowfile-queues/" + id;
    }
}
