package org.nifienrich.processor;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.processor.ProcessContext;
import org.jspecify.annotations.Nullable;
import org.nifienrich.component.Descriptors;
import org.nifienrich.http.Batching;
import org.nifienrich.http.Configuration;
import org.nifienrich.http.Endpoint;
import org.nifienrich.http.HttpProperties;
import org.nifienrich.http.HttpSource;
import org.nifienrich.join.ResultFields;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.source.Secrets;
import org.nifienrich.source.Warnings;
import org.nifienrich.template.FieldPath;

/** What EnrichFromHTTP and EnrichFromOpenAPI share. */
public abstract class AbstractHttpEnrichProcessor extends AbstractRemoteEnrichProcessor {
    private static final int DEFAULT_CONCURRENCY = 16;

    /** Before Apply, NiFi gives Verify a new dynamic property as a plain one, even when the user made it sensitive. */
    private final Set<String> applied = ConcurrentHashMap.newKeySet();

    AbstractHttpEnrichProcessor(
            List<PropertyDescriptor> properties, List<PropertyDescriptor> later, PropertyDescriptor batching) {
        super(
                properties,
                DEFAULT_CONCURRENCY,
                Stream.of(
                                later,
                                HttpProperties.CONNECTION,
                                Batching.propertiesWith(batching),
                                List.of(Descriptors.shownWith(BATCH_SIZE, batching)))
                        .flatMap(List::stream)
                        .toList());
    }

    /** Throws IllegalArgumentException at any mistake that can be found without the network. */
    abstract void check(Configuration configuration);

    abstract Endpoint endpoint(Configuration configuration, RemoteOptions options);

    @Override
    public final void onPropertyModified(PropertyDescriptor property, @Nullable String before, @Nullable String after) {
        if (after == null) {
            applied.remove(property.getName());
        } else {
            applied.add(property.getName());
        }
    }

    @Override
    protected final Collection<ValidationResult> validateSource(ValidationContext context) {
        return HttpProperties.validate(context, applied, this::check);
    }

    @Override
    protected final RemoteSource createRemoteSource(ProcessContext context, RemoteOptions options, Warnings warnings) {
        Configuration configuration = Configuration.of(context, applied);
        ResultFields fields = JoinProperties.rules(context).resultFields();
        try {
            return new HttpSource(
                    endpoint(configuration, options), configuration, options, path -> keeps(fields, path), warnings);
        } catch (IllegalArgumentException e) {
            // The cause is left out, as its message may show a sensitive literal.
            throw new IllegalArgumentException(
                    Secrets.hide(String.valueOf(e.getMessage()), configuration.secrets(Set.of())));
        }
    }

    /** Whether Result Fields keeps the field at these names, or a part of it. */
    private static boolean keeps(ResultFields fields, List<String> path) {
        List<List<String>> selected =
                fields.selections().values().stream().map(FieldPath::names).toList();
        return selected.stream().anyMatch(selection -> startsWith(selection, path))
                || ((fields.starAt() >= 0 || selected.stream().anyMatch(selection -> startsWith(path, selection)))
                        && fields.exclusions().stream()
                                .noneMatch(
                                        exclusion -> exclusion.size() == path.size() && startsWith(path, exclusion)));
    }

    private static boolean startsWith(List<String> path, List<String> start) {
        return path.size() >= start.size()
                && IntStream.range(0, start.size())
                        .allMatch(index -> path.get(index).equalsIgnoreCase(start.get(index)));
    }
}
