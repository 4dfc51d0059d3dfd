package org.nifienrich.jdbc.session;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.Row;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.ColumnReader;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.value.InvalidValueException;

/** Reads a query's columns into rows. */
public final class RowReader {
    private final List<String> names;
    private final ColumnReader[] readers;
    private final Set<Integer> varying;
    private final RowHistory history;

    private RowReader(List<String> names, ColumnReader[] readers, Set<Integer> varying, RowHistory history) {
        this.history = history;
        this.names = names;
        this.readers = readers;
        this.varying = varying;
    }

    /**
     * Refuses columns that have no name, or the same one.
     *
     * @param varying the columns, counted from 0, whose type depends on the values that are bound
     */
    public static RowReader of(List<ColumnInfo> columns, Set<Integer> varying, RowHistory history, Dialect dialect)
            throws LookupException {
        List<String> names = columns.stream().map(ColumnInfo::label).toList();
        for (String name : names) {
            if (name.isEmpty() || names.indexOf(name) != names.lastIndexOf(name)) {
                throw LookupException.rejected(
                        name.isEmpty()
                                ? "A column of the query has no name. Give it one with AS"
                                : "The query has two columns named '" + name + "'. Rename one with AS");
            }
        }
        Set<Integer> untyped = IntStream.range(0, names.size())
                .filter(index ->
                        varying.contains(index) || history.nestedArrays().contains(names.get(index)))
                .boxed()
                .collect(Collectors.toSet());
        return new RowReader(
                names,
                columns.stream().map(column -> history.reader(column, dialect)).toArray(ColumnReader[]::new),
                untyped,
                history);
    }

    public FieldType.Struct type() {
        Map<String, FieldType> fields = new LinkedHashMap<>();
        for (int index = 0; index < readers.length; index++) {
            fields.put(names.get(index), varying.contains(index) ? Scalar.ANY : readers[index].type());
        }
        return FieldType.Struct.of(fields);
    }

    public int width() {
        return readers.length;
    }

    /** The reader for one result, which alone knows the types of the varying columns. */
    public RowReader forResult(List<ColumnInfo> columns, Dialect dialect) {
        ColumnReader[] actual = readers.clone();
        varying.forEach(index -> actual[index] = history.reader(columns.get(index), dialect));
        return new RowReader(names, actual, varying, history);
    }

    /**
     * The result's current row.
     *
     * @param firstColumn where the query's own columns start in the result, counted from 1
     */
    public Row read(ResultSet result, int firstColumn) throws SQLException, LookupException {
        @Nullable Object[] values = new Object[readers.length];
        for (int index = 0; index < readers.length; index++) {
            try {
                values[index] = readers[index].getter().get(result, firstColumn + index);
            } catch (InvalidValueException | DateTimeException e) {
                throw new LookupException(Kind.BAD_KEY, "Column " + names.get(index) + ": " + e.getMessage(), e);
            }
            if (readers[index].type() instanceof ListOf type && values[index] instanceof List<?> elements) {
                checkDimensions(index, type, elements);
            }
        }
        return Row.of(names, values);
    }

    private void checkDimensions(int index, ListOf type, List<?> elements) throws LookupException {
        if (!elements.isEmpty()
                && elements.getFirst() instanceof List
                && !(type.element() instanceof ListOf)
                && type.element() != Scalar.ANY
                && !varying.contains(index)) {
            history.nestedArrays().add(names.get(index));
            throw new LookupException(
                            Kind.SCHEMA_CHANGED,
                            "Column " + names.get(index)
                                    + " holds arrays of several dimensions, so the query will be run again to read it as free-form")
                    .withoutRetry();
        }
    }
}
