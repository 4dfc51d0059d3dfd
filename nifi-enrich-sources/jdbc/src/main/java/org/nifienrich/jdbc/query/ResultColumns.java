package org.nifienrich.jdbc.query;

import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.jdbc.session.FetchSizer;
import org.nifienrich.jdbc.session.RowHistory;
import org.nifienrich.jdbc.session.RowReader;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;

/** The columns that a query had when it was opened, and the watch for a table that changes under it. */
public final class ResultColumns {
    private static final int MAX_CONFIRMED = 256;

    /** No result shows a change to a column that is compared and not selected. */
    private static final Duration CHECK_INTERVAL = Duration.ofMinutes(1);

    /** Some expressions cannot be typed over NULL alone, as in PostgreSQL's {@code ? + ?}. */
    private static final List<@Nullable Object> STAND_INS = Arrays.asList(null, 1, "1");

    private final Database database;
    private final Key standIn;
    private final Map<BoundSql, List<ColumnInfo>> watched;
    private final List<ColumnInfo> described;
    private final RowReader reader;
    private final FetchSizer sizer;

    /** A batch may describe the same columns otherwise: MariaDB gives a BOOLEAN from a UNION as an integer. */
    private final Set<List<ColumnInfo>> confirmed;

    private volatile long checkedAt = System.nanoTime();

    private ResultColumns(Database database, Query query, Key standIn, List<ColumnInfo> described, RowHistory history)
            throws LookupException {
        this.database = database;
        this.standIn = standIn;
        watched = new LinkedHashMap<>(query.probes());
        watched.put(query.statement(standIn), described);
        reader = RowReader.of(
                described, new QueryShape(query).varyingColumns(described.size()), history, database.dialect());
        this.described = described;
        sizer = new FetchSizer(described, database.dialect(), history.widestRow());
        confirmed =
                database.remember("confirmed columns", query.statement(standIn).text(), ConcurrentHashMap::newKeySet);
        confirmed.add(described);
    }

    public static ResultColumns describe(Database database, Query query, RowHistory history, Cancellation cancellation)
            throws LookupException {
        LookupException first = null;
        for (Key key : STAND_INS.stream().map(query::standIn).distinct().toList()) {
            BoundSql statement = query.statement(key);
            List<ColumnInfo> described;
            try {
                described = database.describe(statement, cancellation);
            } catch (LookupException e) {
                if (e.mayPass()) {
                    throw e;
                }
                first = first == null ? e : first;
                continue;
            }
            refuseComputedBits(query, described);
            return new ResultColumns(database, query, key, described, history);
        }
        throw new LookupException(Kind.REJECTED, Objects.requireNonNull(first).reason(), first.getCause());
    }

    /** MySQL sends such a value as digits or as bits, depending on its plan, and nothing tells which. A UNION's are bits. */
    private static void refuseComputedBits(Query query, List<ColumnInfo> described) throws LookupException {
        for (ColumnInfo column : described) {
            if (query.dialect().sendsAmbiguously(column) && query.sql().offsetOf("UNION") < 0) {
                throw LookupException.rejected(
                        "The column " + column.label()
                                + " is computed from a BIT of several bits, which this database sends ambiguously. Select it with CAST(... AS UNSIGNED)");
            }
        }
    }

    public List<ColumnInfo> described() {
        return described;
    }

    public FetchSizer sizer() {
        return sizer;
    }

    /** A key for which the database could describe the query. */
    public Key standIn() {
        return standIn;
    }

    public RowReader reader() {
        return reader;
    }

    /** Asks the database again for columns that have not been seen before, and now and then. */
    public void confirm(Set<List<ColumnInfo>> seen, Cancellation cancellation) throws LookupException {
        if (!confirmed.containsAll(seen) || System.nanoTime() - checkedAt > CHECK_INTERVAL.toNanos()) {
            check(cancellation);
            if (confirmed.size() > MAX_CONFIRMED) {
                confirmed.clear();
            }
            confirmed.addAll(seen);
        }
    }

    /** Throws if the query is now rejected, or if its rows no longer fit the schema that the output was begun with. */
    public void check(Cancellation cancellation) throws LookupException {
        checkedAt = System.nanoTime();
        for (Map.Entry<BoundSql, List<ColumnInfo>> before : watched.entrySet()) {
            List<ColumnInfo> now = database.call(cancellation, session -> session.describe(before.getKey()));
            if (!typed(now).equals(typed(before.getValue()))) {
                // The FlowFile stays in the queue, and starts again with the query opened anew.
                throw new LookupException(
                                Kind.SCHEMA_CHANGED, "The columns changed from " + before.getValue() + " to " + now)
                        .withoutRetry();
            }
        }
    }

    private List<Map.Entry<String, FieldType>> typed(List<ColumnInfo> columns) {
        return columns.stream()
                .map(column -> Map.entry(
                        column.label(), database.dialect().reader(column).type()))
                .toList();
    }
}
