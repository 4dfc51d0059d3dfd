package org.nifienrich.table.index;

import com.google.common.primitives.Ints;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.condition.Comparison;
import org.nifienrich.value.InvalidValueException;

/** Order By. By default nulls come last in both directions, which is where an open bound belongs in an as-of match. */
public record RowOrder(List<Key> keys) implements Comparator<Row> {
    public record Key(KeyColumn column, boolean descending, boolean nullsFirst) {}

    public RowOrder {
        keys = List.copyOf(keys);
    }

    @Override
    public int compare(Row first, Row second) {
        for (Key key : keys) {
            Object one = keyOf(first, key.column());
            Object other = keyOf(second, key.column());
            int sign = one == null || other == null
                    ? Boolean.compare(one == null, other == null) * (key.nullsFirst() ? -1 : 1)
                    : key.descending() ? Comparison.sign(other, one) : Comparison.sign(one, other);
            if (sign != 0) {
                return sign;
            }
        }
        return 0;
    }

    /** Orders the positions of rows, and those that Order By does not tell apart as the table has them. */
    IntBinaryOperator ofPositionsIn(List<? extends Row> rows) {
        return (first, second) -> {
            int sign = keys.isEmpty() ? 0 : compare(rows.get(first), rows.get(second));
            return sign == 0 ? Integer.compare(first, second) : sign;
        };
    }

    /** For the position of each row, its place in this order. */
    IntUnaryOperator ranksIn(List<? extends Row> rows) {
        if (keys.isEmpty()) {
            return IntUnaryOperator.identity();
        }
        int[] sorted = IntStream.range(0, rows.size()).toArray();
        Ints.asList(sorted).sort(ofPositionsIn(rows)::applyAsInt);
        int[] ranks = new int[sorted.length];
        for (int rank = 0; rank < sorted.length; rank++) {
            ranks[sorted[rank]] = rank;
        }
        return position -> ranks[position];
    }

    private static @Nullable Object keyOf(Row row, KeyColumn column) {
        try {
            return column.keyOfCell(column.cellOf(row));
        } catch (InvalidValueException e) {
            // Only a table that declares no types has such cells.
            return null;
        }
    }
}
