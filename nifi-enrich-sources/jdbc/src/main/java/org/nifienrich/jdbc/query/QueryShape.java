package org.nifienrich.jdbc.query;

import com.google.common.collect.ContiguousSet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.apache.commons.lang3.Strings;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.template.SqlComparison.Operator;

/** What a query's syntax shows about how it may be batched. Whatever it does not recognise is not plain. */
public record QueryShape(Query query) {
    private static final Pattern CALL = Pattern.compile("([\\p{L}\\p{N}_$.]+)\\s*\\(");

    /** Any other function could be an aggregate. */
    private static final Set<String> ROW_BY_ROW = Set.of(("select distinct by and or not in when then else case"
                    + " abs cast ceil ceiling char coalesce concat concat_ws decimal extract floor ifnull isnull left"
                    + " length lower lpad ltrim nullif numeric nvl replace right round rpad rtrim substr substring"
                    + " to_char trim upper varchar")
            .split(" "));

    private static final Set<String> AGGREGATES = Set.of("count", "sum", "min", "max", "avg");

    /** These count or carry state across rows, so other keys' rows would change them. */
    private static final Pattern ACROSS_ROWS = Pattern.compile("(?i)\\b(?:ROWNUM|ROWID|OVER|DISTINCT\\s+FROM)\\b|:=");

    private static final Pattern SUBQUERY = Pattern.compile("(?i)\\(\\s*(?:SELECT|WITH)\\b");
    private static final Pattern CLAUSE =
            Pattern.compile("(?i)\\b(?:SELECT|VALUES|JOIN|WHERE|(?<!DISTINCT\\s)ON|HAVING|LIMIT)\\b|[()]");

    /** Whether every parameter is one of these comparisons with a column, in the conditions that AND joins. */
    public boolean comparesOnlyBy(Operator... operators) {
        return !query.parameters().isEmpty()
                && query.parameters().stream().allMatch(parameter -> parameter.isRequired(operators));
    }

    /** Whether it has a comment that MySQL runs, such as a LIMIT, which the parser and the outline do not see. */
    public boolean hidesSyntax() {
        return Strings.CS.containsAny(query.sql().text(), "/*!", "/*M!");
    }

    /**
     * Whether each row of the answer comes from its own rows of the tables alone, picked by equalities and ranges. Such
     * a query can take a table of keys into its FROM, and finds nothing for a null.
     */
    public boolean isPlain() {
        return comparesOnlyBy(Operator.EQUALS, Operator.RANGE)
                && !hidesSyntax()
                && query.select().orElse(null) instanceof PlainSelect select
                && query.parameters().stream()
                        .allMatch(parameter -> parameter.comparison() != null
                                && parameter.comparison().scopes().equals(List.of(select)))
                && hasOnlyPlainClauses(select)
                && hasOnlyPlainTables(select)
                && computesRowByRow()
                && (starsOf(select) == 0 || (selectsStar() && !ordersByPosition(select)));
    }

    /** Whether the select list is {@code *}, which would take in the columns of a key table. */
    public boolean selectsStar() {
        return query.select().orElse(null) instanceof PlainSelect select
                && select.getSelectItems().size() == 1
                && starsOf(select) == 1;
    }

    /** Whether it aggregates all of its rows into one. */
    public boolean isOneAggregate() {
        return query.select().orElse(null) instanceof PlainSelect select
                && select.getGroupBy() == null
                && select.getSelectItems().stream()
                        .anyMatch(item -> item.getExpression() instanceof Function call
                                && AGGREGATES.contains(call.getName().toLowerCase(Locale.ROOT)));
    }

    public boolean isOrdered() {
        return query.sql().offsetOf("ORDER\\s+BY") >= 0;
    }

    /** The columns, counted from 0, whose type may depend on a value that keeps its own type. */
    Set<Integer> varyingColumns(int width) {
        Set<Integer> all = ContiguousSet.closedOpen(0, width);
        Set<Integer> varying = new HashSet<>();
        String outline = query.sql().outline();
        int from = query.sql().offsetOf("FROM");
        for (int position = 0; position < query.parameters().size(); position++) {
            int offset = query.sql().offsetOf(position);
            if (query.parameters().get(position).type() != Scalar.ANY || !isSelected(outline.substring(0, offset))) {
                continue;
            }
            if (!(query.select().orElse(null) instanceof PlainSelect select)
                    || select.getWithItemsList() != null
                    || select.getSelectItems().size() != width
                    || (from >= 0 && offset > from)) {
                return all;
            }
            Pattern mark = Pattern.compile("\\?" + (position + 1) + "\\b");
            all.stream()
                    .filter(index ->
                            mark.matcher(select.getSelectItem(index).toString()).find())
                    .forEach(varying::add);
        }
        return varying;
    }

    /** Whether the text ends in a select list or among the tables, and not in a condition. */
    private static boolean isSelected(String outlineBefore) {
        Deque<Boolean> around = new ArrayDeque<>();
        boolean selected = true;
        for (Matcher token = CLAUSE.matcher(outlineBefore); token.find(); ) {
            switch (token.group().toUpperCase(Locale.ROOT)) {
                case "(" -> around.push(selected);
                case ")" -> selected = around.isEmpty() || around.pop();
                case "SELECT", "VALUES", "JOIN" -> selected = around.isEmpty() || around.getFirst();
                default -> selected = false;
            }
        }
        return selected;
    }

    /** A copy that has only the clauses known here must read the same. */
    private static boolean hasOnlyPlainClauses(PlainSelect select) {
        Select copy = new PlainSelect()
                .withDistinct(select.getDistinct())
                .withSelectItems(select.getSelectItems())
                .withFromItem(select.getFromItem())
                .withJoins(select.getJoins())
                .withWhere(select.getWhere())
                .withOrderByElements(select.getOrderByElements());
        return copy.toString().equals(select.toString())
                && (select.getDistinct() == null || select.getDistinct().getOnSelectItems() == null);
    }

    private static boolean hasOnlyPlainTables(PlainSelect select) {
        return select.getFromItem() instanceof Table
                && Objects.requireNonNullElse(select.getJoins(), List.<Join>of()).stream()
                        .allMatch(join -> join.getFromItem() instanceof Table
                                && !(join.isRight() || join.isFull() || join.isNatural())
                                && (join.getUsingColumns().isEmpty() || starsOf(select) == 0));
    }

    private boolean computesRowByRow() {
        String outline = query.sql().outline();
        int order = query.sql().offsetOf("ORDER\\s+BY");
        String computed =
                outline.substring(0, query.sql().offsetOf("FROM")) + (order < 0 ? "" : outline.substring(order));
        return !ACROSS_ROWS.matcher(outline).find()
                && !SUBQUERY.matcher(computed).find()
                && CALL.matcher(computed)
                        .results()
                        .allMatch(call -> ROW_BY_ROW.contains(call.group(1).toLowerCase(Locale.ROOT)));
    }

    private static long starsOf(PlainSelect select) {
        return select.getSelectItems().stream()
                .filter(item -> item.getExpression() instanceof AllColumns
                        && !(item.getExpression() instanceof AllTableColumns))
                .count();
    }

    private static boolean ordersByPosition(PlainSelect select) {
        return Stream.ofNullable(select.getOrderByElements())
                .flatMap(List::stream)
                .anyMatch(order -> order.getExpression() instanceof LongValue);
    }
}
