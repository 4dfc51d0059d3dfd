package org.nifienrich.jdbc.query;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Fault;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.template.SqlNames;
import org.nifienrich.value.Names;

/** Adds to a database's rejection of a query what helps to correct it. */
public record Rejection(Database database, Query query, String written) {
    private static final int NAMES_SHOWN = 50;
    private static final int TABLES_SHOWN = 5;
    private static final Pattern EVENT_FIELD = Pattern.compile("(?i)(?<![\\w.])event\\.([\\p{L}\\p{N}_.]+)");
    private static final Pattern EVENT_TABLE = Pattern.compile("(?i)\\bevent\\b(?!\\.)|\\b(?:FROM|JOIN)\\s+event\\b");
    private static final Pattern ABOUT_A_COLUMN =
            Pattern.compile("(?i)\\bcolumn\\b|invalid identifier|object not found");

    public LookupException explain(LookupException rejection, Cancellation cancellation) throws LookupException {
        if (rejection.kind() != Kind.REJECTED || !(rejection.getCause() instanceof SQLException cause)) {
            return rejection;
        }
        String help = fieldOfEvent();
        if (help.isEmpty()) {
            help = tables(ABOUT_A_COLUMN.matcher(rejection.reason()).find(), cancellation);
        }
        return new LookupException(Kind.REJECTED, rejection.reason() + position(cause) + help, cause);
    }

    /** Match Criteria and LookupEnrich name a field so, but in a database's query that is a table which it must read. */
    private String fieldOfEvent() {
        String outline = query.sql().outline();
        Matcher field = EVENT_FIELD.matcher(outline);
        return field.find() && !EVENT_TABLE.matcher(outline).find()
                ? ". In Query, write a field of the record as @data.%s, not event.%<s".formatted(field.group(1))
                : "";
    }

    /** The server's position is the user's too, up to the first placeholder or comment. */
    private String position(SQLException cause) {
        Matcher position = Fault.POSITION.matcher(String.valueOf(cause.getMessage()));
        if (!position.find()) {
            return "";
        }
        int offset = Integer.parseInt(position.group(1)) - 1;
        int indent = written.length() - written.stripLeading().length();
        return written.regionMatches(indent, query.sql().fragments().getFirst(), 0, offset + 1)
                ? " Position: " + (indent + offset + 1)
                : "";
    }

    /** Lists the tables beside one that does not exist, and the columns of those that do. */
    private String tables(boolean withColumns, Cancellation cancellation) throws LookupException {
        StringBuilder listed = new StringBuilder();
        for (String table : query.tables().stream().limit(TABLES_SHOWN).toList()) {
            BoundSql all = new BoundSql().append("SELECT * FROM " + table + " WHERE 1 = 0");
            Optional<List<ColumnInfo>> columns = OpeningCache.attempt(() -> database.describe(all, cancellation));
            if (columns.isEmpty()) {
                listed.append(whyNotFound(table, cancellation));
            } else if (withColumns) {
                List<String> labels =
                        columns.get().stream().map(ColumnInfo::label).toList();
                listed.append(". The columns of %s are: %s".formatted(table, Names.nearest(labels, "", NAMES_SHOWN)));
            }
        }
        return listed.toString();
    }

    /** Empty where the catalog has the table, or cannot be read. */
    private String whyNotFound(String table, Cancellation cancellation) {
        try {
            database.call(cancellation, session -> TableName.resolve(session.connection(), SqlNames.parts(table)));
            return "";
        } catch (LookupException e) {
            return e.kind() == Kind.REJECTED && e.getCause() == null ? ". " + e.reason() : "";
        }
    }
}
