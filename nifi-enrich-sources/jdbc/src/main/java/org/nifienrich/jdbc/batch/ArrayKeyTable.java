package org.nifienrich.jdbc.batch;

import java.sql.Types;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.PostgresDialect;
import org.nifienrich.jdbc.dialect.ValueBinding;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Query;

/** PostgreSQL: the keys travel as an array for each mark of the query. */
final class ArrayKeyTable extends KeyTableForm {
    /** The estimated cost of many keys has the server compile the plan, which can take far longer than running it. */
    static final String NO_COMPILING = "SET LOCAL jit = off; ";

    /** A plan that is kept for any keys would be made for ten of them. */
    static final String FOR_ONE_SCAN = NO_COMPILING + "SET LOCAL plan_cache_mode = force_custom_plan; ";

    private static final int TUNED_SIZE = 4096;
    private static final int MAX_KEYS = 65_536;

    /** A table in the server's memory has at most 1,600 columns, and long lists are as well sent as statements. */
    private static final int MAX_MARKS = 64;

    ArrayKeyTable(Query query) {
        super(query, Work.ONE_SCAN, TUNED_SIZE);
    }

    @Override
    int capacity(Key key) {
        return capacity(query, key);
    }

    static int capacity(Query query, Key key) {
        for (int position = 0; position < query.parameters().size(); position++) {
            // A list with nothing but nulls has no type.
            if (key.get(position) instanceof List
                    && query.bindingOf(key, position).cast() == null) {
                return 0;
            }
        }
        return query.marksOf(key) <= MAX_MARKS ? MAX_KEYS : 0;
    }

    @Override
    void write(List<Key> keys, BoundSql sql) {
        write(query, keys, sql, FOR_ONE_SCAN);
    }

    static void write(Query query, List<Key> keys, BoundSql sql, String settings) {
        List<ValueBinding> bindings = query.statement(keys.getFirst()).bindings();
        List<List<@Nullable Object>> rows =
                keys.stream().map(query::boundValues).toList();
        StringJoiner names =
                new StringJoiner(", ", ") WITH ORDINALITY enrich_arrays (", ", enrich_ordinal)) enrich_keys");
        sql.withSettings(settings).append("(SELECT enrich_ordinal");
        for (int mark = 0; mark < bindings.size(); mark++) {
            String name = columnOf(mark);
            names.add(name);
            sql.append(", "
                    + (isArray(bindings.get(mark))
                            ? "CAST(%1$s AS %2$s) AS %1$s"
                                    .formatted(name, bindings.get(mark).cast())
                            : name));
        }
        sql.append(" FROM unnest(");
        for (int mark = 0; mark < bindings.size(); mark++) {
            int column = mark;
            bindArray(
                    bindings.get(mark),
                    rows.stream().<@Nullable Object>map(row -> row.get(column)).toList(),
                    sql.append(mark == 0 ? "" : ", "));
        }
        sql.append(names.toString());
    }

    /** An array cannot hold arrays of several lengths, so those travel as text. */
    static void bindArray(ValueBinding each, List<@Nullable Object> values, BoundSql sql) {
        if (isArray(each)) {
            sql.bind(
                    new ValueBinding(null, new ListOf(Scalar.TEXT), "text[]"),
                    values.stream()
                            .<@Nullable Object>map(value -> value == null ? null : PostgresDialect.literal(value))
                            .toList());
        } else {
            // Only a count of rows is bound without a cast.
            sql.bind(
                    new ValueBinding(
                            null, new ListOf(each.type()), Objects.requireNonNullElse(each.cast(), "int8") + "[]"),
                    values);
        }
    }

    private static boolean isArray(ValueBinding binding) {
        ColumnInfo column = binding.column();
        return binding.type() instanceof ListOf || (column != null && column.jdbcType() == Types.ARRAY);
    }
}
