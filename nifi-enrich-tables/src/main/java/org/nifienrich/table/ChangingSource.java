package org.nifienrich.table;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.component.PropertyTexts;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.LocalSource;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.BareInputs;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.NestedNames;

/** A source whose text has an expression such as {@code ${now()}}, so that it is read again for each FlowFile. */
public final class ChangingSource implements LocalSource {
    private final PropertyTexts texts;
    private final Function<Map<String, String>, LocalSource> parser;
    private final BareInputs inputs;

    private Map<String, String> parsed;
    private LocalSource current;

    private ChangingSource(PropertyTexts texts, Function<Map<String, String>, LocalSource> parser) {
        this.texts = texts;
        this.parser = parser;
        parsed = texts.now();
        current = parser.apply(parsed);
        inputs = BareInputs.of(current.inputs());
    }

    /** The parser gets the property's text, and throws IllegalArgumentException if it refuses that. */
    public static LocalSource of(
            PropertyContext context, PropertyDescriptor property, Function<String, LocalSource> parser) {
        PropertyTexts texts = new PropertyTexts(context, List.of(property));
        Function<Map<String, String>, LocalSource> ofTexts =
                now -> parser.apply(Objects.requireNonNull(now.get(property.getName())));
        return texts.changes() ? new ChangingSource(texts, ofTexts) : ofTexts.apply(texts.now());
    }

    @Override
    public List<Template> inputs() {
        return inputs.inputs();
    }

    @Override
    public synchronized Set<String> sharedColumns() {
        return current.sharedColumns();
    }

    @Override
    public synchronized NestedNames nestedColumns() {
        return current.nestedColumns();
    }

    @Override
    public synchronized List<String> joinAliases() {
        return current.joinAliases();
    }

    @Override
    public synchronized String describe(Map<String, String> attributes) {
        return current.describe(attributes);
    }

    @Override
    public synchronized LocalLookup open(Map<String, String> attributes) throws LookupException {
        Map<String, String> now = texts.now();
        // The earlier source is closed last, so that the table keeps the index that the two share.
        try (LocalSource earlier = now.equals(parsed) ? null : replaceBy(now)) {
            LocalLookup lookup = current.open(attributes);
            return current.inputs().equals(inputs())
                    ? lookup
                    : new FilledLookup(lookup, inputs.filling(current.inputs()));
        }
    }

    @Override
    public synchronized void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        current.verify(attributes, findings);
    }

    @Override
    public synchronized void close() {
        current.close();
    }

    private LocalSource replaceBy(Map<String, String> now) throws LookupException {
        LocalSource next = null;
        try {
            next = parser.apply(now);
            inputs.checkCanFill(next.inputs());
            if (!next.joinAliases().equals(current.joinAliases())
                    || !next.nestedColumns().equals(current.nestedColumns())) {
                throw new IllegalArgumentException("Its aliases must stay the same while the processor runs");
            }
        } catch (IllegalArgumentException e) {
            if (next != null) {
                next.close();
            }
            throw texts.refused(e);
        }
        LocalSource earlier = current;
        current = next;
        parsed = now;
        return earlier;
    }

    /** Fills a lookup's templates in from the values of the placeholders. */
    private record FilledLookup(LocalLookup lookup, BareInputs.Filling filling) implements LocalLookup {
        @Override
        public FieldType.Struct rowType() {
            return lookup.rowType();
        }

        @Override
        public boolean hasStableOrder() {
            return lookup.hasStableOrder();
        }

        @Override
        public boolean mayWait() {
            return lookup.mayWait();
        }

        @Override
        public boolean isStale() {
            return lookup.isStale();
        }

        @Override
        public Optional<Duration> age() {
            return lookup.age();
        }

        @Override
        public void release() {
            lookup.release();
        }

        @Override
        public Answer find(List<@Nullable Object> values) throws InvalidValueException, LookupException {
            return lookup.find(filling.apply(values));
        }
    }
}
