package org.nifienrich.jdbc;

import org.nifienrich.source.Answer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.jdbc.BatchForm.Layout;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * Writes the copies of a query for a UNION ALL on MySQL and MariaDB. The server drops the ORDER BY of a branch that has
 * no LIMIT, and a derived table with long text gives its rows back in another order, so each branch sorts for itself.
 */
final class MySqlCopies {
    private static final String LIMIT = " LIMIT " + (Answer.MAX_ROWS + 1);
    private static final Pattern ORDER_BY = Pattern.compile("(?i)\\bORDER\\s+BY\\b");
    private static final Pattern UNTAGGABLE = Pattern.compile("(?i)\\bROLLUP\\b|\\bDISTINCT\\s+FROM\\b");

    /** A last ORDER BY that names only columns of the result, by name or position. */
    private static final Pattern ORDER_BY_RESULT = Pattern.compile(
            "(?i)\\b(ORDER\\s+BY(?:[\\s,]++[\\p{L}\\p{N}_$]++)+?)(?:\\s++LIMIT\\b[^()]*+)?[\\s)]*$");

    private MySqlCopies() {}

    static List<BatchForm> formsFor(Query query) {
        SqlTemplate sql = query.sql();
        // A user variable would carry its value from one key's copy to the next.
        if (sql.outline().contains(":=")) {
            return List.of();
        }
        boolean ordered = ORDER_BY.matcher(sql.outline()).find();
        int from = sql.offsetOf("FROM");
        if (query.select().orElse(null) instanceof PlainSelect && from >= 0 && !UNTAGGABLE.matcher(sql.outline()).find()) {
            // Last in the select list, the ordinal disturbs neither DISTINCT nor ORDER BY 2.
            String end = ordered && sql.offsetOf("(?:LIMIT|FETCH)") < 0 ? LIMIT + ")" : ")";
            return List.of(CopiesForm.union(Layout.ORDINAL_LAST, query, ordinal -> sql.replace(from, from, tag(ordinal)).between("(", end)));
        }
        if (!ordered) {
            return List.of(CopiesForm.wrapped(query));
        }
        Matcher order = ORDER_BY_RESULT.matcher(sql.outline());
        if (!order.find() || !isOutermost(sql, order.start())) {
            return List.of();
        }
        String end = ") enrich_rows " + sql.text(position -> "?").substring(order.start(1), order.end(1)) + LIMIT + ")";
        return List.of(CopiesForm.union(
                Layout.ORDINAL_LAST, query, ordinal -> sql.between("(SELECT enrich_rows.*" + tag(ordinal) + "FROM (", end)));
    }

    private static String tag(int ordinal) {
        return ", " + ordinal + " AS enrich_ordinal ";
    }

    /** Outside all parentheses, or inside only those around the whole query. */
    private static boolean isOutermost(SqlTemplate sql, int orderBy) {
        return sql.offsetOf("ORDER\\s+BY") == orderBy
                || (sql.outline().lastIndexOf('(', orderBy) == 0 && sql.outline().lastIndexOf(')', orderBy) < 0);
    }
}
