package org.nifienrich.processor;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.nifi.annotation.behavior.InputRequirement;
import org.apache.nifi.annotation.behavior.SupportsBatching;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.lifecycle.OnRemoved;
import org.apache.nifi.annotation.lifecycle.OnScheduled;
import org.apache.nifi.annotation.lifecycle.OnStopped;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.AbstractProcessor;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.processor.VerifiableProcessor;
import org.jspecify.annotations.Nullable;
import org.nifienrich.component.RateLimitedWarnings;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.lookup.LocalRun;
import org.nifienrich.lookup.SourceRun;
import org.nifienrich.pipeline.Enrichment;
import org.nifienrich.pipeline.EnrichmentSettings;
import org.nifienrich.pipeline.Failure;
import org.nifienrich.pipeline.Route;
import org.nifienrich.processor.SessionContent.Fate;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LocalSource;
import org.nifienrich.source.Secrets;
import org.nifienrich.source.Source;
import org.nifienrich.source.Warnings;
import org.nifienrich.value.InvalidValueException;

/** Reading, joining, routing and Verify. A subclass only turns its properties into a source. */
@SupportsBatching
@InputRequirement(InputRequirement.Requirement.INPUT_REQUIRED)
@WritesAttributes({
    @WritesAttribute(attribute = "record.count", description = "The records in this FlowFile."),
    @WritesAttribute(attribute = "mime.type", description = "The type of this FlowFile's content."),
    @WritesAttribute(attribute = "enrich.matched.count", description = "The input records that matched."),
    @WritesAttribute(
            attribute = "enrich.unmatched.count",
            description = "The input records that nothing matched, under every No Match Condition."),
    @WritesAttribute(
            attribute = "enrich.skipped.count",
            description = "The input records, or their children, for which Only If was not true."),
    @WritesAttribute(
            attribute = "enrich.failed.count",
            description = "The input records that went to failure, or went on with an error under On Error Continue."),
    @WritesAttribute(
            attribute = "enrich.stale",
            description =
                    "true when an answer came from an expired cache entry, or from a table whose refresh failed."),
    @WritesAttribute(attribute = Failure.ERROR, description = "On failure: the cause."),
    @WritesAttribute(
            attribute = Failure.RETRYABLE,
            description = "On failure: true when trying again could succeed for every record, else false."),
    @WritesAttribute(
            attribute = Failure.SCOPE,
            description =
                    "On failure: records when only some records failed, and flowfile when this is the whole input.")
})
public abstract class AbstractEnrichProcessor extends AbstractProcessor implements VerifiableProcessor {
    private static final Relationship MATCHED = new Relationship.Builder()
            .name("matched")
            .description(
                    "Enriched records. Also those that nothing matched, when No Match Condition is Blank or Pass Through.")
            .build();
    private static final Relationship UNMATCHED = new Relationship.Builder()
            .name("unmatched")
            .description("Records that nothing matched, unchanged, when No Match Condition is Remove.")
            .build();
    private static final Relationship FAILURE = new Relationship.Builder()
            .name("failure")
            .description(
                    "Records whose lookup failed, unchanged; or the whole FlowFile, when the source or the content is at fault. enrich.error says why.")
            .build();

    private final List<PropertyDescriptor> properties;
    private volatile @Nullable Enrichment enrichment;
    private volatile int maxFlowFiles = SessionBacklog.ENOUGH_FLOWFILES;

    /** The dialog shows about ten rows, so the source's properties that a first flow does not need follow the join's. */
    AbstractEnrichProcessor(List<PropertyDescriptor> sourceProperties, List<PropertyDescriptor> laterProperties) {
        properties = Stream.of(FormatProperties.ALL, sourceProperties, JoinProperties.ALL, laterProperties)
                .flatMap(List::stream)
                .toList();
    }

    /** Called at each start and for each Verify. An IllegalArgumentException tells the user what to change. */
    protected abstract Source createSource(ProcessContext context, Warnings warnings);

    /** Whatever can be known of the source's properties together, without the network. */
    protected Collection<ValidationResult> validateSource(ValidationContext context) {
        return List.of();
    }

    /** Verify asks the source itself, whatever a run would fall back on. */
    SourceRun createLookups(ProcessContext context, Source source, Warnings warnings, boolean forVerify) {
        return new LocalRun((LocalSource) source);
    }

    /** A test gives its processors a small heap of their own. */
    HeapBudget heap() {
        return HeapBudget.NODE;
    }

