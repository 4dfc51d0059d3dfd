package org.nifienrich.jdbc;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.nifi.dbcp.DBCPService;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.Values;

/** A query with no placeholders, whose rows are streamed with the same types that lookups give. */
public final class PlainQuery {
    private final DatabaseRequest.Query query;
    private final Set<String> nestedArrays = ConcurrentHashMap.newKeySet();

    /** The row type, and the text columns whose database type decides what equals them. */
    public record Shape(FieldType.Struct type, Set<String> paddedColumns, Set<String> uuidColumns) {}

    private PlainQuery(DatabaseRequest.Query query) {
        this.query = query;
    }

    /** Throws IllegalArgumentException unless it is one SELECT that only reads and has no placeholder */
    public static PlainQuery parse(String sql) {
        PlainQuery plain = new PlainQuery(new DatabaseRequest.Query(sql, List.of()));
        SqlStyle.readings(plain::read);
        return plain;
    }

    /**
     * Runs the query once.
     *
     * @param timeout for the whole of it, from the query to its last row
     * @param sink is given the columns, and returns what takes the rows; an exception from either ends the query
     */
    public FieldType.Struct read(
            DBCPService pool, Duration timeout, Cancellation cancellation, Function<Shape, Consumer<Row>> sink)
            throws LookupException {
        Database database = Database.connect(new Connections(pool, timeout), Map.of(), cancellation);
        BoundSql sql = new BoundSql()
                .append(JdbcSource.readAs(database.dialect(), this::read).text(position -> "?"));
        return database.call(cancellation, session -> {
            Pace pace = new Pace();
            // SQLite's driver would take a running statement's types from its first row.
            List<ColumnInfo> columns = session.describe(sql);
            RowReader reader = RowReader.of(columns, Set.of(), nestedArrays, database.dialect());
            Consumer<Row> rows = sink.apply(new Shape(
                    reader.type(), labels(columns, ColumnInfo::isPadded), labels(columns, ColumnInfo::isUuid)));
            Cursor cursor = new Cursor(session, session.execute(sql, 0, pace.fetchSize()), pace, pace.fetchSize());
            while (cursor.next()) {
                Row row = reader.read(cursor.result(), 1);
                pace.sawRow(Values.weight(row));
                rows.accept(row);
            }
            return reader.type();
        });
    }

    private static Set<String> labels(List<ColumnInfo> columns, Predicate<ColumnInfo> wanted) {
        return columns.stream().filter(wanted).map(ColumnInfo::label).collect(Collectors.toSet());
    }

    private SqlTemplate read(SqlStyle style) {
        SqlTemplate sql = query.sql(style);
        if (!sql.parameters().isEmpty()) {
            throw new IllegalArgumentException("It runs for no record, so it cannot use the placeholder for "
                    + sql.parameters().getFirst() + ". Match Criteria picks the rows for a record");
        }
        return sql;
    }
}
