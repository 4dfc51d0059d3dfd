package org.nifienrich.standin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.auto.service.AutoService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.registry.flow.AbstractFlowRegistryClient;
import org.apache.nifi.registry.flow.BucketLocation;
import org.apache.nifi.registry.flow.FlowLocation;
import org.apache.nifi.registry.flow.FlowRegistryBucket;
import org.apache.nifi.registry.flow.FlowRegistryClient;
import org.apache.nifi.registry.flow.FlowRegistryClientConfigurationContext;
import org.apache.nifi.registry.flow.FlowRegistryPermissions;
import org.apache.nifi.registry.flow.FlowVersionLocation;
import org.apache.nifi.registry.flow.RegisterAction;
import org.apache.nifi.registry.flow.RegisteredFlow;
import org.apache.nifi.registry.flow.RegisteredFlowSnapshot;
import org.apache.nifi.registry.flow.RegisteredFlowSnapshotMetadata;

@AutoService(FlowRegistryClient.class)
@CapabilityDescription("For tests only: one bucket, kept as DIRECTORY/FLOW/flow.json and DIRECTORY/FLOW/VERSION.json.")
public final class FolderFlowRegistryClient extends AbstractFlowRegistryClient {
    private static final String BUCKET = "test";
    private static final PropertyDescriptor DIRECTORY = new PropertyDescriptor.Builder()
            .name("Directory")
            .description("Where flows are kept.")
            .required(true)
            .addValidator(Validator.VALID)
            .build();
    private static final ObjectMapper JSON = new ObjectMapper()
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(DIRECTORY);
    }

    @Override
    public boolean isStorageLocationApplicable(FlowRegistryClientConfigurationContext context, String location) {
        return true;
    }

    @Override
    public Set<FlowRegistryBucket> getBuckets(FlowRegistryClientConfigurationContext context, String branch) {
        return Set.of(bucket());
    }

    @Override
    public FlowRegistryBucket getBucket(FlowRegistryClientConfigurationContext context, BucketLocation location) {
        return bucket();
    }

    private static FlowRegistryBucket bucket() {
        FlowRegistryPermissions all = new FlowRegistryPermissions();
        all.setCanRead(true);
        all.setCanWrite(true);
        all.setCanDelete(true);
        FlowRegistryBucket bucket = new FlowRegistryBucket();
        bucket.setIdentifier(BUCKET);
        bucket.setName(BUCKET);
        bucket.setPermissions(all);
        return bucket;
    }

    @Override
    public RegisteredFlow registerFlow(FlowRegistryClientConfigurationContext context, RegisteredFlow flow)
            throws IOException {
        flow.setBucketName(BUCKET);
        Path file = file(context, flow.getIdentifier(), "flow");
        Files.createDirectories(file.getParent());
        JSON.writeValue(file.toFile(), flow);
        return flow;
    }

    @Override
    public RegisteredFlow deregisterFlow(FlowRegistryClientConfigurationContext context, FlowLocation location)
            throws IOException {
        RegisteredFlow flow = getFlow(context, location);
        Files.delete(file(context, location.getFlowId(), "flow"));
        return flow;
    }

    @Override
    public RegisteredFlow getFlow(FlowRegistryClientConfigurationContext context, FlowLocation location)
            throws IOException {
        return flow(context, location.getFlowId());
    }

    @Override
    public Set<RegisteredFlow> getFlows(FlowRegistryClientConfigurationContext context, BucketLocation location)
            throws IOException {
        Set<RegisteredFlow> flows = new LinkedHashSet<>();
        try (Stream<Path> folders = Files.list(Files.createDirectories(root(context)))) {
            for (Path folder : folders.filter(entry -> Files.exists(entry.resolve("flow.json")))
                    .toList()) {
                flows.add(flow(context, folder.getFileName().toString()));
            }
        }
        return flows;
    }

    @Override
    public RegisteredFlowSnapshot getFlowContents(
            FlowRegistryClientConfigurationContext context, FlowVersionLocation location) throws IOException {
        return snapshot(context, location.getFlowId(), location.getVersion());
    }

    @Override
    public synchronized RegisteredFlowSnapshot registerFlowSnapshot(
            FlowRegistryClientConfigurationContext context, RegisteredFlowSnapshot snapshot, RegisterAction action)
            throws IOException {
        String id = snapshot.getSnapshotMetadata().getFlowIdentifier();
        String version = String.valueOf(versions(context, id) + 1);
        snapshot.getSnapshotMetadata().setVersion(version);
        JSON.writeValue(file(context, id, version).toFile(), snapshot);
        return snapshot(context, id, version);
    }

    @Override
    public Set<RegisteredFlowSnapshotMetadata> getFlowVersions(
            FlowRegistryClientConfigurationContext context, FlowLocation location) throws IOException {
        Set<RegisteredFlowSnapshotMetadata> all = new LinkedHashSet<>();
        for (int version = versions(context, location.getFlowId()); version > 0; version--) {
            all.add(snapshot(context, location.getFlowId(), String.valueOf(version))
                    .getSnapshotMetadata());
        }
        return all;
    }

    @Override
    public Optional<String> getLatestVersion(FlowRegistryClientConfigurationContext context, FlowLocation location) {
        return Optional.of(versions(context, location.getFlowId()))
                .filter(count -> count > 0)
                .map(String::valueOf);
    }

    private RegisteredFlow flow(FlowRegistryClientConfigurationContext context, String id) throws IOException {
        RegisteredFlow flow = JSON.readValue(file(context, id, "flow").toFile(), RegisteredFlow.class);
        flow.setVersionCount(versions(context, id));
        return flow;
    }

    private RegisteredFlowSnapshot snapshot(FlowRegistryClientConfigurationContext context, String id, String version)
            throws IOException {
        RegisteredFlowSnapshot snapshot =
                JSON.readValue(file(context, id, version).toFile(), RegisteredFlowSnapshot.class);
        snapshot.setFlow(flow(context, id));
        snapshot.setBucket(bucket());
        snapshot.setLatest(Integer.parseInt(version) == versions(context, id));
        return snapshot;
    }

    private static int versions(FlowRegistryClientConfigurationContext context, String id) {
        int count = 0;
        while (Files.exists(file(context, id, String.valueOf(count + 1)))) {
            count++;
        }
        return count;
    }

    private static Path file(FlowRegistryClientConfigurationContext context, String id, String name) {
        return root(context).resolve(id).resolve(name + ".json");
    }

    private static Path root(FlowRegistryClientConfigurationContext context) {
        return Path.of(context.getProperty(DIRECTORY).getValue());
    }
}
