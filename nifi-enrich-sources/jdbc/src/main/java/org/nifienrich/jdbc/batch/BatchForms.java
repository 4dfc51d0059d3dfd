package org.nifienrich.jdbc.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect.BatchSyntax;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.query.QueryShape;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.SqlComparison.Operator;

/** The ways in which each database can batch a query, and what judges them. The most promising comes first. */
public record BatchForms(List<BatchForm> forms, Optional<PlanJudge<?>> judge) {
    public static final BatchForms NONE = new BatchForms(List.of(), Optional.empty());

    /** The names that the forms add to a query. */
    private static final Pattern OWN_NAME =
            Pattern.compile("(?i)\\benrich_(?:keys|key_\\d+|ordinal|order_\\d+|rows|query|arrays|json|matches)\\b");

    /**
     * Finds the forms for a query.
     *
     * @param firstRow the same query limited to its first row, where it is to be asked for in that way
     */
    public static BatchForms of(
            Query written,
            Optional<Query> firstRow,
            List<ColumnInfo> columns,
            Database database,
            Cancellation cancellation)
            throws LookupException {
        Query query = firstRow.orElse(written);
        BatchSyntax syntax = query.dialect().batchSyntax();
        if (OWN_NAME.matcher(query.sql().text() + " " + columns).find()) {
            return syntax == BatchSyntax.ARRAYS || syntax == BatchSyntax.STATEMENTS
                    ? only(CopiesForm.statements(query))
                    : NONE;
        }
        // MariaDB turns a computed BIT of 0 into 1 as it passes through a UNION.
        if (columns.stream().anyMatch(column -> column.typeName().equals(ColumnInfo.COMPUTED_BIT))) {
            return NONE;
        }
        QueryShape shape = new QueryShape(written);
        if (!syntax.takesAnyQuery() && !shape.isPlain()) {
            return NONE;
        }
        // A table of keys cannot limit each key's rows. A copy can, and its one row needs no order.
        return switch (syntax) {
            case ARRAYS ->
                new BatchForms(
                        onPostgres(query, shape.isPlain() && firstRow.isEmpty()), Optional.of(new PostgresPlanJudge()));
            case STATEMENTS -> only(CopiesForm.statements(query));
            case JSON_TABLE ->
                new BatchForms(
                        onMySql(written, firstRow, database, cancellation),
                        Optional.of(new MySqlPlanJudge(written, firstRow.isPresent())));
            case VALUES, SELECTS -> only(firstRow.isPresent() ? CopiesForm.wrapped(query) : new BoundKeyTable(query));
            case COPIES -> shape.isOrdered() && firstRow.isEmpty() ? NONE : only(CopiesForm.wrapped(query));
        };
    }

    private static BatchForms only(BatchForm form) {
        return new BatchForms(List.of(form), Optional.empty());
    }

    private static List<BatchForm> onPostgres(Query query, boolean plain) {
        List<BatchForm> forms = new ArrayList<>(List.of(LateralForm.of(query, plain)));
        if (plain) {
            forms.add(new ArrayKeyTable(query));
        } else {
            LateralForm.afterOneScan(query).ifPresent(forms::add);
        }
        forms.add(CopiesForm.statements(query));
        return forms;
    }

    /** A join uses an index for equalities only, so ranges go as copies. With no index, one scan beats a limit. */
    private static List<BatchForm> onMySql(
            Query written, Optional<Query> firstRow, Database database, Cancellation cancellation)
            throws LookupException {
        List<BatchForm> forms = new ArrayList<>();
        QueryShape shape = new QueryShape(written);
        if (shape.isPlain() && shape.comparesOnlyBy(Operator.EQUALS)) {
            forms.addAll(JsonKeyTable.formsFor(written, database, cancellation));
        }
        new MySqlCopies(firstRow.orElse(written)).form().ifPresent(forms::add);
        return forms;
    }
}
