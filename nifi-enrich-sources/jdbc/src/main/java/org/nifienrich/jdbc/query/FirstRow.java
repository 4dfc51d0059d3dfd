package org.nifienrich.jdbc.query;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import org.nifienrich.template.SqlTemplate;

/**
 * Rewrites a query to give only its first row. A driver's limit of rows would not do: the server plans without it, and
 * in a batch it holds for all keys together.
 */
public final class FirstRow {
    private static final String LIMIT = "(?:LIMIT|FETCH)";
    private static final Pattern ROW_COUNT = Pattern.compile(
            "(?i)(?:LIMIT\\s+(?:[\\d?]+\\s*,\\s*)?|FETCH\\s+(?:FIRST|NEXT)\\s+)([1-9]\\d*)(?=\\s*$|\\s+OFFSET\\b|\\s+ROWS?\\s+ONLY\\b)");

    /** Clauses after which a LIMIT cannot simply be added. */
    private static final String ENDINGS = "(?:OFFSET|FOR|LOCK|PROCEDURE)";

    private FirstRow() {}

    /** Empty where the syntax of the query or of the database is not known well enough. */
    public static Optional<Query> of(Query query) {
        QueryShape shape = new QueryShape(query);
        boolean understood = query.dialect().batchSyntax().takesAnyQuery()
                ? query.select()
                                .filter(select -> !(select instanceof ParenthesedSelect))
                                .isPresent()
                        && !shape.hidesSyntax()
                : shape.isPlain();
        return (understood ? limited(query) : Optional.<SqlTemplate>empty()).map(query::rewritten);
    }

    private static Optional<SqlTemplate> limited(Query query) {
        SqlTemplate sql = query.sql();
        int limit = sql.offsetOf(LIMIT);
        if (limit < 0) {
            return sql.offsetOf(ENDINGS) < 0 ? query.dialect().limitToOneRow(sql) : Optional.empty();
        }
        Matcher count =
                ROW_COUNT.matcher(sql.outline()).region(limit, sql.outline().length());
        return count.lookingAt() && !count.group(1).equals("1")
                ? Optional.of(sql.replace(count.start(1), count.end(1), "1"))
                : Optional.empty();
    }
}
