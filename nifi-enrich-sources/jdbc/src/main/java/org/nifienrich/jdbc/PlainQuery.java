package org.nifienrich.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.nifi.dbcp.DBCPService;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.query.QueryAnalysis;
import org.nifienrich.jdbc.query.Rejection;
import org.nifienrich.jdbc.session.Connections;
import org.nifienrich.jdbc.session.Cursor;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.jdbc.session.FetchSizer;
import org.nifienrich.jdbc.session.RowHistory;
import org.nifienrich.jdbc.session.RowReader;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlSyntax;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.Values;

/**
 * A query with no placeholders, whose rows are streamed with the same types that lookups give.
 *
 * @param timeout for the whole of one run, from the query to its last row
 */
public record PlainQuery(DBCPService pool, Duration timeout, RowHistory history) {
    /** Each repeat allows for rows at least twice as wide, or reads another column as free-form. */
    private static final int MAX_REPEATS = 32;

    /** A statement, and the columns that it gives. */
    public record Described(Database database, BoundSql statement, List<ColumnInfo> columns) {
        public Described with(BoundSql other, List<ColumnInfo> itsColumns) {
            return new Described(database, other, itsColumns);
        }
    }

    /** Takes a query's rows. It is called again when the query starts again, and the rows so far are then void. */
    public interface Sink {
        Rows start(FieldType.Struct rowType) throws LookupException;
    }

    /** An exception ends the query. */
    public interface Rows {
        void add(Row row) throws LookupException;
    }

    /** @param jsonAsFields whether JSON columns become nested records and lists */
    public PlainQuery(DBCPService pool, Duration timeout, boolean jsonAsFields) {
        this(pool, timeout, new RowHistory(jsonAsFields));
    }

    /** Throws IllegalArgumentException unless it is one SELECT that only reads and has no placeholder. */
    public static void check(String sql) {
        SqlStyle.readings(readerOf(sql));
    }

    /** Whether it ends with ORDER BY. False too for text that {@link #check} refuses, or that the parser does not know. */
    public static boolean isOrdered(String sql) {
        try {
            return SqlStyle.readings(readerOf(sql)).values().stream()
                    .flatMap(reading -> SqlSyntax.parseSelect(reading).stream())
                    .anyMatch(select -> select.getOrderByElements() != null);
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    public Database connect(Cancellation cancellation) throws LookupException {
        return Database.connect(new Connections(pool, timeout), Map.of(), OpeningCache.none(), cancellation);
    }

    public Described describe(String sql, Cancellation cancellation) throws LookupException {
        Database database = connect(cancellation);
        SqlTemplate template = JdbcSource.readAs(database.dialect(), readerOf(sql));
        BoundSql statement = new BoundSql().append(template.text());
        try {
            // SQLite's driver would take a running statement's types from its first row.
            return new Described(database, statement, database.describe(statement, cancellation));
        } catch (LookupException e) {
            throw new Rejection(
                            database,
                            new QueryAnalysis(database, EpochUnit.DETECT, cancellation).analyze(template),
                            sql)
                    .explain(e, cancellation);
        }
    }

    public FieldType.Struct typeOf(Described query) throws LookupException {
        return RowReader.of(query.columns(), Set.of(), history, query.database().dialect())
                .type();
    }

    public void read(Described query, Cancellation cancellation, Sink sink) throws LookupException {
        Database database = query.database();
        List<ColumnInfo> columns = query.columns();
        FetchSizer sizer = new FetchSizer(columns, database.dialect(), history.widestRow());
        for (int repeats = 0; ; repeats++) {
            RowReader reader = RowReader.of(columns, Set.of(), history, database.dialect());
            Rows rows = sink.start(reader.type());
            try {
                database.call(cancellation, session -> stream(session, query.statement(), reader, sizer, rows));
                return;
            } catch (LookupException e) {
                if (repeats == MAX_REPEATS || !(e.kind() == Kind.SCHEMA_CHANGED || sizer.learnsFrom(e))) {
                    throw e;
                }
            }
        }
    }

    private static long stream(Session session, BoundSql statement, RowReader reader, FetchSizer sizer, Rows sink)
            throws SQLException, LookupException {
        BoundSql.Frame frame = sizer.frame();
        int fetchSize = sizer.fetchSize();
        ResultSet result = session.execute(statement, frame, 0, fetchSize);
        Cursor cursor = new Cursor(session, result, sizer::fetchSize, fetchSize);
        long rows = 0;
        for (; cursor.next(); rows++) {
            Row row = reader.read(result, 1);
            sizer.sawRow(Values.weight(row));
            sink.add(row);
        }
        return rows;
    }

    private static Function<SqlStyle, SqlTemplate> readerOf(String text) {
        return style -> {
            SqlTemplate sql = new DatabaseRequest.Query(text, List.of()).sql(style);
            if (!sql.parameters().isEmpty()) {
                throw new IllegalArgumentException("It runs for no record, so it cannot use the placeholder for "
                        + sql.parameters().getFirst() + ". Match Criteria picks the rows for a record");
            }
            return sql;
        };
    }
}
