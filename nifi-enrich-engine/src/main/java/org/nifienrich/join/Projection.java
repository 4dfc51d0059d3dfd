package org.nifienrich.join;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;
import org.nifienrich.value.Names;
import org.nifienrich.value.RowBlock;
import org.nifienrich.value.Utf8Row;

/** Applies Result Fields to a source's rows and to their type. Names match exactly, else ignoring case. For one thread. */
public final class Projection {
    private final ResultFields fields;
    private final Struct source;
    private final boolean keepsAll;

    private List<String> plannedFor = List.of();
    private List<String> names = List.of();
    private List<Pick> picks = List.of();

    /** The source column of each pick, while every pick is a whole column. */
    private int @Nullable [] wholeColumns;

    /**
     * One result field.
     *
     * @param column the source column, or -1
     * @param path the way to the value, from the column's name down
     * @param exclusions the nested names to leave out of the value
     */
    private record Pick(int column, FieldPath path, List<List<String>> exclusions) {
        boolean isWholeColumn() {
            return column >= 0 && path.steps().size() == 1 && exclusions.isEmpty();
        }
    }

    /** Some columns of a table's row, which stay undecoded until a format asks for them. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and shared by every row.
    private record SomeColumns(List<String> names, int[] columns, Utf8Row row) implements Utf8Row {
        @Override
        public @Nullable Object value(int index) {
            return row.value(columns[index]);
        }

        @Override
        public boolean copyText(int index, Sink sink) {
            return row.copyText(columns[index], sink);
        }
    }

    public Projection(ResultFields fields, Struct source) {
        this.fields = fields;
        this.source = isOneText(source) && !fields.selections().isEmpty() ? Struct.FREE_FORM : source;
        keepsAll = fields.selections().isEmpty()
                && fields.exclusions().isEmpty()
                && fields.shared().isEmpty();
        plan(this.source.names());
    }

    public Row apply(Row found) throws InvalidValueException {
        if (keepsAll) {
            return found;
        }
        Row row = fields.selections().isEmpty() ? found : opened(found);
        planFor(row.names());
        if (wholeColumns != null && row instanceof Utf8Row packed) {
            return new SomeColumns(names, wholeColumns, packed);
        }
        @Nullable Object[] values = new @Nullable Object[picks.size()];
        for (int index = 0; index < values.length; index++) {
            Pick pick = picks.get(index);
            values[index] = pick.column() < 0 ? null : select(pick, row.value(pick.column()));
        }
        return Row.of(names, values);
    }

    /** Null unless only whole columns are kept. */
    public @Nullable RowBlock apply(RowBlock rows) {
        if (keepsAll) {
            return rows;
        }
        planFor(rows.names());
        return wholeColumns == null || rows.names().contains(Row.VALUE) ? null : rows.select(names, wholeColumns);
    }

    private void planFor(List<String> columns) {
        if (!columns.equals(plannedFor)) {
            plan(columns);
        }
        // The next row will most likely share this very list, which is quick to compare.
        plannedFor = columns;
    }

    /** The type of the rows that {@link #apply} gives. */
    public Struct type() {
        plan(source.names());
        Map<String, FieldType> types = new LinkedHashMap<>();
        for (int index = 0; index < picks.size(); index++) {
            Pick pick = picks.get(index);
            types.put(
                    names.get(index),
                    Exclusions.exclude(typeAt(source, pick.path()).orElse(Scalar.TEXT), pick.exclusions()));
        }
        return new Struct(types, source.open() && fields.starAt() >= 0);
    }

    /** The fields inside a result that is one text. Any other row is left as it is. */
    private static Row opened(Row row) throws InvalidValueException {
        if (!(row.names().size() == 1
                && row.names().getFirst().equals(Row.VALUE)
                && row.value(0) instanceof String text)) {
            return row;
        }
        return parse(text, "the result") instanceof Map<?, ?> inside
                ? Row.of(
                        inside.keySet().stream().map(String::valueOf).toList(),
                        inside.values().toArray())
                : row;
    }

