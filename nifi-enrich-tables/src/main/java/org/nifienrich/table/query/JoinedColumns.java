package org.nifienrich.table.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.condition.ComputedField;
import org.nifienrich.condition.Filter;
import org.nifienrich.condition.Operand;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.index.Collation;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Names;
import org.nifienrich.value.RowBlock;

/** A query's columns, resolved against the row types that its tables have now. It makes the rows of the answer. */
final class JoinedColumns {
    private static final @Nullable Object[] NOTHING_COMPUTED = {};

    private final JoinQuery query;
    private final List<FieldType.Struct> tables;
    private final Map<String, FieldType> types = new LinkedHashMap<>();

    /** The joins that {@code alias.*} selects though their tables declare no columns. */
    private final List<Integer> freeForm = new ArrayList<>();

    /** For each column, a bit for each join that it reads. */
    private final Map<String, Long> joinsRead = new HashMap<>();

    private final List<Cell> borrowed;
    private final List<String> names;

    /** For each output, the cell that it shows as it is, or null when it is computed. */
    private final @Nullable Cell[] direct;

    /** For each output, what computes it, or null when it shows a cell. */
    private final @Nullable ComputedField[] computed;

    private final boolean computes;
    private final JoinedTerms terms;
    private final @Nullable Filter where;

    private JoinedColumns(JoinQuery query, List<FieldType.Struct> rowTypes, List<List<Collation>> collations) {
        this.query = query;
        tables = rowTypes.stream()
                .map(type -> type.fields().containsKey(Row.VALUE)
                        ? FieldType.Struct.of(Map.of(Cell.VALUE, type.fields().get(Row.VALUE)))
                        : type)
                .toList();
        terms = new JoinedTerms(query, tables, collations);
        borrowed = query.borrowed().stream().map(terms::cellOf).toList();
        List<JoinQuery.Named> columns =
                query.selectList().stream().flatMap(this::expanded).toList();
        direct = new @Nullable Cell[columns.size()];
        computed = new @Nullable ComputedField[columns.size()];
        columns.forEach(this::add);
        names = List.copyOf(types.keySet());
        query.nestedColumns().requireRoomAmong(names);
        where = query.where().map(terms::filterOf).orElse(null);
        computes = Arrays.asList(direct).contains(null);
    }

    static JoinedColumns of(JoinQuery query, List<FieldType.Struct> rowTypes, List<List<Collation>> collations)
            throws LookupException {
        try {
            return new JoinedColumns(query, rowTypes, collations);
        } catch (IllegalArgumentException e) {
            throw new LookupException(LookupException.Kind.REJECTED, String.valueOf(e.getMessage()));
        }
    }

    FieldType.Struct rowType() {
        return new FieldType.Struct(types, !freeForm.isEmpty());
    }

    /** The column at this position of {@link JoinQuery#borrowed}. */
    Cell borrowed(int position) {
        return borrowed.get(position);
    }

    /** A bit for each join that the column reads. One that is not declared may come from any free-form table. */
    long joinsOf(String column) {
        int index = Names.indexOf(names, column);
        return index < 0 ? bitsOf(freeForm.stream()) : Objects.requireNonNull(joinsRead.get(names.get(index)));
    }

    private static long bitsOf(Stream<Integer> joins) {
        return joins.mapToLong(join -> 1L << join).reduce(0, (some, more) -> some | more);
    }

    /** Whether WHERE lets these rows pass. */
    boolean passes(@Nullable Row[] rows, List<@Nullable Object> values) throws InvalidValueException {
        return where == null || where.holds(terms.rowOf(rows), values);
    }

    /** Keeps the array, which has a row or null for each join. */
    Row rowOf(@Nullable Row[] rows, List<@Nullable Object> values) throws InvalidValueException {
        Row joined = new JoinedRow(names, direct, rows, compute(rows, values));
        return freeForm.isEmpty() ? joined : withFreeForm(joined.toMap(), rows);
    }

    List<String> names() {
        return names;
    }

    /** Whether anything must be worked out for each row. */
    boolean evaluates() {
        return computes || where != null;
    }

    /** For a block of records, given each join's rows and what {@link #compute} gave for each record. */
    RowBlock.Column[] columnsOf(RowBlock[] joined, @Nullable Object[][] results) {
        RowBlock.Column[] columns = new RowBlock.Column[direct.length];
        Arrays.setAll(columns, column -> {
            Cell cell = direct[column];
            return cell == null
                    ? index -> results[index][column]
                    : joined[cell.join()].columns()[cell.position()];
        });
        return columns;
    }

    /** The values of the computed columns, by their positions among all. */
    @Nullable
    Object[] compute(@Nullable Row[] rows, List<@Nullable Object> values) throws InvalidValueException {
        if (!computes) {
            return NOTHING_COMPUTED;
        }
        Row cells = terms.rowOf(rows);
        @Nullable Object[] results = new @Nullable Object[computed.length];
        for (int index = 0; index < results.length; index++) {
            ComputedField field = computed[index];
            results[index] = field == null ? null : field.valueIn(cells, values);
        }
        return results;
    }

    private Row withFreeForm(Map<String, @Nullable Object> fields, @Nullable Row[] rows) throws InvalidValueException {
        for (int join : freeForm) {
            Row row = rows[join];
            for (int index = 0; row != null && index < row.names().size(); index++) {
                String name = row.names().get(index).equals(Row.VALUE)
                        ? Cell.VALUE
                        : row.names().get(index);
                if (fields.containsKey(name)) {
                    throw new InvalidValueException(twice(name));
                }
                fields.put(name, row.value(index));
            }
        }
        return Row.of(fields);
    }

    private Stream<JoinQuery.Named> expanded(JoinQuery.Selected item) {
        if (!(item instanceof JoinQuery.AllColumns(int join))) {
            return Stream.of((JoinQuery.Named) item);
        }
        if (tables.get(join).open()) {
            freeForm.add(join);
            return Stream.empty();
        }
        return tables.get(join).names().stream()
                .map(name -> new JoinQuery.Named(
                        name,
                        false,
                        new Operand.Column(List.of(query.joins().get(join).alias(), name))));
    }

    private void add(JoinQuery.Named named) {
        if (types.containsKey(named.name())) {
            throw new IllegalArgumentException(twice(named.name()));
        }
        joinsRead.put(
                named.name(),
                bitsOf(named.value()
                        .leaves()
                        .flatMap(leaf -> leaf instanceof Operand.Column read
                                ? Stream.of(query.columnOf(read).join())
                                : Stream.empty())));
        Cell cell = named.value() instanceof Operand.Column column ? terms.cellOf(query.columnOf(column)) : null;
        if (cell != null && cell.isDirect()) {
            direct[types.size()] = cell;
            types.put(named.name(), cell.type());
        } else {
            ComputedField field = terms.fieldOf(named);
            computed[types.size()] = field;
            types.put(named.name(), field.type());
        }
    }

    private static String twice(String name) {
        return "The query has two columns named '" + name + "'. Select them one by one, and rename one with AS";
    }
}
