package org.nifienrich.jdbc.query;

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
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Trait;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.template.SqlComparison;
import org.nifienrich.template.SqlSyntax;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.template.Template;
import org.nifienrich.value.EpochUnit;

/** Asks the database for the type of whatever each parameter is compared with or passed to. */
public final class QueryAnalysis {
    private final Database database;
    private final EpochUnit unit;
    private final Cancellation cancellation;
    private final Map<String, Optional<ColumnInfo>> probed = new HashMap<>();
    private final Map<BoundSql, List<ColumnInfo>> probes = new LinkedHashMap<>();

    public QueryAnalysis(Database database, EpochUnit unit, Cancellation cancellation) {
        this.database = database;
        this.unit = unit;
        this.cancellation = cancellation;
    }

    public Query analyze(SqlTemplate sql) throws LookupException {
        Optional<Select> select = SqlSyntax.parseSelect(sql);
        Map<Integer, SqlComparison> comparisons =
                select.map(SqlComparison::findAll).orElse(Map.of());
        List<Parameter> parameters = new ArrayList<>();
        for (int position = 0; position < sql.parameters().size(); position++) {
            SqlComparison comparison = comparisons.get(position);
            ColumnInfo column = columnOf(
                    select.isPresent() ? probes(comparison, select.get()) : UnparsedQuery.probes(sql, position));
            // MySQL compares a value taken out of JSON by that value's own type.
            boolean says = column == null
                    || !column.isJson()
                    || database.dialect().has(Trait.INFERS_PARAMETER_TYPES)
                    || (comparison != null && comparison.columnName().isPresent());
            parameters.add(parameter(sql, position, comparison, says ? column : null));
        }
        return new Query(sql, select, parameters, Collections.unmodifiableMap(probes), database.dialect());
    }

    public Query analyze(ProcedureCall call) throws LookupException {
        List<Parameter> parameters = new ArrayList<>();
        for (Optional<ProcedureCall.Declared> declared : call.declared()) {
            ColumnInfo column = declared.map(ProcedureCall.Declared::column).orElse(null);
            parameters.add(parameter(call.sql(), parameters.size(), null, column));
        }
        return new Query(call.sql(), Optional.empty(), parameters, Map.of(), database.dialect());
    }

    private Parameter parameter(
            SqlTemplate sql, int position, @Nullable SqlComparison comparison, @Nullable ColumnInfo column)
            throws LookupException {
        Template template = sql.parameters().get(position);
        FieldType type = column != null
                ? database.dialect().reader(column).type()
                : sql.isRowCount(position) ? Scalar.LONG : Scalar.ANY;
        ExpectedType expected = type == Scalar.ANY
                        && database.dialect().has(Trait.INFERS_PARAMETER_TYPES)
                        && !template.equals(SqlTemplate.OUT)
                ? ExpectedType.ask(sql, position, database, cancellation).orElse(null)
                : null;
        return new Parameter(template, comparison, column, expected, type, sql.isInList(position), unit);
    }

    /** A query for an expression over the tables of one SELECT, which finds no rows. */
    public static BoundSql probe(Expression expression, PlainSelect scope, Select root) {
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
                        .map(scope -> probe(comparison.operand(), scope, root))
                        .toList();
    }

    /** Null where the database describes none of them. */
    private @Nullable ColumnInfo columnOf(List<BoundSql> candidates) throws LookupException {
        for (BoundSql probe : candidates) {
            Optional<ColumnInfo> column = probed.get(probe.text());
            if (column == null) {
                column = OpeningCache.attempt(
                        () -> database.describe(probe, cancellation).getFirst());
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
