package org.nifienrich.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.MultipartBody;

/** A process group: finds what is in it, and runs it. Closing it removes it, with its FlowFiles. */
public final class Group implements AutoCloseable {
    private final NiFi nifi;
    private final Rest rest;
    private final String id;
    private final String path;

    Group(NiFi nifi, String id) {
        this.nifi = nifi;
        this.id = id;
        rest = nifi.rest();
        path = "/process-groups/" + id;
    }

    public NiFi nifi() {
        return nifi;
    }

    public String id() {
        return id;
    }

    public String canvasAddress() {
        return nifi.canvasAddress() + "#" + path;
    }

    /** Adds components to this group. */
    public FlowBuilder build() {
        return new FlowBuilder(this);
    }

    public Group createGroup(String name) {
        return new Group(nifi, rest.create(path + "/process-groups", Map.of("name", name, "position", freePosition())));
    }

    /** Uploads a flow definition into a new group inside this one, as the canvas does. */
    public Group importFlow(String name, String definition) {
        Map<String, Integer> position = freePosition();
        MultipartBody form = new MultipartBody.Builder()
                .setType(MultipartBody.FORM)
                .addFormDataPart("groupName", name)
                .addFormDataPart("positionX", position.get("x").toString())
                .addFormDataPart("positionY", position.get("y").toString())
                .addFormDataPart("clientId", "harness")
                .addFormDataPart("file", definition)
                .build();
        return new Group(
                nifi,
                rest.send("POST", path + "/process-groups/upload", form)
                        .get("id")
                        .asText());
    }

    /** The flow definition that the canvas downloads. */
    public JsonNode export() {
        return rest.get(path + "/download");
    }

    /** Sets values in the group's parameter context. */
    public Group setParameters(Map<String, ?> values) {
        if (values.isEmpty()) {
            return this;
        }
        String context = "/parameter-contexts/"
                + rest.get(path).at("/parameterContext/id").asText();
        JsonNode entity = rest.get(context);
        Map<String, JsonNode> declared = entity.at("/component/parameters")
                .valueStream()
                .map(parameter -> parameter.get("parameter"))
                .collect(Collectors.toMap(parameter -> parameter.get("name").asText(), parameter -> parameter));
        List<Object> changed = new ArrayList<>();
        values.forEach((name, value) -> {
            JsonNode parameter =
                    Objects.requireNonNull(declared.get(name), () -> name + " is not in " + declared.keySet());
            changed.add(Map.of(
                    "parameter",
                    Map.of(
                            "name", name,
                            "description", parameter.path("description").asText(""),
                            "sensitive", parameter.get("sensitive"),
                            "value", value.toString())));
        });
        Map<String, Object> component = Map.of("id", entity.get("id"), "parameters", changed);
        rest.finish(rest.post(
                context + "/update-requests",
                Map.of("revision", entity.get("revision"), "id", entity.get("id"), "component", component)));
        return this;
    }

    /** Changes fields of the group, by their names in the REST API. */
    public void configure(Map<String, ?> fields) {
        rest.update(path, fields);
    }

    public FlowProcessor processor(String name) {
        return new FlowProcessor(rest, idOf(name, contents("processors")));
    }

    public FlowService service(String name) {
        return new FlowService(rest, idOf(name, services()));
    }

    /** The connection of this name. */
    public FlowQueue queue(String name) {
        return new FlowQueue(rest, idOf(name, contents("connections")));
    }

    /** Returns when every service is enabled and every processor is valid. */
    public Group enableServices() {
        setServices("ENABLED");
        Wait.until("valid processors", this::invalidProcessors, List::isEmpty);
        return this;
    }

    /** Returns at once, which suits a service that is meant to fail. */
    public void beginEnablingServices() {
        requestServices("ENABLED");
    }

    /** Enables the services and starts every processor. */
    public Group start() {
        // The Stateless engine enables its own copies of the services.
        if (!rest.get(path).at("/component/executionEngine").asText().equals("STATELESS")) {
            enableServices();
        }
        rest.put("/flow" + path, Map.of("id", id, "state", "RUNNING"));
        return this;
    }

    /** Returns when every task has ended. */
    public void stop() {
        rest.put("/flow" + path, Map.of("id", id, "state", "STOPPED"));
        Wait.until(
                "the tasks of " + path + " to end",
                () -> rest.get(path)
                        .at("/status/aggregateSnapshot/activeThreadCount")
                        .asInt(),
                tasks -> tasks == 0);
    }

    /** The warnings and errors that the group's components have raised lately, as {@code LEVEL source: message}. */
    public List<String> bulletins() {
        return rest.get("/flow/bulletin-board?groupId=" + id)
                .at("/bulletinBoard/bulletins")
                .valueStream()
                .map(entity -> entity.get("bulletin"))
                .map(bulletin -> bulletin.get("level").asText() + " "
                        + bulletin.get("sourceName").asText() + ": "
                        + bulletin.get("message").asText())
                .toList();
    }

    public int queuedFlowFiles() {
        return rest.get(path).at("/status/aggregateSnapshot/flowFilesQueued").asInt();
    }

    /** Drops every FlowFile. */
    public void clearQueues() {
        rest.finish(rest.post(path + "/empty-all-connections-requests", Map.of()));
    }

    @Override
    public void close() {
        stop();
        setServices("DISABLED");
        clearQueues();
        rest.remove(path);
    }

    String path() {
        return path;
    }

    /** The next place in a row of groups. */
    Map<String, Integer> freePosition() {
        return Map.of(
                "x",
                420 * rest.get(path + "/process-groups").get("processGroups").size(),
                "y",
                0);
    }

    Stream<JsonNode> contents(String kind) {
        return rest.get(path + "/" + kind).get(kind).valueStream().map(entity -> entity.get("component"));
    }

    private Stream<JsonNode> services() {
        return rest.get("/flow" + path
                        + "/controller-services?includeAncestorGroups=false&includeDescendantGroups=true")
                .get("controllerServices")
                .valueStream()
                .map(entity -> entity.get("component"));
    }

    private void requestServices(String state) {
        rest.put("/flow" + path + "/controller-services", Map.of("id", id, "state", state));
    }

    private void setServices(String state) {
        requestServices(state);
        Wait.until("services to be " + state, () -> thoseNot(services(), "state", state), List::isEmpty);
    }

    private List<String> invalidProcessors() {
        return thoseNot(contents("processors"), "validationStatus", "VALID");
    }

    private static List<String> thoseNot(Stream<JsonNode> components, String field, String value) {
        return components
                .filter(component -> !component.get(field).asText().equals(value))
                .map(component ->
                        component.get("name") + " " + component.get(field) + " " + component.path("validationErrors"))
                .toList();
    }

    private static String idOf(String name, Stream<JsonNode> components) {
        return components
                .filter(component -> component.path("name").asText().equals(name))
                .map(component -> component.get("id").asText())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The group has no " + name));
    }
}
