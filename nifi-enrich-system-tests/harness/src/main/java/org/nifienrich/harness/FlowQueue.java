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
        return rest.finish(rest.post(path() + "/listing-requests", Map.of()))
                .get("flowFileSummaries")
                .valueStream()
                .flatMap(this::readUnlessTaken)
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
        String flowFile = path() + "/flowfiles/" + summary.get("uuid").asText();
        String node = summary.hasNonNull("clusterNodeId")
                ? "?clusterNodeId=" + summary.get("clusterNodeId").asText()
                : "";
        Map<String, String> attributes = rest.get(flowFile + node)
                .at("/flowFile/attributes")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, attribute -> attribute.getValue().asText()));
        byte[] content = rest.bytes("GET", flowFile + "/content" + node, null);
        return new QueuedFile(attributes, content);
    }

    private JsonNode status() {
        return rest.get("/flow/connections/" + id + "/status").at("/connectionStatus/aggregateSnapshot");
    }

    private String path() {
        return "/flowfile-queues/" + id;
    }
}
