package org.nifienrich.jdbc;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import java.sql.CallableStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.Row;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.dialect.Trait;
import org.nifienrich.jdbc.session.RowHistory;
import org.nifienrich.jdbc.session.RowReader;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RowCollector;
import org.nifienrich.template.SqlNames;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** Reads what one call gave back into its key's rows: a result, a cursor, or the OUT parameters. */
record CallResults(Session session, Dialect dialect, RowHistory history, int rowsPerKey, RowCollector rows) {
    /** No test can frame a call, and its rows may be of any width. */
    static final int FETCH_SIZE = 16;

    /** Oracle's own code for a REF CURSOR. */
    private static final int ORACLE_CURSOR = -10;

    /** Gives a returned parameter's value as text or as bytes. */
    interface Getter {
        @Nullable
        Object get(int mark, boolean bytes) throws SQLException;
    }

    private RowReader readerOf(ResultSet result) throws SQLException, LookupException {
        List<ColumnInfo> columns = ColumnInfo.listOf(result.getMetaData());
        return RowReader.of(columns, ContiguousSet.closedOpen(0, columns.size()), history, dialect);
    }

    private void read(ResultSet result) throws SQLException, LookupException {
        RowReader reader = readerOf(result);
        for (int count = 0; count < rowsPerKey && result.next(); count++) {
            session.checkDeadline();
            rows.add(0, reader.read(result, 1));
        }
    }

    /** An error that the procedure raises after its first result comes with the later ones. */
    void readToTheEnd(ResultSet first) throws SQLException, LookupException {
        try {
            read(first);
            while (session.moreResults().isPresent()) {
                session.checkDeadline();
            }
        } catch (SQLException e) {
            if (dialect.has(Trait.LOSES_TRACK_OF_RESULTS)) {
                session.abort();
            }
            throw e;
        }
    }

    /** The OUT parameters, by their marks. The first that is a cursor holds the rows. */
    void readReturned(CallableStatement call, Map<Integer, ColumnInfo> returned) throws SQLException, LookupException {
        for (Map.Entry<Integer, ColumnInfo> parameter : returned.entrySet()) {
            if (isCursor(parameter.getValue())) {
                try (ResultSet cursor = (ResultSet) call.getObject(parameter.getKey())) {
                    if (cursor != null) {
                        read(cursor);
                    }
                }
                return;
            }
        }
        readValues(returned, (mark, bytes) -> bytes ? call.getBytes(mark) : call.getString(mark));
    }

    void readValues(Map<Integer, ColumnInfo> returned, Getter getter) throws SQLException, LookupException {
        List<@Nullable Object> values = new ArrayList<>();
        for (Map.Entry<Integer, ColumnInfo> parameter : returned.entrySet()) {
            FieldType type = dialect.reader(parameter.getValue()).type();
            try {
                values.add(Values.convert(getter.get(parameter.getKey(), type == Scalar.BYTES), type));
            } catch (InvalidValueException e) {
                throw new LookupException(
                        Kind.BAD_KEY, "Parameter " + parameter.getValue().label() + ": " + e.getMessage(), e);
            }
        }
        addUnlessAllNull(
                Row.of(returned.values().stream().map(ColumnInfo::label).toList(), values.toArray()));
    }

    /** PostgreSQL gives the OUT parameters as a row, and a cursor by its name. Its driver would load all of one at once. */
    void readReturnedRow(ResultSet returned) throws SQLException, LookupException {
        List<ColumnInfo> columns = ColumnInfo.listOf(returned.getMetaData());
        if (!returned.next()) {
            return;
        }
        int cursor = Iterables.indexOf(columns, CallResults::isCursor);
        if (cursor < 0) {
            addUnlessAllNull(readerOf(returned).read(returned, 1));
            return;
        }
        String name = returned.getString(cursor + 1);
        if (returned.next()) {
            throw new LookupException(Kind.BAD_KEY, "The query gives several cursors for one record. Let it give one");
        }
        if (name != null) {
            String fetch = "FETCH FORWARD " + rowsPerKey + " FROM " + SqlNames.quote(name, "\"");
            // The same name may stand for other columns in the next call, so the driver must not remember these.
            BoundSql sql = new BoundSql().append(dialect.forDescribing(fetch));
            read(session.execute(sql, 0, FETCH_SIZE));
        }
    }

    private void addUnlessAllNull(Row returned) throws LookupException {
        if (returned.toMap().values().stream().anyMatch(Objects::nonNull)) {
            rows.add(0, returned);
        }
    }

    /** Whether a SELECT with these columns is to be read as a call, as one of a function that opens a cursor is. */
    static boolean givesCursor(List<ColumnInfo> columns) {
        return columns.stream().anyMatch(column -> column.typeName().equals("refcursor"));
    }

    static boolean isCursor(ColumnInfo parameter) {
        return parameter.jdbcType() == Types.REF_CURSOR
                || parameter.jdbcType() == ORACLE_CURSOR
                || parameter.typeName().equals("REF CURSOR");
    }
}
