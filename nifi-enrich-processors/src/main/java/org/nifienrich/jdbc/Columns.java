package org.nifienrich.jdbc;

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
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;

/** The columns that a query had when it was opened, and the watch for a table that changes under it. */
final class Columns {
    private static final int MAX_CONFIRMED = 256;

    /** No result shows a change to a column that is compared and not selected. */
    private static final Duration CHECK_INTERVAL = Duration.ofMinutes(1);

    /** Some expressions cannot be typed over NULL alone, as in PostgreSQL's {@code ? + ?}. */
    private static final List<@Nullable Object> STAND_INS = Arrays.asList(null, 1, "1");

    private final Database database;
    private final Key standIn;
    private final Map<BoundSql, List<ColumnInfo>> watched;
    private final RowReader reader;

    /** A batch may describe the same columns otherwise: MariaDB gives a BOOLEAN from a UNION as an integer. */
    private final Set<List<ColumnInfo>> confirmed = ConcurrentHashMap.newKeySet();

    private volatile long checkedAt = System.nanoTime();

    private Columns(Database database, Query query, Key standIn, List<ColumnInfo> described, Set<String> nestedArrays)
            throws LookupException {
        this.database = database;
        this.standIn = standIn;
        watched = new LinkedHashMap<>(query.probes());
        watched.put(query.statement(standIn), described);
        reader = RowReader.of(
                described, new QueryShape(query).varyingColumns(described.size()), nestedArrays, database.dialect());
        confirmed.add(described);
    }

    static Columns describe(Database database, Query query, Set<String> nestedArrays, Cancellation cancellation)
            throws LookupException {
        LookupException first = null;
        for (Key key : STAND_INS.stream().map(query::standIn).distinct().toList()) {
            BoundSql statement = query.statement(key);
            List<ColumnInfo> described;
            try {
                described = database.call(cancellation, session -> session.describe(statement));
            } catch (LookupException e) {
                if (e.mayPass()) {
                    throw e;
                }
                first = first == null ? e : first;
                continue;
            }
            return new Columns(database, query, key, described, nestedArrays);
        }
        throw new LookupException(Kind.REJECTED, Objects.requireNonNull(first).reason(), first.getCause());
    }

    /** A key for which the database could describe the query. */
    Key standIn() {
        return standIn;
    }

    RowReader reader() {
        return reader;
    }

    /** Asks the database again for columns that have not been seen before, and now and then. */
    void confirm(Set<List<ColumnInfo>> seen, Cancellation cancellation) throws LookupException {
        if (!confirmed.containsAll(seen) || System.nanoTime() - checkedAt > CHECK_INTERVAL.toNanos()) {
            check(cancellation);
            if (confirmed.size() > MAX_CONFIRMED) {
                confirmed.clear();
            }
            confirmed.addAll(seen);
        }
    }

    /** Throws if the query is now rejected, or if its rows no longer fit the schema that the output was begun with. */
    void check(Cancellation cancellation) throws LookupException {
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
