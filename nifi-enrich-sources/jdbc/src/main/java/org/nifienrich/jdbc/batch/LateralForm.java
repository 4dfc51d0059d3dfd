package org.nifienrich.jdbc.batch;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.schema.Table;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.jdbc.batch.BatchForm.ResultLayout;
import org.nifienrich.jdbc.batch.BatchForm.Work;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Parameter;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.template.SqlComparison;
import org.nifienrich.template.SqlComparison.Operator;
import org.nifienrich.template.SqlTemplate;

/** PostgreSQL: the server runs the query as written once for each row of a table of keys. */
final class LateralForm extends BatchForm {
    private static final int TUNED_SIZE = 1024;

    /** A plain query costs the server so little for each key that starting a round trip is a large part of its work. */
    private static final int TUNED_SIZE_IF_PLAIN = 4096;

    private final Query query;

    private final @Nullable Filter filter;

    /**
     * One scan that keeps the rows that any key of the batch can match, for the query to read in place of its table.
     *
     * @param start its SQL, up to the keys
     * @param position the parameter that it compares
     */
    private record Filter(String start, int position) {}

    private LateralForm(Query query, @Nullable Filter filter, int tunedSize) {
        super(
                filter == null ? Work.ONE_PLAN : Work.ONE_SCAN,
                "as arrays with a LATERAL join" + (filter == null ? "" : " to the rows that one scan keeps"),
                tunedSize,
                ResultLayout.ORDINAL_FIRST);
        this.query = query;
        this.filter = filter;
    }

    static LateralForm of(Query query, boolean plain) {
        return new LateralForm(query, null, plain ? TUNED_SIZE_IF_PLAIN : TUNED_SIZE);
    }

    /** For a query of any shape that picks a table's rows by an equality which no index serves. */
    static Optional<BatchForm> afterOneScan(Query query) {
        return IntStream.range(0, query.parameters().size())
                .mapToObj(position -> afterOneScan(query, position))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<BatchForm> afterOneScan(Query query, int position) {
        Parameter parameter = query.parameters().get(position);
        SqlComparison comparison = parameter.comparison();
        if (comparison == null
                || !parameter.isRequired(Operator.EQUALS)
                || comparison.columnName().isEmpty()
                || parameter.type() instanceof ListOf
                || !(comparison.scopes().getFirst().getFromItem() instanceof Table from)
                || Stream.ofNullable(comparison.scopes().getFirst().getJoins())
                        .flatMap(List::stream)
                        .anyMatch(join -> join.isRight() || join.isFull())) {
            return Optional.empty();
        }
        // A name that stands twice may be a WITH query's, or the table's again in another role.
        List<MatchResult> uses = query.sql().usesOf(from.getFullyQualifiedName(), 0);
        if (uses.size() != 1) {
            return Optional.empty();
        }
        SqlTemplate edited = query.sql()
                .replace(
                        uses.getFirst().start(),
                        uses.getFirst().end(),
                        "enrich_matches" + (from.getAlias() == null ? " " + from.getName() : ""));
        String start = "WITH enrich_matches AS MATERIALIZED (SELECT * FROM %s WHERE %s IN (SELECT unnest("
                .formatted(from, comparison.operand());
        return Optional.of(new LateralForm(query.with(edited), new Filter(start, position), TUNED_SIZE));
    }

    @Override
    int capacity(Key key) {
        return ArrayKeyTable.capacity(query, key);
    }

    @Override
    BoundSql statement(List<Key> keys) {
        BoundSql sql = new BoundSql();
        if (filter != null) {
            int position = filter.position();
            ArrayKeyTable.bindArray(
                    query.bindingOf(keys.getFirst(), position),
                    keys.stream()
                            .<@Nullable Object>map(key -> key.get(position))
                            .toList(),
                    sql.append(filter.start()));
            sql.append("))) ");
        }
        ArrayKeyTable.write(
                query,
                keys,
                sql.append("SELECT enrich_keys.enrich_ordinal, enrich_rows.* FROM "),
                filter == null ? ArrayKeyTable.NO_COMPILING : ArrayKeyTable.FOR_ONE_SCAN);
        // OFFSET 0 keeps the planner from merging the query into a join, which would reorder its rows.
        return sql.append(" CROSS JOIN LATERAL (SELECT * FROM (")
                .append(query.statement(keys.getFirst())
                        .text(mark -> " enrich_keys." + KeyTableForm.columnOf(mark) + " "))
                .append(") enrich_query OFFSET 0) enrich_rows");
    }
}
