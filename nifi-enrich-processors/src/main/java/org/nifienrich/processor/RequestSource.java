package org.nifienrich.processor;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.component.PropertyTexts;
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
import org.nifienrich.template.BareInputs;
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
    private final PropertyTexts texts;
    private final Function<Map<String, String>, DatabaseRequest> reader;
    private final OpeningCache cache;
    private final UniqueRows uniqueRows;
    private final Set<String> sharedColumns;

    private final BareInputs inputs;
    private final Predicate<List<@Nullable Object>> keysAreBlank;

    private record Scope(Object database, Map<String, String> texts) {}

    RequestSource(
            DatabaseSource database,
            PropertyTexts texts,
            Function<Map<String, String>, DatabaseRequest> reader,
            OpeningCache cache,
            UniqueRows uniqueRows) {
        this.database = database;
        this.texts = texts;
        this.reader = reader;
        this.cache = cache;
        this.uniqueRows = uniqueRows;
        sharedColumns = database.sharedColumns();
        inputs = BareInputs.of(database.inputs());
        keysAreBlank = blankKeysOf(reader.apply(texts.now()));
    }

    @Override
    public List<Template> inputs() {
        return inputs.inputs();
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
        return new Scope(database.scopeOf(attributes), texts.now());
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
            DatabaseSource current = texts.changes() ? withTexts(opened.texts()) : database;
            RemoteLookup<?> lookup = current.open(opened.database(), attributes, cancellation);
            uniqueRows.checkAgainst(lookup.rowType());
            return around(lookup, inputs.filling(current.inputs()));
        } catch (LookupException e) {
            cache.clear();
            throw e;
        }
    }

    @Override
    public void close() {
        database.close();
    }

    private DatabaseSource withTexts(Map<String, String> laterTexts) throws LookupException {
        try {
            DatabaseSource current = database.with(reader.apply(laterTexts));
            inputs.checkCanFill(current.inputs());
            return current;
        } catch (IllegalArgumentException e) {
            throw texts.refused(e);
        }
    }

    /** A Query keeps its own meaning for a blank key. */
    private Predicate<List<@Nullable Object>> blankKeysOf(DatabaseRequest request) {
        if (request instanceof DatabaseRequest.Table table) {
            for (MatchCriteria criteria : SqlStyle.readings(table::criteria).values()) {
                if (inputs.canFill(criteria.sql().parameters())) {
                    BareInputs.Filling filling = inputs.filling(criteria.sql().parameters());
                    return (List<@Nullable Object> values) -> criteria.keysAreBlank(filling.apply(values));
                }
            }
        }
        return values -> false;
    }

    private <K> RemoteLookup<K> around(RemoteLookup<K> lookup, BareInputs.Filling filling) {
        return new RemoteLookup<>() {
            @Override
            public FieldType.Struct rowType() {
                return lookup.rowType();
            }

            @Override
            public boolean hasStableOrder() {
                return lookup.hasStableOrder();
            }

            @Override
            public String origin(Cancellation cancellation) throws LookupException {
                return lookup.origin(cancellation);
            }

            @Override
            public int batchSize() {
                return lookup.batchSize();
            }

            @Override
            public Optional<K> keyOf(List<@Nullable Object> values) throws InvalidValueException {
                return keysAreBlank.test(values) ? Optional.empty() : lookup.keyOf(filling.apply(values));
            }

            @Override
            public List<Answer> fetch(List<K> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
                try {
                    return uniqueRows.of(lookup.fetch(keys, cancellation, heap), heap);
                } catch (LookupException e) {
                    if (e.kind() == Kind.SCHEMA_CHANGED || e.kind() == Kind.REJECTED || e.kind() == Kind.UNAVAILABLE) {
                        cache.clear();
                    }
                    throw e;
                }
            }
        };
    }
}
