package org.nifienrich.processor;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;
import org.nifienrich.pipeline.Content;
import org.nifienrich.pipeline.Failure;
import org.nifienrich.pipeline.Route;

/** A FlowFile in a session. It is left as it is until the end, so that it can still go to failure whole. */
final class SessionContent implements Content {
    /** A FlowFile that is retried from failure must not keep the old error. */
    private static final Set<String> ERROR_ATTRIBUTES = Set.of(Failure.ERROR, Failure.RETRYABLE);

    private final ProcessSession session;
    private final FlowFile original;
    private final Map<String, String> attributes;
    private final Map<Route, PendingOutput> outputs = new EnumMap<>(Route.class);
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
    public PendingOutput output(Route route) {
        return outputs.computeIfAbsent(route, same -> new PendingOutput(session, original));
    }

    @Override
    public void discardOutputs() {
        outputs.values().forEach(PendingOutput::discard);
        outputs.clear();
    }

    @Override
    public void complete(Map<Route, Map<String, String>> added) throws IOException {
        closeInputs();
        boolean inPlace =
                added.size() == 1 && output(added.keySet().iterator().next()).isInMemory();
        Map<Route, FlowFile> finished = new EnumMap<>(Route.class);
        for (Route route : added.keySet()) {
            finished.put(
                    route,
                    inPlace ? output(route).finishInPlace() : output(route).finishAsChild());
        }
        finished.forEach((route, flowFile) -> {
            FlowFile cleared = attributes.containsKey(Failure.ERROR)
                    ? session.removeAllAttributes(flowFile, ERROR_ATTRIBUTES)
                    : flowFile;
            session.transfer(
                    session.putAllAttributes(cleared, added.get(route)), AbstractEnrichProcessor.relationshipOf(route));
        });
        if (!inPlace) {
            session.remove(original);
        }
        outputs.clear();
        problem = added.getOrDefault(Route.FAILURE, Map.of()).get(Failure.ERROR);
    }

    @Override
    public void fail(Failure failure) {
        closeInputs();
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
        closeInputs();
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

    private void closeInputs() {
        inputs.forEach(IOUtils::closeQuietly);
        inputs.clear();
    }
}
