package org.nifienrich.table.jdbc;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.component.PropertyText;
import org.nifienrich.jdbc.PlainQuery;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.ChangeSource;
import org.nifienrich.table.TableBuilder;
import org.nifienrich.table.TableLoader;
import org.nifienrich.table.index.Collation;

/** Streams a query's rows into a table. Its Expression Language is evaluated for each load. */
record QueryLoader(PlainQuery query, PropertyText sql, Optional<ChangeColumns> followed) implements TableLoader {
    static @Nullable Object[] cellsOf(Row row) {
        @Nullable Object[] cells = new @Nullable Object[row.names().size()];
        Arrays.setAll(cells, row::value);
        return cells;
    }

    @Override
    public void load(TableBuilder table, Cancellation cancellation) throws LookupException {
        PlainQuery.Described described = query.describe(sql.now(), cancellation);
        query.read(described, cancellation, rowType -> {
            table.clear();
            for (ColumnInfo column : described.columns()) {
                Collation ofText = column.isPadded() ? Collation.IGNORING_PADDING : Collation.EXACT;
                FieldType type = Objects.requireNonNull(rowType.fields().get(column.label()));
                table.column(column.label(), type, column.isUuid() ? Collation.UUID : ofText);
            }
            Predicate<@Nullable Object[]> isDeleted =
                    followed.isPresent() ? followed.get().deletedIn(rowType) : cells -> false;
            return row -> {
                @Nullable Object[] cells = cellsOf(row);
                if (!isDeleted.test(cells)) {
                    table.add(cells);
                }
            };
        });
    }

    @Override
    public Optional<ChangeSource> changes() {
        return followed.map(columns -> new QueryChanges(query, sql, columns));
    }
}
