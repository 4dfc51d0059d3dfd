package org.nifienrich.processor;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;
import org.nifienrich.pipeline.Content;
import org.nifienrich.pipeline.Failure;
import org.nifienrich.pipeline.Route;

/** A FlowFile in a session. Its outputs are children, so that until the end the original can still go to failure whole. */
final class SessionContent implements Content {
    /** A FlowFile that is retried from failure must not keep the old error. */
    private static final Set<String> ERROR_ATTRIBUTES = Set.of(Failure.ERROR, Failure.RETRYABLE);

    private final ProcessSession session;
    private final FlowFile original;
    private final Map<String, String> attributes;
    private final Map<Route, FlowFile> children = new EnumMap<>(Route.class);
    private final Map<Route, OutputStream> outputs = new EnumMap<>(Route.class);
    private final List<InputStream> inputs = new ArrayList<>(1);
    private @Nullable String problem;
    private boolean yields;

    SessionContent(ProcessSession session, FlowFile original) {
        this.session = session;
        this.original = original;
        attributes = original.getAttributes();
    }

    @Override
    public Map<String, String> attributes() {
        return attributes;
    }

    @Override
    public long size() {
        return original.getSize();
    }

    @Override
    public InputStream read() {
        inputs.add(session.read(original));
        return inputs.getLast();
    }

    @Override
    public OutputStream output(Route route) {
        return outputs.computeIfAbsent(route, same -> {
            FlowFile child = session.create(original);
            if (attributes.containsKey(Failure.ERROR)) {
                child = session.removeAllAttributes(child, ERROR_ATTRIBUTES);
            }
            children.put(route, child);
            return session.write(child);
        });
    }

    @Override
    public void complete(Map<Route, Map<String, String>> added) throws IOException {
        IOUtils.close(takeStreams());
        added.forEach((route, values) -> session.transfer(
                session.putAllAttributes(Objects.requireNonNull(children.get(route)), values),
                AbstractEnrichProcessor.relationshipOf(route)));
        session.remove(original);
        problem = added.getOrDefault(Route.FAILURE, Map.of()).get(Failure.ERROR);
    }

    @Override
    public void fail(Failure failure) {
        discardOutputs();
        FlowFile failed = session.putAllAttributes(original, failure.attributes());
        session.transfer(
                failure.ofSource() ? session.penalize(failed) : failed,
                AbstractEnrichProcessor.relationshipOf(Route.FAILURE));
        problem = failed.getAttribute(Failure.ERROR);
        yields = failure.ofSource();
    }

    @Override
    public void postpone() {
        discardOutputs();
        session.transfer(original);
        yields = true;
    }

    /** The error that went to failure with it or with some of its records. */
    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Whether the source needs a pause. */
    boolean yields() {
        return yields;
    }

    private void discardOutputs() {
        IOUtils.closeQuietly(takeStreams());
        session.remove(children.values());
    }

    private Closeable[] takeStreams() {
        Closeable[] streams =
                Stream.concat(inputs.stream(), outputs.values().stream()).toArray(Closeable[]::new);
        inputs.clear();
        outputs.clear();
        return streams;
    }
}
