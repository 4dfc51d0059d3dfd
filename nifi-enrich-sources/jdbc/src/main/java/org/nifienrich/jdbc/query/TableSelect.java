package org.nifienrich.jdbc.query;

import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.MatchCriteria;
import org.nifienrich.template.SortKey;
import org.nifienrich.template.SqlNames;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.Names;

/** Writes the query that Table Name, Match Criteria and Order By stand for, with every name resolved and quoted. */
public final class TableSelect {
    private static final String WORD = "[\\p{L}\\p{N}_$]++";
    private static final Pattern QUALIFIED = Pattern.compile("((?:" + WORD + "\\.)++)(" + WORD + ")(?!\\s*\\()");
    private static final int NAMES_SHOWN = 50;

    private final TableName table;
    private final String quote;
    private final String from;
    private final List<String> columns;

    private TableSelect(Session session, String name) throws SQLException, LookupException {
        List<String> parts = SqlNames.parts(name);
        table = TableName.resolve(session.connection(), parts);
        quote = session.identifierQuote();
        from = " FROM "
                + table.parts(parts.size()).stream()
                        .map(part -> SqlNames.quote(part, quote))
                        .collect(Collectors.joining("."))
                + " " + MatchCriteria.TABLE_ALIAS;
        columns = session.describe(new BoundSql().append("SELECT *" + from + " WHERE 1 = 0")).stream()
                .map(ColumnInfo::label)
                .toList();
    }

    public static SqlTemplate write(
            Database database, String name, SqlTemplate criteria, List<SortKey> order, Cancellation cancellation)
            throws LookupException {
        TableSelect query = database.remember(
                "table " + name, () -> database.call(cancellation, session -> new TableSelect(session, name)));
        return query.resolved(criteria)
                .between(
                        "SELECT " + MatchCriteria.TABLE_ALIAS + ".*" + query.from + " WHERE (",
                        ")" + query.orderBy(order));
    }

    private SqlTemplate resolved(SqlTemplate criteria) throws LookupException {
        String text = criteria.text();
        // In a subquery over the same table, its name means that other copy.
        boolean selectsFromItself = Pattern.compile(
                        "(?i)\\b(?:FROM|JOIN)\\s+\\S*" + Pattern.quote(table.name()) + "\\b")
                .matcher(text)
                .find();
        SqlTemplate resolved = criteria;
        for (MatchResult name :
                QUALIFIED.matcher(criteria.outline()).results().toList().reversed()) {
            String qualifier =
                    SqlNames.parts(text.substring(name.start(1), name.end(1))).getLast();
            if (qualifier.equals(MatchCriteria.TABLE_ALIAS)
                    || (qualifier.equalsIgnoreCase(table.name()) && !selectsFromItself)) {
                String column = SqlNames.unquote(text.substring(name.start(2), name.end(2)));
                resolved = resolved.replace(name.start(), name.end(), column(column, "Match Criteria"));
            }
        }
        return resolved;
    }

    /** MySQL and SQL Server have no NULLS FIRST. */
    private String orderBy(List<SortKey> order) throws LookupException {
        StringJoiner clause = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
        for (SortKey key : order) {
            String column = column(key.column(), "Order By");
            if (key.nulls() != SortKey.Nulls.DEFAULT) {
                clause.add("CASE WHEN " + column + (key.nulls() == SortKey.Nulls.FIRST ? " IS" : " IS NOT")
                        + " NULL THEN 0 ELSE 1 END");
            }
            clause.add(column + (key.descending() ? " DESC" : ""));
        }
        return clause.toString();
    }

    private String column(String written, String property) throws LookupException {
        int index = Names.indexOf(columns, written);
        if (index < 0) {
            throw LookupException.rejected("%s names the column '%s', which %s does not have. Its columns are: %s"
                    .formatted(property, written, table.name(), Names.nearest(columns, written, NAMES_SHOWN)));
        }
        return MatchCriteria.TABLE_ALIAS + "." + SqlNames.quote(columns.get(index), quote);
    }
}
