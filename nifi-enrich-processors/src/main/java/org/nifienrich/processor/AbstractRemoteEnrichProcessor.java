package org.nifienrich.processor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.processor.ProcessContext;
import org.nifienrich.component.Descriptors;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.lookup.RemoteRun;
import org.nifienrich.lookup.RemoteSettings;
import org.nifienrich.lookup.SourceRun;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.source.Source;
import org.nifienrich.source.Warnings;

/** Adds batching, concurrency, retries and the cache. */
public abstract class AbstractRemoteEnrichProcessor extends AbstractEnrichProcessor {
    private static final int MAX_BATCH_SIZE = 32_768;
    private static final int MAX_CONCURRENCY = 1024;
    private static final int MOST_RETRIES = 100;
    private static final String CONCURRENCY = "Max Concurrent Lookups";

    static final PropertyDescriptor BATCH_SIZE = Descriptors.number(
                    "Batch Size",
                    "How many different keys one round trip asks for, where the source can take several. Empty chooses a size that suits the source; 1 asks for each key alone.",
                    1,
                    MAX_BATCH_SIZE)
            .build();
    private static final PropertyDescriptor KEEP_ORDER = Descriptors.flag(
                    "Keep Order",
                    "False writes each record as its answer arrives, so that one slow lookup stalls no others. It has no effect where the source declares no columns, as with MongoDB or free-form JSON.",
                    true)
            .build();
    private static final PropertyDescriptor REQUEST_TIMEOUT = Descriptors.period(
                    "Request Timeout", "How long one round trip, a query or a request, may take.", 1)
            .required(true)
            .defaultValue("30 secs")
            .build();
    private static final PropertyDescriptor MAX_RETRIES = Descriptors.number(
                    "Max Retries",
                    "How many times a round trip is repeated, with growing waits, after a fault that may pass, such as a timeout.",
                    0,
                    MOST_RETRIES)
            .required(true)
            .defaultValue("3")
            .build();
    private final List<PropertyDescriptor> sourceProperties;

    /** The later properties are those of the source that a first flow does not need, ending with Batch Size. */
    protected AbstractRemoteEnrichProcessor(
            List<PropertyDescriptor> sourceProperties,
            int defaultConcurrency,
            List<PropertyDescriptor> laterProperties) {
        super(
                sourceProperties,
                Stream.of(
                                laterProperties,
                                List.of(concurrency(defaultConcurrency), KEEP_ORDER, REQUEST_TIMEOUT, MAX_RETRIES),
                                CacheProperties.ALL)
                        .flatMap(List::stream)
                        .toList());
        this.sourceProperties = Stream.concat(sourceProperties.stream(), laterProperties.stream())
                .toList();
    }

    private static PropertyDescriptor concurrency(int usual) {
        return Descriptors.number(
                        CONCURRENCY,
                        "How many queries or requests may be in flight at once, for all of this processor's tasks on a node.",
                        1,
                        MAX_CONCURRENCY)
                .required(true)
                .defaultValue(Integer.toString(usual))
                .build();
    }

    /** Called at each start and for each Verify. An IllegalArgumentException tells the user what to change. */
    protected abstract RemoteSource createRemoteSource(
            ProcessContext context, RemoteOptions options, Warnings warnings);

    @Override
    protected final Source createSource(ProcessContext context, Warnings warnings) {
        // The property may be absent, or hidden with a value that was never validated.
        int batchSize =
                NumberUtils.toInt(StringUtils.strip(context.getProperties().get(BATCH_SIZE)));
        return createRemoteSource(
                context,
                new RemoteOptions(
                        batchSize <= 0 ? OptionalInt.empty() : OptionalInt.of(batchSize),
                        context.getProperty(CONCURRENCY).asInteger(),
                        context.getProperty(REQUEST_TIMEOUT).asDuration(),
                        JoinProperties.epochUnit(context),
                        JoinProperties.rules(context).multipleMatches() == MultipleMatches.FIRST_ROW),
                warnings);
    }

    @Override
    final SourceRun createLookups(ProcessContext context, Source source, Warnings warnings, boolean forVerify) {
        int concurrency = context.getProperty(CONCURRENCY).asInteger();
        return new RemoteRun(
                (RemoteSource) source,
                new RemoteSettings(
                        getClass().getSimpleName() + " " + getIdentifier(),
                        concurrency,
                        context.getProperty(MAX_RETRIES).asInteger(),
                        CacheProperties.settings(context),
                        forVerify
                                ? null
                                : CacheProperties.shared(context, sourceProperties, concurrency, heap(), warnings),
                        !forVerify && JoinProperties.continues(context)));
    }

    @Override
    final boolean keepsOrder(ProcessContext context) {
        return context.getProperty(KEEP_ORDER).asBoolean();
    }

    @Override
    protected final Collection<ValidationResult> customValidate(ValidationContext context) {
        List<ValidationResult> problems = new ArrayList<>(super.customValidate(context));
        problems.addAll(CacheProperties.validate(context));
        return problems;
    }
}
