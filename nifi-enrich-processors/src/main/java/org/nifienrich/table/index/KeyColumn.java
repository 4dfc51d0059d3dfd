package org.nifienrich.table.index;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.Row;
import org.nifienrich.table.criteria.ColumnPath;
import org.nifienrich.table.criteria.Fold;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Names;
import org.nifienrich.value.Values;

/**
 * A column as a match uses it: it turns cells, and the values that they are compared with, into {@link Keys}.
 *
 * @param position the column's place in every row, or {@link #BY_NAME}
 * @param type of the column, or of its elements where it holds lists
 */
public record KeyColumn(ColumnPath path, int position, FieldType type, Fold fold, Collation collation) {
    /** For rows that each have fields of their own. */
    public static final int BY_NAME = -1;

    public static @Nullable Object cellOf(Row row, ColumnPath path, int position) {
        List<String> names = path.names();
        int found = position == BY_NAME ? Names.indexOf(row.names(), names.getFirst()) : position;
        Object value = found < 0 ? null : row.value(found);
        for (int step = 1; step < names.size(); step++) {
            value = fieldOf(value, names.get(step));
        }
        return value;
    }

    private static @Nullable Object fieldOf(@Nullable Object value, String name) {
        if (value instanceof List<?> elements) {
            return elements.stream()
                    .flatMap(element -> elementsOf(fieldOf(element, name)).stream())
                    .toList();
        }
        if (!(value instanceof Map<?, ?> fields)) {
            return null;
        }
        if (fields.containsKey(name)) {
            return fields.get(name);
        }
        List<String> names = fields.keySet().stream().map(String::valueOf).toList();
        int found = Names.indexOf(names, name);
        return found < 0 ? null : fields.get(names.get(found));
    }

    /** The values that a cell matches on: those of a list, or else the cell alone. */
    public static List<?> elementsOf(@Nullable Object cell) {
        if (cell instanceof List<?> elements) {
            return elements.stream().filter(Objects::nonNull).toList();
        }
        return cell == null ? List.of() : List.of(cell);
    }

    public @Nullable Object cellOf(Row row) {
        return cellOf(row, path, position);
    }

    /** The key of a value that is compared with this column; null when it matches nothing. */
    public @Nullable Object keyOfOperand(@Nullable Object value) throws InvalidValueException {
        return keyOf(value, Fold.NONE);
    }

    /** The key of a cell, or of one element of it. */
    public @Nullable Object keyOfCell(@Nullable Object cell) throws InvalidValueException {
        return keyOf(cell, fold);
    }

    private @Nullable Object keyOf(@Nullable Object value, Fold applied) throws InvalidValueException {
        Object key = value instanceof String && type == Scalar.TEXT ? value : Values.forComparison(value, type);
        return key instanceof String text ? collation.apply(applied.apply(text)) : Keys.withEquals(key);
    }
}
