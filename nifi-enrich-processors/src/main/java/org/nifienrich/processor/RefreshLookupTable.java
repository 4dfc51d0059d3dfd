package org.nifienrich.processor;

import com.google.auto.service.AutoService;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.nifi.annotation.behavior.InputRequirement;
import org.apache.nifi.annotation.behavior.TriggerSerially;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.AbstractProcessor;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Processor;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.scheduling.ExecutionNode;
import org.nifienrich.component.Descriptors;
import org.nifienrich.pipeline.Failure;
import org.nifienrich.table.RefreshableTable;

@AutoService(Processor.class)
@InputRequirement(InputRequirement.Requirement.INPUT_ALLOWED)
@TriggerSerially
@Tags({"enrich", "lookup", "table", "refresh", "reload", "reference"})
@CapabilityDescription(
        "Loads a lookup table again without stopping anything: when a FlowFile arrives or, with no incoming connection,"
                + " on its own schedule. The other nodes of a cluster follow within ten seconds.")
@WritesAttribute(attribute = Failure.ERROR, description = "On failure: why the table was not refreshed.")
public final class RefreshLookupTable extends AbstractProcessor {
    /** The FlowFiles that are waiting share one refresh. */
    private static final int FLOWFILES_PER_REFRESH = 10_000;

    private static final long STOP_CHECK_MILLIS = 100;

    private static final PropertyDescriptor LOOKUP_SERVICE = Descriptors.service(
                    "Lookup Service",
                    "The table to load again, such as a CsvLookupTable or a DatabaseLookupTable.",
                    RefreshableTable.class)
            .required(true)
            .build();

    private static final Relationship SUCCESS = new Relationship.Builder()
            .name("success")
            .description("FlowFiles, once this node has a table that was loaded after they arrived.")
            .build();

    private static final Relationship FAILURE = new Relationship.Builder()
            .name("failure")
            .description("FlowFiles whose refresh failed. The last good table still answers.")
            .build();

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(LOOKUP_SERVICE);
    }

    @Override
    public Set<Relationship> getRelationships() {
        return Set.of(SUCCESS, FAILURE);
    }

    @Override
    public void onTrigger(ProcessContext context, ProcessSession session) {
        // A connection from its own failure does not make it wait for FlowFiles.
        boolean scheduled = !context.hasNonLoopConnection();
        List<FlowFile> flowFiles = session.get(FLOWFILES_PER_REFRESH);
        if (flowFiles.isEmpty() && !scheduled) {
            return;
        }
        boolean runsOnEveryNode = flowFiles.isEmpty() && context.getExecutionNode() == ExecutionNode.ALL;
        Future<Optional<String>> refresh = context.getProperty(LOOKUP_SERVICE)
                .asControllerService(RefreshableTable.class)
                .refresh(!runsOnEveryNode);
        if (!awaitUnlessStopped(refresh)) {
            session.rollback();
            return;
        }
        if (flowFiles.isEmpty()) {
            // Under the default Run Schedule of 0, the table would otherwise load without a pause.
            context.yield();
        }
        Optional<String> failure = refresh.resultNow();
        failure.ifPresent(reason -> getLogger().error("The table was not refreshed: {}", reason));
        for (FlowFile flowFile : flowFiles.isEmpty() ? List.of(session.create()) : flowFiles) {
            if (failure.isPresent()) {
                session.transfer(
                        session.penalize(session.putAttribute(flowFile, Failure.ERROR, failure.get())), FAILURE);
            } else {
                session.transfer(session.removeAttribute(flowFile, Failure.ERROR), SUCCESS);
            }
        }
    }

    private boolean awaitUnlessStopped(Future<?> refresh) {
        try {
            do {
                try {
                    refresh.get(STOP_CHECK_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException e) {
                    // The load goes on, whether or not anyone waits for it.
                }
            } while (!refresh.isDone() && isScheduled());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new ProcessException(e);
        }
        return refresh.isDone();
    }
}
