package org.nifienrich.jdbc.batch;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.Dialect.BatchSyntax;
import org.nifienrich.jdbc.dialect.ValueBinding;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Query;

/** A key table with a row of parameters for each key. Its padding is rows of nulls, which match nothing. */
final class BoundKeyTable extends KeyTableForm {
    /** SQLite takes 500 SELECTs in a UNION. */
    private static final int MAX_KEYS = 256;

    BoundKeyTable(Query query) {
        super(query, Work.ONE_PLAN, MAX_KEYS);
    }

    @Override
    int capacity(Key key) {
        return capacity(MAX_KEYS, query, key);
    }

    @Override
    void write(List<Key> keys, BoundSql sql) {
        List<ValueBinding> bindings = IntStream.range(0, query.parameters().size())
                .mapToObj(position -> query.bindingOf(keys.getFirst(), position))
                .toList();
        boolean union = query.dialect().batchSyntax() == BatchSyntax.SELECTS;
        for (int row = 0; row < paddedSize(keys.size()); row++) {
            boolean named = union && row == 0;
            sql.append(row == 0 ? (union ? "(SELECT " : "(VALUES (") : (union ? " UNION ALL SELECT " : ", ("));
            sql.append(Integer.toString(row + 1)).append(named ? " AS enrich_ordinal" : "");
            for (int position = 0; position < bindings.size(); position++) {
                sql.append(", ")
                        .bind(
                                bindings.get(position),
                                row < keys.size() ? keys.get(row).get(position) : null)
                        .append(named ? " AS " + columnOf(position) : "");
            }
            sql.append(union ? query.dialect().fromNothing() : ")");
        }
        sql.append(") enrich_keys");
        if (!union) {
            sql.append(IntStream.range(0, bindings.size())
                    .mapToObj(KeyTableForm::columnOf)
                    .collect(Collectors.joining(", ", " (enrich_ordinal, ", ")")));
        }
    }
}
