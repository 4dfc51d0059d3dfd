package org.nifienrich.jdbc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.SqlComparison;
import org.nifienrich.template.SqlSyntax;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.EpochUnit;

/** Asks the database for the type of each column that a parameter is compared with. */
final class QueryAnalysis {
    private final Database database;
    private final Cancellation cancellation;
    private final Map<String, Optional<ColumnInfo>> probed = new HashMap<>();
    private final Map<BoundSql, List<ColumnInfo>> probes = new LinkedHashMap<>();

    private final EpochUnit unit;

    QueryAnalysis(Database database, EpochUnit unit, Cancellation cancellation) {
        this.unit = unit;
        this.database = database;
        this.cancellation = cancellation;
    }

    Query analyze(SqlTemplate sql) throws LookupException {
        Optional<Select> select = SqlSyntax.parseSelect(sql);
        Map<Integer, SqlComparison> comparisons =
                select.map(SqlComparison::findAll).orElse(Map.of());
        List<Parameter> parameters = new ArrayList<>();
        for (int position = 0; position < sql.parameters().size(); position++) {
            SqlComparison comparison = comparisons.get(position);
            ColumnInfo column = columnOf(
                    select.isPresent() ? probes(comparison, select.get()) : UnparsedQuery.probes(sql, position));
            FieldType type = column != null
                    ? database.dialect().reader(column).type()
                    : sql.isRowCount(position) ? Scalar.LONG : Scalar.ANY;
            parameters.add(new Parameter(
                    sql.parameters().get(position), comparison, column, type, sql.isInList(position), unit));
        }
        return new Query(sql, select, parameters, Collections.unmodifiableMap(probes), database.dialect());
    }

    /** A query for an expression over the tables of one SELECT, which finds no rows. */
    static BoundSql probe(Expression expression, PlainSelect scope, Select root) {
        PlainSelect probe = new PlainSelect().withFromItem(scope.getFromItem()).withJoins(scope.getJoins());
        probe.addSelectItem(expression);
        probe.setWithItemsList(Stream.of(root, scope)
                .distinct()
                .flatMap(select -> Stream.ofNullable(select.getWithItemsList()))
                .flatMap(List::stream)
                .toList());
        return new BoundSql()
                .append(probe.toString().replaceAll("\\?\\d+", "NULL"))
                .append(" WHERE 1 = 0");
    }

    /** A column of a subquery may belong to any SELECT around it. */
    private static List<BoundSql> probes(@Nullable SqlComparison comparison, Select root) {
        return comparison == null
                ? List.of()
                : comparison.scopes().stream()
                        .map(scope -> probe(comparison.column(), scope, root))
                        .toList();
    }

    /** Null for a name that is no table's column. */
    private @Nullable ColumnInfo columnOf(List<BoundSql> candidates) throws LookupException {
        for (BoundSql probe : candidates) {
            Optional<ColumnInfo> column = probed.get(probe.text());
            if (column == null) {
                column = database.attempt(
                        cancellation, session -> session.describe(probe).getFirst());
                probed.put(probe.text(), column);
                column.ifPresent(found -> probes.put(probe, List.of(found)));
            }
            if (column.isPresent()) {
                return column.get();
            }
        }
        return null;
    }
}
