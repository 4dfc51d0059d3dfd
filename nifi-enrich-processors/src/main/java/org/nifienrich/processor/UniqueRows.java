package org.nifienrich.processor;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.Json;
import org.nifienrich.value.Names;

/** Unique Key Columns, for any database: keeps one of the rows that these columns identify. */
record UniqueRows(List<String> columns) {
    private static final int NAMES_SHOWN = 50;

    void checkAgainst(FieldType.Struct rowType) throws LookupException {
        for (String column : columns) {
            if (!rowType.open() && Names.indexOf(rowType.names(), column) < 0) {
                throw LookupException.rejected(
                        "Unique Key Columns names '" + column + "', which the result does not have. Its columns are: "
                                + Names.nearest(rowType.names(), column, NAMES_SHOWN));
            }
        }
    }

    List<Answer> of(List<Answer> answers, HeapClaim heap) throws LookupException {
        if (columns.isEmpty()) {
            return answers;
        }
        List<Answer> kept = new ArrayList<>(answers.size());
        for (Answer answer : answers) {
            kept.add(
                    answer instanceof Answer.Found found && found.rows().size() > 1
                            ? heap.keep(unique(heap.load(found.rows())))
                            : answer);
            heap.endComputation();
        }
        return kept;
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
                String advice = " differ elsewhere. Add a column that tells them apart, or select fewer columns";
                String rowsThatAgree = "Rows that agree on Unique Key Columns";
                return new Answer.Failed(
                        rowsThatAgree + " " + Json.write(identity) + advice, false, rowsThatAgree + advice);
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
            case List<?> elements -> elements.stream().map(UniqueRows::content).toList();
            case Map<?, ?> fields ->
                fields.entrySet().stream()
                        .collect(
                                Collectors.toMap(field -> (Object) field.getKey(), field -> content(field.getValue())));
            default -> value;
        };
    }
}
