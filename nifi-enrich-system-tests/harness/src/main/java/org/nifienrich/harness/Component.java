package org.nifienrich.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What processors and controller services share. Properties and their values go by the names that the canvas shows. */
public abstract sealed class Component permits FlowProcessor, FlowService {
    final Rest rest;
    final String path;

    private final String id;

    Component(Rest rest, String resource, String id) {
        this.rest = rest;
        this.id = id;
        path = resource + "/" + id;
    }

    public final String id() {
        return id;
    }

    /** A value may be a service, or anything whose text is the value. */
    public final void set(Map<String, ?> shown) {
        JsonNode descriptors = configuration().get("descriptors");
        Map<String, String> stored = new LinkedHashMap<>();
        shown.forEach((name, value) -> {
            JsonNode descriptor = descriptors
                    .valueStream()
                    .filter(candidate -> candidate.path("displayName").asText().equals(name))
                    .findFirst()
                    .orElseGet(() -> descriptors.path(name));
            stored.put(descriptor.path("name").asText(name), stored(descriptor, value));
        });
        configure(Map.of("properties", stored));
    }

    public final void rename(String name) {
        rest.update(path, Map.of("name", name));
    }

    /** Why it is invalid; empty when it is valid. */
    public final List<String> problems() {
        JsonNode component = Wait.until(
                "validation of " + path,
                this::component,
                state -> !state.path("validationStatus").asText().equals("VALIDATING"));
        return component
                .path("validationErrors")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** Presses Verify, and returns its results as lines of {@code OUTCOME step: explanation}. */
    public final List<String> verify(Map<String, String> attributes) {
        Map<String, Object> request = Map.of("componentId", id, "properties", Map.of(), "attributes", attributes);
        return rest.finish(rest.post(path + "/config/verification-requests", Map.of("request", request)))
                .get("results")
                .valueStream()
                .map(result -> result.get("outcome").asText() + " "
                        + result.get("verificationStepName").asText() + ": "
                        + result.path("explanation").asText())
                .toList();
    }

    /** Changes fields of the configuration, by their names in the REST API. */
    public abstract void configure(Map<String, ?> fields);

    abstract JsonNode configuration();

    final String propertyStartingWith(String start) {
        return configuration().get("descriptors").findValuesAsText("displayName").stream()
                .filter(name -> name.startsWith(start))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(path + " has no property " + start));
    }

    final JsonNode component() {
        return rest.get(path).get("component");
    }

    final void setRunStatus(String state) {
        rest.put(path + "/run-status", Map.of("revision", rest.revision(path), "state", state));
    }

    private static String stored(JsonNode descriptor, Object value) {
        String text = value instanceof Component service ? service.id : value.toString();
        return descriptor
                .path("allowableValues")
                .valueStream()
                .map(entity -> entity.get("allowableValue"))
                .filter(allowed -> allowed.get("displayName").asText().equals(text))
                .map(allowed -> allowed.get("value").asText())
                .findFirst()
                .orElse(text);
    }
}