    private static boolean isOneText(Struct type) {
        return type.fields().size() == 1 && type.fields().get(Row.VALUE) == Scalar.TEXT;
    }

    private static @Nullable Object select(Pick pick, @Nullable Object column) throws InvalidValueException {
        if (pick.isWholeColumn()) {
            return column;
        }
        String name = ((FieldPath.Name) pick.path().steps().getFirst()).name();
        FieldPath.TextReader<InvalidValueException> json =
                text -> parse(text, name.equals(Row.VALUE) ? "the result" : "the column " + name);
        Object selected = pick.path().select(column, 1, json);
        if (pick.exclusions().isEmpty() || !(selected instanceof String text)) {
            return Exclusions.exclude(selected, pick.exclusions());
        }
        Object kept = Exclusions.exclude(json.read(text), pick.exclusions());
        return kept == null ? null : Json.write(kept);
    }

    private static @Nullable Object parse(String text, String place) throws InvalidValueException {
        try {
            return text.isBlank() ? null : Json.parse(text);
        } catch (InvalidValueException e) {
            throw new InvalidValueException("Result Fields reaches into " + place + ", whose text is not JSON");
        }
    }

    /** Empty when rows of this type have no such field; ANY when only the rows can tell. */
    public static Optional<FieldType> typeAt(Struct source, FieldPath path) {
        FieldType type = isOneText(source) ? Scalar.ANY : source;
        boolean many = false;
        for (int at = 0; at < path.steps().size() && type != Scalar.ANY; at++) {
            FieldPath.Step step = path.steps().get(at);
            if (step instanceof FieldPath.Name name && type instanceof Struct struct) {
                int index = at == 0
                        ? Names.indexOf(struct.names(), name.name())
                        : struct.names().indexOf(name.name());
                if (index < 0 && !struct.open()) {
                    return Optional.empty();
                }
                type = index < 0
                        ? Scalar.ANY
                        : List.copyOf(struct.fields().values()).get(index);
            } else if (!(step instanceof FieldPath.Name) && type instanceof ListOf list) {
                many |= step instanceof FieldPath.Each;
                type = list.element();
            } else if (type instanceof FieldType.OneOf || type == Scalar.TEXT) {
                type = Scalar.ANY;
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(many && type != Scalar.ANY ? new ListOf(type) : type);
    }

    private void plan(List<String> columns) {
        List<Map.Entry<String, Pick>> planned = new ArrayList<>();
        Set<Integer> renamed = new HashSet<>();
        fields.selections().forEach((name, path) -> {
            int column = Names.indexOf(columns, path.names().getFirst());
            planned.add(Map.entry(name, pick(column, path)));
            if (path.steps().size() == 1) {
                renamed.add(column);
            }
        });
        int starAt = fields.starAt();
        for (int column = 0; starAt >= 0 && column < columns.size(); column++) {
            String name = columns.get(column);
            boolean excluded = fields.shared().stream().anyMatch(name::equalsIgnoreCase)
                    || fields.exclusions().stream()
                            .anyMatch(
                                    path -> path.size() == 1 && path.getFirst().equalsIgnoreCase(name));
            if (!excluded && !renamed.contains(column) && !fields.selections().containsKey(name)) {
                planned.add(starAt++, Map.entry(name, pick(column, FieldPath.of(name))));
            }
        }
        plannedFor = columns;
        names = planned.stream().map(Map.Entry::getKey).toList();
        picks = planned.stream().map(Map.Entry::getValue).toList();
        wholeColumns = picks.stream().allMatch(Pick::isWholeColumn)
                ? picks.stream().mapToInt(Pick::column).toArray()
                : null;
    }

    private Pick pick(int column, FieldPath path) {
        return new Pick(column, path, Exclusions.below(fields.exclusions(), path.names()));
    }
}
