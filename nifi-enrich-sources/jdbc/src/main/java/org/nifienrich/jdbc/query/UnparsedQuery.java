package org.nifienrich.jdbc.query;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.template.SqlTemplate;

/** For a query whose syntax the parser lacks, finds by their text the simple comparisons of its outermost WHERE. */
final class UnparsedQuery {
    /** A column, or a function of columns and constants. */
    private static final String COLUMN = "(?<column>[\\p{L}_][\\p{L}\\p{N}_$.]*+(?:\\([^()?]*+\\))?)";

    private static final String OPERATOR = "\\s*(?:=|<>|!=|<=?|>=?)\\s*";
    private static final String START = "(?i)(?:\\b(?:WHERE|AND|OR|NOT)\\s+|\\(\\s*)";
    private static final String END = "(?i:\\s*(?:$|[),])|\\s+(?!COLLATE|AT\\b)\\p{L})";

    private static final Pattern COLUMN_BEFORE = Pattern.compile(START + COLUMN + "(?:" + OPERATOR
            + "|\\s+(?:NOT\\s+)?(?:BETWEEN\\s+(?:\\S+\\s+AND\\s+)?|IN\\s*\\((?:[^()]*,)?\\s*))$");
    private static final Pattern COLUMN_AFTER = Pattern.compile(OPERATOR + COLUMN + END);
    private static final Pattern AT_START = Pattern.compile(START + "$");
    private static final Pattern AT_END = Pattern.compile(END);
    private static final Pattern SUBQUERY = Pattern.compile("(?i)\\bSELECT\\b");

    private UnparsedQuery() {}

    /** A query for the column that the parameter is compared with, which finds no rows; or none. */
    static List<BoundSql> probes(SqlTemplate sql, int position) {
        String outline = sql.outline();
        int offset = sql.offsetOf(position);
        int select = sql.offsetOf("SELECT");
        int from = sql.offsetOf("FROM");
        int where = sql.offsetOf("WHERE");
        if (select < 0
                || from < select
                || where < from
                || offset < where
                || sql.offsetOf("(?:UNION|EXCEPT|INTERSECT|MINUS)") >= 0
                || SUBQUERY.matcher(outline).region(where, offset).find()) {
            return List.of();
        }
        Matcher before = COLUMN_BEFORE.matcher(outline).region(where, offset);
        Matcher after = COLUMN_AFTER.matcher(outline).region(offset + 1, outline.length());
        Matcher column;
        if (before.find() && AT_END.matcher(outline.substring(offset + 1)).lookingAt()) {
            column = before;
        } else if (after.lookingAt()
                && AT_START.matcher(outline.substring(0, offset)).find()) {
            column = after;
        } else {
            return List.of();
        }
        return List.of(new BoundSql()
                .append(withNulls(sql, 0, select))
                .append("SELECT " + withNulls(sql, column.start("column"), column.end("column")) + " ")
                .append(withNulls(sql, from, where))
                .append("WHERE 1 = 0"));
    }

    /** The text of a stretch of the outline. */
    private static String withNulls(SqlTemplate sql, int start, int end) {
        StringBuilder text = new StringBuilder(sql.text().substring(start, end));
        for (int position = sql.parameters().size() - 1; position >= 0; position--) {
            int offset = sql.offsetOf(position);
            if (start <= offset && offset < end) {
                text.replace(offset - start, offset - start + 1, " NULL ");
            }
        }
        return text.toString();
    }
}
