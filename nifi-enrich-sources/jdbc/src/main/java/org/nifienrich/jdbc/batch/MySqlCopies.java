package org.nifienrich.jdbc.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.nifienrich.jdbc.batch.BatchForm.ResultLayout;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.query.QueryShape;
import org.nifienrich.source.Answer;
import org.nifienrich.template.SqlTemplate;

/**
 * Writes the copies of a query for a UNION ALL on MySQL and MariaDB. The server drops the ORDER BY of a branch that has
 * no LIMIT, and a derived table with long text gives its rows back in another order, so each branch sorts for itself.
 */
final class MySqlCopies {
    private static final String LIMIT = " LIMIT " + (Answer.MAX_ROWS + 1);
    private static final Pattern ORDER_BY = Pattern.compile("(?i)\\bORDER\\s+BY\\b");
    private static final Pattern FIXED_SELECT_LIST = Pattern.compile("(?i)\\bROLLUP\\b|\\bDISTINCT\\s+FROM\\b");

    private static final Pattern ONE_WITH = Pattern.compile("(?i)WITH\\s+([\\w$]+)\\s+AS\\s*(?=\\()");

    private final Query query;
    private final SqlTemplate sql;
    /** Where more columns can end the select list, or -1. There they disturb neither DISTINCT nor ORDER BY 2. */
    private final int from;

    MySqlCopies(Query written) {
        query = withoutWith(written);
        sql = query.sql();
        boolean extensible = query.select().orElse(null) instanceof PlainSelect
                && !FIXED_SELECT_LIST.matcher(sql.outline()).find();
        from = extensible ? sql.offsetOf("FROM") : -1;
    }

    /**
     * The query with its one WITH query written where it is used, if that is all it takes. MariaDB takes no WITH in a
     * branch, and wrapping each copy costs a temporary table, which doubles the server's work.
     */
    private static Query withoutWith(Query query) {
        SqlTemplate sql = query.sql();
        Matcher with = ONE_WITH.matcher(sql.outline());
        int select = sql.offsetOf("SELECT");
        if (!with.lookingAt()
                || select < 0
                || !(query.select().orElse(null) instanceof PlainSelect plain)
                || plain.getWithItemsList().size() != 1) {
            return query;
        }
        String text = sql.text();
        String name = text.substring(with.start(1), with.end(1));
        List<MatchResult> uses = sql.usesOf(name, select);
        if (!(plain.getFromItem() instanceof Table table
                        && table.getFullyQualifiedName().equals(name))
                || uses.size() != 1
                || sql.outline().substring(select, uses.getFirst().start()).contains("?")) {
            return query;
        }
        MatchResult use = uses.getFirst();
        SqlTemplate inlined = sql.replace(select, use.end(), table.getAlias() == null ? " " + name : "")
                .replace(0, with.end(), text.substring(select, use.start()));
        return query.rewritten(inlined);
    }

    Optional<BatchForm> form() {
        // A user variable would carry its value from one key's copy to the next.
        if (sql.outline().contains(":=")) {
            return Optional.empty();
        }
        Select select = query.select().orElse(null);
        if (select == null || new QueryShape(query).hidesSyntax()) {
            return ORDER_BY.matcher(sql.text()).find() ? Optional.empty() : Optional.of(CopiesForm.wrapped(query));
        }
        // MariaDB takes no WITH in a branch.
        if (from >= 0 && select.getWithItemsList() == null) {
            String end = select.getOrderByElements() != null && sql.offsetOf("(?:LIMIT|FETCH)") < 0 ? LIMIT + ")" : ")";
            return Optional.of(CopiesForm.union(
                    ResultLayout.ORDINAL_LAST,
                    query,
                    ordinal -> sql.replace(from, from, tag(ordinal)).between("(", end)));
        }
        while (select.getOrderByElements() == null && select instanceof ParenthesedSelect outer) {
            select = outer.getSelect();
        }
        return select.getOrderByElements() == null || isLimitedToOneRow(select)
                ? Optional.of(CopiesForm.wrapped(query))
                : sortedAgain(select);
    }

    private static boolean isLimitedToOneRow(Select select) {
        return select instanceof PlainSelect
                && select.getLimit() != null
                && select.getLimit().getRowCount() instanceof LongValue rows
                && rows.getValue() == 1;
    }

    /** The query as a derived table, which also gives out what it is ordered by. */
    private Optional<BatchForm> sortedAgain(Select select) {
        List<String> added = new ArrayList<>();
        StringJoiner order = new StringJoiner(", ", ") enrich_rows ORDER BY ", LIMIT + ")");
        for (OrderByElement element : select.getOrderByElements()) {
            Expression expression = element.getExpression();
            String name = expression.toString();
            if (!namesResultColumn(expression, select)) {
                if (from < 0
                        || name.contains("?")
                        || (select instanceof PlainSelect plain && plain.getDistinct() != null)) {
                    return Optional.empty();
                }
                added.add(", " + name + " AS enrich_order_" + added.size() + " ");
                name = "enrich_order_" + (added.size() - 1);
            }
            order.add(name + (element.isAsc() ? "" : " DESC"));
        }
        SqlTemplate inner = added.isEmpty() ? sql : sql.replace(from, from, String.join("", added));
        return Optional.of(CopiesForm.union(
                new ResultLayout(false, added.size() + 1),
                query,
                ordinal -> inner.between("(SELECT enrich_rows.*" + tag(ordinal) + "FROM (", order.toString())));
    }

    private static boolean namesResultColumn(Expression expression, Select select) {
        if (!(expression instanceof Column column && column.getTableName() == null)) {
            return expression instanceof LongValue;
        }
        return !(select instanceof PlainSelect plain)
                || plain.getSelectItems().stream()
                        .map(item -> item.getAlias() == null && item.getExpression() instanceof Column selected
                                ? selected.getUnquotedColumnName()
                                : item.getUnquotedAliasName())
                        .anyMatch(column.getUnquotedColumnName()::equalsIgnoreCase);
    }

    private static String tag(int ordinal) {
        return ", " + ordinal + " AS enrich_ordinal ";
    }
}
