package org.nifienrich.processor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.nifi.components.PropertyDescriptor;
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
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.MatchCriteria;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;

/**
 * What holds for a request to a database of any type: Expression Language that changes, blank keys, and Unique Key
 * Columns.
 */
final class RequestSource implements RemoteSource {
    private final DatabaseSource database;
    private final RequestProperties.Reader requests;
    private final OpeningCache cache;
    private final UniqueRows uniqueRows;
    private final Set<String> sharedColumns;

    /** Each placeholder alone, since an expression may change the text that stands around it in a string. */
    private final List<Template> inputs;

    /** Null for a Query, which keeps its own meaning for a blank key. */
    private final @Nullable MatchCriteria criteria;

    private final boolean criteriaTakeInputsAsTheyAre;

    private record Scope(Object database, Map<PropertyDescriptor, String> texts) {}

    RequestSource(
            DatabaseSource database, RequestProperties.Reader requests, OpeningCache cache, UniqueRows uniqueRows) {
        this.database = database;
        this.requests = requests;
        this.cache = cache;
        this.uniqueRows = uniqueRows;
        sharedColumns = database.sharedColumns();
        inputs = placeholdersOf(database.inputs());
        criteria = requests.read(requests.texts()) instanceof DatabaseRequest.Table table
                ? SqlStyle.readings(table::criteria).values().stream()
                        .filter(reading ->
                                inputs.containsAll(placeholdersOf(reading.sql().parameters())))
                        .findFirst()
                        .orElse(null)
                : null;
        criteriaTakeInputsAsTheyAre =
                criteria != null && criteria.sql().parameters().equals(inputs);
    }

    @Override
    public List<Template> inputs() {
        return inputs;
    }

    @Override
    public Set<String> sharedColumns() {
        return sharedColumns;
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
        return new Scope(database.scopeOf(attributes), requests.texts());
    }

    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        database.verify(attributes, findings);
    }

    @Override
    public RemoteLookup<?> open(Object scope, Map<String, String> attributes, Cancellation cancellation)
            throws LookupException {
        Scope opened = (Scope) scope;
        try {
            DatabaseSource current = requests.changes() ? withTexts(opened.texts()) : database;
            RemoteLookup<?> lookup = current.open(opened.database(), attributes, cancellation);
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

    private DatabaseSource withTexts(Map<PropertyDescriptor, String> texts) throws LookupException {
        try {
            DatabaseSource current = database.with(requests.read(texts));
            if (inputs.containsAll(placeholdersOf(current.inputs()))) {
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
            if (keysAreBlank(values)) {
                return Optional.empty();
            }
            return lookup.keyOf(takesInputsAsTheyAre ? values : fill(wanted, values));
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
        return criteria != null
                && criteria.keysAreBlank(
                        criteriaTakeInputsAsTheyAre
                                ? values
                                : fill(criteria.sql().parameters(), values));
    }

    private List<@Nullable Object> fill(List<Template> templates, List<@Nullable Object> values) {
        List<@Nullable Object> filled = new ArrayList<>(templates.size());
        for (Template template : templates) {
            filled.add(template.fill(placeholder -> values.get(inputs.indexOf(Template.of(placeholder)))));
        }
        return filled;
    }

    private static List<Template> placeholdersOf(List<Template> templates) {
        return templates.stream()
                .flatMap(template -> template.placeholders().stream())
                .distinct()
                .map(Template::of)
                .toList();
    }
}