    boolean keepsOrder(ProcessContext context) {
        return true;
    }

    static Relationship relationshipOf(Route route) {
        return switch (route) {
            case MATCHED -> MATCHED;
            case UNMATCHED -> UNMATCHED;
            case FAILED, FAILED_RETRYABLE -> FAILURE;
        };
    }

    @Override
    public final Set<Relationship> getRelationships() {
        return Set.of(MATCHED, UNMATCHED, FAILURE);
    }

    @Override
    protected final List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return properties;
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return Stream.concat(JoinProperties.validate(context).stream(), validateSource(context).stream())
                .toList();
    }

    @OnScheduled
    public final void start(ProcessContext context) {
        stop();
        Warnings warnings = new RateLimitedWarnings(getLogger());
        enrichment = new Enrichment(
                createLookups(context, createSource(context, warnings), warnings, false),
                JoinProperties.settings(
                        context, FormatProperties.formats(context, getLogger(), warnings), keepsOrder(context)),
                heap(),
                warnings);
    }

    /** Terminate replaces the processor without stopping it, and tells the old one only that it was removed. */
    @OnStopped
    @OnRemoved
    public final void stop() {
        Enrichment stopped = enrichment;
        enrichment = null;
        if (stopped != null) {
            stopped.close();
        }
    }

    @Override
    public final void onTrigger(ProcessContext context, ProcessSession session) {
        Enrichment running = Objects.requireNonNull(enrichment);
        if (!running.isReady()) {
            context.yield();
            return;
        }
        SessionBacklog backlog =
                new SessionBacklog(session, maxFlowFiles, !running.rules().flat(), running::nameOfSource);
        CopyLimit copyLimit = backlog.copyLimit();
        Map<String, Long> counters = running.process(backlog, () -> !isScheduled() || copyLimit.isPassed());
        List<SessionContent> contents = backlog.taken();
        List<Fate> fates = contents.stream().map(SessionContent::fate).toList();
        int firstWaiting = fates.indexOf(Fate.WAITS_FOR_SOURCE);
        // The next trigger stops short of the FlowFile that waits, so that those before it are not undone again.
        maxFlowFiles = firstWaiting > 0 ? firstWaiting : copyLimit.inputsThatFit(SessionBacklog.ENOUGH_FLOWFILES);
        if (firstWaiting == 0 || fates.contains(Fate.SOURCE_FAILED)) {
            context.yield();
        }
        if (firstWaiting >= 0 || copyLimit.isPassed() || fates.stream().allMatch(Fate.STOPPED::equals)) {
            // Only a rollback gives FlowFiles their old places in the queue.
            session.rollback();
            return;
        }
        counters.forEach((counter, count) -> session.adjustCounter(counter, count, false));
        List<SessionContent> failed = contents.stream()
                .filter(content -> !content.problems().isEmpty())
                .toList();
        if (!failed.isEmpty()) {
            getLogger()
                    .error(
                            "{} went to failure. {}",
                            failed.size() == 1 ? "A FlowFile" : failed.size() + " FlowFiles",
                            String.join("; ", failed.getFirst().problems()));
        }
    }

    @Override
    public final List<ConfigVerificationResult> verify(
            ProcessContext context, ComponentLog log, Map<String, String> attributes) {
        Set<String> warned = ConcurrentHashMap.newKeySet();
        Sample sample;
        Source source;
        try {
            sample = Sample.of(context, attributes, log, warned::add);
            source = createSource(context, warned::add);
        } catch (IllegalArgumentException | InvalidValueException e) {
            Findings refusal = new Findings(UnaryOperator.identity());
            refusal.fail(
                    e instanceof InvalidValueException ? SampleContent.STEP : "Check the configuration",
                    String.valueOf(e.getMessage()));
            return refusal.results();
        }
        Findings findings = new Findings(message -> Secrets.hide(message, source.secrets()));
        EnrichmentSettings settings = JoinProperties.settings(
                context, sample == null ? FormatProperties.formats(context, log, warned::add) : sample.formats(), true);
        try (Enrichment trial =
                new Enrichment(createLookups(context, source, warned::add, true), settings, heap(), warned::add)) {
            new Verification(findings, trial).run(source, sample == null ? attributes : sample.attributes(), sample);
        }
        warned.forEach(warning -> findings.warn("Warning", warning));
        return findings.results();
    }
}
