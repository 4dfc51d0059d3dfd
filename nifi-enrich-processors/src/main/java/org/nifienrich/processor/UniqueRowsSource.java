package org.nifienrich.processor;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Findings;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;
import org.nifienrich.value.Names;

/** Unique Key Columns, for any database: keeps one of the rows that these columns identify. */
record UniqueRowsSource(RemoteSource source, List<String> columns) implements RemoteSource {
    private static final int NAMES_SHOWN = 50;

    @Override
    public List<Template> inputs() {
        return source.inputs();
    }

    @Override
    public Set<String> sharedColumns() {
        return source.sharedColumns();
    }

    @Override
    public Collection<String> secrets() {
        return source.secrets();
    }

    @Override
    public Object scopeOf(Map<String, String> attributes) {
        return source.scopeOf(attributes);
    }

    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        source.verify(attributes, findings);
    }

    @Override
    public RemoteLookup<?> open(Map<String, String> attributes, Cancellation cancellation) throws LookupException {
        RemoteLookup<?> lookup = source.open(attributes, cancellation);
        List<String> names = lookup.rowType().names();
        for (String column : columns) {
            if (!lookup.rowType().open() && Names.indexOf(names, column) < 0) {
                throw new LookupException(
                        Kind.REJECTED,
                        "Unique Key Columns names '" + column + "', which the result does not have. Its columns are: "
                                + Names.nearest(names, column, NAMES_SHOWN));
            }
        }
        return new UniqueRows<>(lookup, columns);
    }

    @Override
    public void close() {
        source.close();
    }

    private record UniqueRows<K>(RemoteLookup<K> lookup, List<String> columns) implements RemoteLookup<K> {
        @Override
        public FieldType.Struct rowType() {
            return lookup.rowType();
        }

        @Override
        public boolean hasStableOrder() {
            return lookup.hasStableOrder();
        }

        @Override
        public Optional<K> keyOf(List<@Nullable Object> values) throws InvalidValueException {
            return lookup.keyOf(values);
        }

        @Override
        public int batchSize() {
            return lookup.batchSize();
        }

        @Override
        public List<Answer> fetch(List<K> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
            return lookup.fetch(keys, cancellation, heap).stream()
                    .map(answer ->
                            answer instanceof Answer.Found found && found.rows().size() > 1
                                    ? unique(found.rows())
                                    : answer)
                    .toList();
        }

        private Answer unique(List<Row> rows) {
            Map<Object, Row> byIdentity = new LinkedHashMap<>();
            for (Row row : rows) {
                Map<String, @Nullable Object> identity = new LinkedHashMap<>();
                for (String column : columns) {
                    int index = Names.indexOf(row.names(), column);
                    identity.put(column, index < 0 ? null : row.value(index));
                }
                Row first = byIdentity.putIfAbsent(content(identity), row);
                if (first != null && !content(first.toMap()).equals(content(row.toMap()))) {
                    return Answer.Failed.permanently("Rows that agree on Unique Key Columns " + Json.write(identity)
                            + " differ elsewhere. Add a column that tells them apart, or select fewer columns");
                }
            }
            return Answer.of(List.copyOf(byIdentity.values()));
        }

        /** A value that equals another of the same content: bytes at any depth, and 1.0 and 1.00. */
        private static Object content(@Nullable Object value) {
            return switch (value) {
                case null -> Optional.empty();
                case byte[] bytes -> ByteBuffer.wrap(bytes);
                case Number number
                when Double.isFinite(number.doubleValue()) -> new BigDecimal(number.toString()).stripTrailingZeros();
                case List<?> elements ->
                    elements.stream().map(UniqueRows::content).toList();
                case Map<?, ?> fields ->
                    fields.entrySet().stream()
                            .collect(Collectors.toMap(
                                    field -> (Object) field.getKey(), field -> content(field.getValue())));
                default -> value;
            };
        }
    }
}
