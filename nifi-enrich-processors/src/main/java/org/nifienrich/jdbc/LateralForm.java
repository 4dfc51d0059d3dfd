package org.nifienrich.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.template.SqlComparison.Operator;

/** PostgreSQL: the keys travel as arrays, and the server runs the query as written once for each. */
final class LateralForm implements BatchForm {
    private static final int MAX_KEYS = 65_536;

    private final Query query;
    private final String tail;

    LateralForm(Query query) {
        this.query = query;
        String columns = IntStream.range(0, query.parameters().size())
                .mapToObj(position -> "enrich_key_" + position)
                .collect(Collectors.joining(", "));
        // OFFSET 0 keeps the planner from merging the query into a join, which would reorder its rows.
        tail = ") WITH ORDINALITY enrich_keys (" + columns + ", enrich_ordinal) CROSS JOIN LATERAL (SELECT * FROM ("
                + query.sql().text(position -> " enrich_keys.enrich_key_" + position + " ")
                + ") enrich_query OFFSET 0) enrich_rows";
    }

    /** For LIKE, OR and bare ranges the planner needs the value itself to choose an index. */
    static boolean suits(Query query) {
        QueryShape shape = new QueryShape(query);
        return shape.comparesOnlyBy(Operator.EQUALS, Operator.RANGE)
                && shape.hasEqualityInEachSelect()
                && query.parameters().stream().noneMatch(parameter -> parameter.type() instanceof ListOf);
    }

    @Override
    public String description() {
        return "as arrays with a LATERAL join";
    }

    @Override
    public int tunedSize() {
        return 1024;
    }

    @Override
    public int capacity(Key key) {
        return MAX_KEYS;
    }

    @Override
    public Layout layout() {
        return Layout.ORDINAL_FIRST;
    }

    @Override
    public BoundSql statement(List<Key> keys) {
        BoundSql sql = new BoundSql().append("SELECT enrich_keys.enrich_ordinal, enrich_rows.* FROM unnest(");
        for (int position = 0; position < query.parameters().size(); position++) {
            Binding each = query.bindingOf(keys.getFirst(), position);
            List<@Nullable Object> values = new ArrayList<>(keys.size());
            for (Key key : keys) {
                values.add(key.get(position));
            }
            sql.append(position == 0 ? "" : ", ")
                    .bind(new Binding(null, new ListOf(each.type()), each.cast() + "[]"), values);
        }
        return sql.append(tail);
    }
}
