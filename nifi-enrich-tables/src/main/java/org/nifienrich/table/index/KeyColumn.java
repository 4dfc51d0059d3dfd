package org.nifienrich.table.index;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.Row;
import org.nifienrich.condition.Containment;
import org.nifienrich.condition.Fold;
import org.nifienrich.condition.Operand;
import org.nifienrich.condition.Term;
import org.nifienrich.table.criteria.ColumnPath;
import org.nifienrich.table.row.PackedRow;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Names;
import org.nifienrich.value.Values;

/**
 * A column as a match uses it: it turns cells, and the values that they are compared with, into {@link Keys}.
 *
 * @param position the column's place in every row, or {@link #BY_NAME}
 * @param type of the column, or of its elements where it holds lists
 */
public record KeyColumn(ColumnPath path, int position, FieldType type, Fold fold, Collation collation, EpochUnit unit) {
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

    /** This column in a filter. Text that is put in order may turn out to be numbers or times, whatever its collation. */
    public Term termOf(Operand written, Term.Reader reader, boolean ordered) {
        boolean text = type == Scalar.ANY
                || (type == Scalar.TEXT && (ordered ? collation != Collation.ADDRESS : collation == Collation.EXACT));
        return new Term(
                written, reader, text ? Term.Authority.TEXT_COLUMN : Term.Authority.TYPED_COLUMN, this::keyOfOperand);
    }

    /** A quick test that the row's cell is this very key. False says nothing: the cell may still equal it. */
    public boolean isStoredAs(Row row, Object key) {
        return row instanceof PackedRow packed && storedPosition() >= 0 && packed.holds(position, key);
    }

    /** The position of the cell, if that is matched as it is stored; else negative. */
    public int storedPosition() {
        return path.names().size() == 1 && fold.equals(Fold.NONE) ? position : BY_NAME;
    }

    /** Whether the key of an operand is simply its text. */
    public boolean takesTextAsItIs() {
        return type == Scalar.TEXT && collation == Collation.EXACT;
    }

    /** A record's value in the form that the cover takes; null when it is in no scope. */
    public @Nullable Object subjectOf(Object value, Containment cover) throws InvalidValueException {
        return cover.subjectOf(collated(value, Fold.NONE));
    }

    /** The networks, prefixes, domains or patterns in a row's cell, which may be a list. */
    public List<?> scopesOf(Row row, Containment cover) throws InvalidValueException {
        Object cell = cellOf(row);
        try {
            if (!(cell instanceof List<?>)) {
                return elementsOf(cell == null ? null : cover.scopeOf(collated(cell, fold)));
            }
            List<Object> scopes = new ArrayList<>();
            for (Object element : elementsOf(cell)) {
                scopes.addAll(elementsOf(cover.scopeOf(collated(element, fold))));
            }
            return scopes;
        } catch (InvalidValueException e) {
            throw e.in(path);
        }
    }

    /** A part of a UUID or of an address is plain text. */
    private Object collated(Object value, Fold applied) throws InvalidValueException {
        if (!(value instanceof String text)) {
            return value;
        }
        Collation ofParts = collation == Collation.UUID
                ? Collation.IGNORING_CASE
                : collation == Collation.ADDRESS ? Collation.EXACT : collation;
        return Objects.requireNonNull(ofParts.apply(applied.apply(text)));
    }

    private @Nullable Object keyOf(@Nullable Object value, Fold applied) throws InvalidValueException {
        Object key = value instanceof String && type == Scalar.TEXT ? value : Values.forComparison(value, type, unit);
        return key instanceof String text ? collation.apply(applied.apply(text)) : Keys.withEquals(key);
    }
}
