package org.nifienrich.table.jdbc;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.component.PropertyText;
import org.nifienrich.jdbc.PlainQuery;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.dialect.ValueBinding;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.ChangeSource;
import org.nifienrich.template.SqlNames;

/** Asks for a query's changed rows by putting it in a derived table, into which the database pushes the condition. */
record QueryChanges(PlainQuery query, PropertyText sql, ChangeColumns columns) implements ChangeSource {
    @Override
    public Settings settings() {
        return columns.settings();
    }

    @Override
    public @Nullable Object latest(Cancellation cancellation) throws LookupException {
        PlainQuery.Described table = query.describe(sql.now(), cancellation);
        ColumnInfo column = changeColumnOf(table);
        String name = quoted(table, column, cancellation);
        List<@Nullable Object> greatest = new ArrayList<>();
        BoundSql statement = new BoundSql().append("SELECT MAX(" + name + ") AS " + name + from(table));
        query.read(table.with(statement, List.of(column)), cancellation, rowType -> row -> greatest.add(row.value(0)));
        return greatest.getLast();
    }

    @Override
    public void readAfter(@Nullable Object mark, Sink sink, Cancellation cancellation) throws LookupException {
        PlainQuery.Described table = query.describe(sql.now(), cancellation);
        ColumnInfo column = changeColumnOf(table);
        BoundSql statement =
                new BoundSql().append("SELECT *" + from(table) + " WHERE " + quoted(table, column, cancellation));
        // The columns are compared first, since the mark may no longer suit its own.
        sink.start(query.typeOf(table));
        if (mark == null) {
            statement.append(" IS NOT NULL");
        } else {
            Dialect dialect = table.database().dialect();
            FieldType type = dialect.reader(column).type();
            Object value = mark instanceof Integer whole ? Long.valueOf(whole) : mark;
            statement.append(" > ").bind(new ValueBinding(column, type, dialect.castOf(column, type, value)), value);
        }
        Predicate<@Nullable Object[]> isDeleted = columns.deletedIn(query.typeOf(table));
        query.read(table.with(statement, table.columns()), cancellation, rowType -> {
            sink.start(rowType);
            return row -> {
                @Nullable Object[] cells = QueryLoader.cellsOf(row);
                sink.add(cells, isDeleted.test(cells));
            };
        });
    }

    @Override
    public String origin(Cancellation cancellation) throws LookupException {
        return Hashing.sha256()
                .hashUnencodedChars(query.connect(cancellation).origin(cancellation))
                .toString();
    }

    private ColumnInfo changeColumnOf(PlainQuery.Described table) throws LookupException {
        return table.columns().get(columns.changeColumnIn(query.typeOf(table)));
    }

    private static String from(PlainQuery.Described table) {
        return " FROM (" + table.statement().text() + "\n) enrich_changes";
    }

    private static String quoted(PlainQuery.Described table, ColumnInfo column, Cancellation cancellation)
            throws LookupException {
        return SqlNames.quote(column.label(), table.database().call(cancellation, Session::identifierQuote));
    }
}
