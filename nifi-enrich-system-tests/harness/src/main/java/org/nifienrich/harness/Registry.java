package org.nifienrich.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A flow registry in a folder, and the canvas's Version menu. */
public final class Registry {
    private final Rest rest;
    private final Path folder;
    private final String id;

    public Registry(NiFi nifi) {
        rest = nifi.rest();
        folder = nifi.home().resolve("registry-" + UUID.randomUUID());
        Map<String, Object> client = new HashMap<>(rest.type("/controller/registry-types", "FolderFlowRegistryClient"));
        client.put("name", folder.getFileName().toString());
        client.put("properties", Map.of("Directory", folder.toString()));
        id = rest.create("/controller/registry-clients", client);
        Wait.until(
                "a valid registry client",
                () -> rest.get("/controller/registry-clients/" + id)
                        .at("/component/validationStatus")
                        .asText(),
                "VALID"::equals);
    }

    /** Starts version control, or commits the local changes. Returns the new version. */
    public String commit(Group group) {
        Map<String, Object> flow =
                new HashMap<>(Map.of("registryId", id, "bucketId", "test", "flowName", group.id(), "action", "COMMIT"));
        if (information(group).hasNonNull("flowId")) {
            flow.put("flowId", information(group).get("flowId"));
        }
        return rest.post(
                        "/versions" + group.path(),
                        Map.of("processGroupRevision", rest.revision(group.path()), "versionedFlow", flow))
                .at("/versionControlInformation/version")
                .asText();
    }

    /** Upgrades or rolls back. */
    public void changeVersion(Group group, String version) {
        Map<String, Object> wanted = new HashMap<>();
        information(group).forEachEntry(wanted::put);
        wanted.put("version", version);
        rest.finish(rest.post(
                "/versions/update-requests" + group.path(),
                Map.of("processGroupRevision", rest.revision(group.path()), "versionControlInformation", wanted)));
    }

    /** What Show Local Changes lists. */
    public List<String> localChanges(Group group) {
        return rest.get(group.path() + "/local-modifications").findValuesAsText("difference");
    }

    /** A version as the registry stores it. */
    public String stored(Group group, String version) {
        return NiFi.read(
                folder.resolve(information(group).get("flowId").asText()).resolve(version + ".json"));
    }

    private JsonNode information(Group group) {
        return rest.get("/versions" + group.path()).path("versionControlInformation");
    }
}
