package org.nifienrich.table.jdbc;

import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.nifi.dbcp.DBCPService;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.jdbc.PlainQuery;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.TableBuilder;
import org.nifienrich.table.TableLoader;
import org.nifienrich.table.index.Collation;

/** Streams a query's rows into a table. */
record QueryLoader(DBCPService pool, PlainQuery query, Duration timeout) implements TableLoader {
    @Override
    public void load(TableBuilder table, Cancellation cancellation) throws LookupException {
        try {
            query.read(
                    pool,
                    timeout,
                    cancellation,
                    shape -> start(table, shape.type(), shape.paddedColumns(), shape.uuidColumns()));
        } catch (Refused e) {
            throw e.refusal;
        }
    }

    private static Consumer<Row> start(
            TableBuilder table, FieldType.Struct type, Set<String> padded, Set<String> uuids) {
        type.fields().forEach((name, columnType) -> {
            Collation ofText = padded.contains(name) ? Collation.IGNORING_PADDING : Collation.EXACT;
            table.column(name, columnType, uuids.contains(name) ? Collation.UUID : ofText);
        });
        @Nullable Object[] cells = new @Nullable Object[type.fields().size()];
        return row -> {
            for (int column = 0; column < cells.length; column++) {
                cells[column] = row.value(column);
            }
            try {
                table.add(cells);
            } catch (LookupException e) {
                throw new Refused(e);
            }
        };
    }

    /** Carries the table's refusal out of the query, which it ends. */
    private static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final LookupException refusal;

        Refused(LookupException refusal) {
            super(refusal);
            this.refusal = refusal;
        }
    }
}
