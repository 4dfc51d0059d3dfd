package org.nifienrich.jdbc.batch;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.jdbc.batch.BatchForm.ResultLayout;
import org.nifienrich.jdbc.batch.BatchForm.Work;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.Dialect.BatchSyntax;
import org.nifienrich.jdbc.dialect.ValueBinding;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.template.SqlTemplate;

/** A copy of the query for each key. The database plans each with its own values, so any shape keeps its index. */
final class CopiesForm extends BatchForm {
    /** They share a connection and a transaction. More copies in one statement would only cost the server more memory. */
    private static final int STATEMENTS_PER_ROUND_TRIP = 4;

    private static final ValueBinding FLAG = new ValueBinding(null, Scalar.BOOLEAN, null);

    private final Query query;
    private final IntFunction<SqlTemplate> copy;
    private final Map<Integer, Query> copies = new ConcurrentHashMap<>();

    private CopiesForm(String description, ResultLayout layout, Query query, IntFunction<SqlTemplate> copy) {
        super(
                Work.PLAN_PER_KEY,
                description,
                STATEMENTS_PER_ROUND_TRIP * query.dialect().tunedCopies(),
                layout);

        this.query = query;
        this.copy = copy;
    }

    /** For a driver that sends several statements in one round trip. */
    static CopiesForm statements(Query query) {
        return new CopiesForm(
                "as several statements in one round trip", ResultLayout.RESULT_PER_KEY, query, ordinal -> query.sql());
    }

    /** Each copy is a derived table, which leaves the query's own text alone. */
    static CopiesForm wrapped(Query query) {
        return union(
                ResultLayout.ORDINAL_FIRST,
                query,
                ordinal -> query.sql()
                        .between("SELECT " + ordinal + " AS enrich_ordinal, enrich_rows.* FROM (", ") enrich_rows"));
    }

    /** @param copy the query with this ordinal among its columns */
    static CopiesForm union(ResultLayout layout, Query query, IntFunction<SqlTemplate> copy) {
        return new CopiesForm("as copies of the query joined by UNION ALL", layout, query, copy);
    }

    @Override
    int capacity(Key key) {
        return BatchForm.capacity(query.dialect().tunedCopies(), query, key);
    }

    @Override
    BoundSql statement(List<Key> keys) {
        BoundSql sql = new BoundSql();
        boolean statements = layout().equals(ResultLayout.RESULT_PER_KEY);
        // PostgreSQL keeps a plan for each copy of each text, so its batches have few sizes. It runs no padding.
        boolean padded = query.dialect().batchSyntax() == BatchSyntax.ARRAYS;
        for (int index = 0; index < (padded ? BatchForm.paddedSize(keys.size()) : keys.size()); index++) {
            if (index > 0 && statements) {
                sql.nextStatement();
            } else if (index > 0) {
                sql.append(" UNION ALL ");
            }
            copies.computeIfAbsent(index + 1, ordinal -> query.with(copy.apply(ordinal)))
                    .write(keys.get(Math.min(index, keys.size() - 1)), sql.append(padded ? "SELECT * FROM (" : ""));
            if (padded) {
                sql.append(") enrich_copy WHERE ").bind(FLAG, index < keys.size());
            }
        }
        return sql;
    }
}
