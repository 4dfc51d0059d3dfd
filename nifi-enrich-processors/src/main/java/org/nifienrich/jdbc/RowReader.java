package org.nifienrich.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.Row;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.value.InvalidValueException;

/** Reads a query's columns into rows. */
final class RowReader {
    private final List<String> names;
    private final ColumnReader[] readers;
    private final Set<Integer> varying;

    private RowReader(List<String> names, ColumnReader[] readers, Set<Integer> varying) {
        this.names = names;
        this.readers = readers;
        this.varying = varying;
    }

    /** @param varying the columns, counted from 0, whose type depends on the values that are bound */
    static RowReader of(List<ColumnInfo> columns, Set<Integer> varying, Dialect dialect) throws LookupException {
        List<String> names = columns.stream().map(ColumnInfo::label).toList();
        for (String name : names) {
            if (name.isEmpty() || names.indexOf(name) != names.lastIndexOf(name)) {
                throw new LookupException(
                        Kind.REJECTED,
                        name.isEmpty()
                                ? "A column of the query has no name. Give it one with AS"
                                : "The query has two columns named '" + name + "'. Rename one with AS");
            }
        }
        return new RowReader(names, columns.stream().map(dialect::reader).toArray(ColumnReader[]::new), varying);
    }

    FieldType.Struct type() {
        Map<String, FieldType> fields = new LinkedHashMap<>();
        for (int index = 0; index < readers.length; index++) {
            fields.put(names.get(index), varying.contains(index) ? Scalar.ANY : readers[index].type());
        }
        return FieldType.Struct.of(fields);
    }

    int width() {
        return readers.length;
    }

    /** The reader for one result, which alone knows the types of the varying columns. */
    RowReader forResult(List<ColumnInfo> columns, Dialect dialect) {
        ColumnReader[] actual = readers.clone();
        varying.forEach(index -> actual[index] = dialect.reader(columns.get(index)));
        return new RowReader(names, actual, varying);
    }

    /** @param firstColumn where the query's own columns start in the result, counted from 1 */
    Row read(ResultSet result, int firstColumn) throws SQLException, LookupException {
        @Nullable Object[] values = new Object[readers.length];
        for (int index = 0; index < readers.length; index++) {
            try {
                values[index] = readers[index].getter().get(result, firstColumn + index);
            } catch (InvalidValueException | DateTimeException e) {
                throw new LookupException(Kind.KEY, "Column " + names.get(index) + ": " + e.getMessage(), e);
            }
        }
        return Row.of(names, values);
    }
}
