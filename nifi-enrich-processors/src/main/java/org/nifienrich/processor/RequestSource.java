package org.nifienrich.processor;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseSource;
import org.nifienrich.source.Findings;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/**
 * What holds for a request to a database of any type: Expression Language that changes, blank keys, and Unique Key
 * Columns.
 */
final class RequestSource implements RemoteSource {
    private final DatabaseSource database;
    private final RequestProperties.Reader requests;
    private final OpeningCache cache;
    private final UniqueRows uniqueRows;

    /** Each placeholder alone, since an expression may change the text that stands around it in a string. */
    private final List<Template> inputs;

    RequestSource(
            DatabaseSource database, RequestProperties.Reader requests, OpeningCache cache, UniqueRows uniqueRows) {
        this.database = database;
        this.requests = requests;
        this.cache = cache;
        this.uniqueRows = uniqueRows;
        inputs = database.inputs().stream()
                .flatMap(input -> input.placeholders().stream())
                .distinct()
                .map(Template::of)
                .toList();
    }

    @Override
    public List<Template> inputs() {
        return inputs;
    }

    @Override
    public Set<String> sharedColumns() {
        return database.sharedColumns();
    }

    @Override
    public Collection<String> secrets() {
        return database.secrets();
    }

    @Override
    public String describe(Map<String, String> attributes) {
        return database.describe(attributes);
    }

    @Override
    public Object scopeOf(Map<String, String> attributes) {
        return requests.changes()
                ? List.of(database.scopeOf(attributes), requests.texts())
                : database.scopeOf(attributes);
    }

    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        database.verify(attributes, findings);
    }

    @Override
    public RemoteLookup<?> open(Map<String, String> attributes, Cancellation cancellation) throws LookupException {
        try {
            DatabaseSource current = requests.changes() ? withCurrentText() : database;
            RemoteLookup<?> lookup = current.open(attributes, cancellation);
            uniqueRows.checkAgainst(lookup.rowType());
            return new RequestLookup<>(lookup, current.inputs());
        } catch (LookupException e) {
            cache.clear();
            throw e;
        }
    }

    @Override
    public void close() {
        database.close();
    }

    private DatabaseSource withCurrentText() throws LookupException {
        try {
            DatabaseSource current = database.with(requests.read());
            if (current.inputs().stream()
                    .flatMap(input -> input.placeholders().stream())
                    .map(Template::of)
                    .allMatch(inputs::contains)) {
                return current;
            }
            throw new LookupException(
                    Kind.REJECTED,
                    "Expression Language now gives the query a placeholder that it did not have when the processor started");
        } catch (IllegalArgumentException e) {
            throw new LookupException(
                    Kind.REJECTED,
                    "With what its Expression Language now gives, the query is not valid. " + e.getMessage(),
                    e);
        }
    }

    private final class RequestLookup<K> implements RemoteLookup<K> {
        private final RemoteLookup<K> lookup;
        private final List<Template> wanted;
        private final boolean takesInputsAsTheyAre;

        RequestLookup(RemoteLookup<K> lookup, List<Template> wanted) {
            this.lookup = lookup;
            this.wanted = wanted;
            takesInputsAsTheyAre = wanted.equals(inputs);
        }

        @Override
        public FieldType.Struct rowType() {
            return lookup.rowType();
        }

        @Override
        public boolean hasStableOrder() {
            return lookup.hasStableOrder();
        }

        @Override
        public int batchSize() {
            return lookup.batchSize();
        }

        @Override
        public Optional<K> keyOf(List<@Nullable Object> values) throws InvalidValueException {
            if (requests.matchesTable() && keysAreBlank(values)) {
                return Optional.empty();
            }
            if (takesInputsAsTheyAre) {
                return lookup.keyOf(values);
            }
            List<@Nullable Object> filled = new ArrayList<>(wanted.size());
            for (Template template : wanted) {
                filled.add(fill(template, values));
            }
            return lookup.keyOf(filled);
        }

        @Override
        public List<Answer> fetch(List<K> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
            try {
                return uniqueRows.of(lookup.fetch(keys, cancellation, heap));
            } catch (LookupException e) {
                if (e.kind() == Kind.SCHEMA_CHANGED || e.kind() == Kind.REJECTED || e.kind() == Kind.UNAVAILABLE) {
                    cache.clear();
                }
                throw e;
            }
        }
    }

    private boolean keysAreBlank(List<@Nullable Object> values) {
        for (Object value : values) {
            if (value != null && !(value instanceof String text && text.isBlank())) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Object fill(Template template, List<@Nullable Object> values) throws InvalidValueException {
        if (template.lonePlaceholder().isPresent()) {
            return values.get(inputs.indexOf(template));
        }
        StringBuilder text = new StringBuilder();
        for (Part part : template.parts()) {
            Object value = switch (part) {
                case Part.Literal literal -> literal.text();
                case Part.Placeholder placeholder -> values.get(inputs.indexOf(Template.of(placeholder)));
            };
            if (value == null) {
                return null;
            }
            text.append(Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value));
        }
        return text.toString();
    }
}
