package org.nifienrich.table.query;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;
import org.nifienrich.value.Values;

/**
 * Takes a block of records through a Query's joins, table by table. It follows a record only while that has one row, and leaves
 * any other to {@link QueryLookup}.
 */
final class BlockJoin {
    /** Once a block's decoded values take this much heap, its other records are left too. */
    private static final long MAX_BYTES = 1 << 20;

    private final JoinQuery query;
    private final JoinedColumns columns;
    private final KeyBlock records;
    private final RowBlock[] tables;
    private final RowBlock.Cursor[] cursors;
    private final @Nullable Row[] rows;
    private final boolean[] followed;
    private final long[] missedJoins;
    private int joined;
    private long bytes;

    BlockJoin(JoinQuery query, JoinedColumns columns, KeyBlock records) {
        this.query = query;
        this.columns = columns;
        this.records = records;
        tables = new RowBlock[query.joins().size()];
        cursors = new RowBlock.Cursor[tables.length];
        rows = new @Nullable Row[tables.length];
        followed = new boolean[records.size()];
        Arrays.fill(followed, true);
        missedJoins = new long[records.size()];
    }

    /** Null where a table gives no answers ahead. The others have then still been told what to expect. */
    @Nullable
    RowBlock run(List<LocalLookup> lookups) {
        for (int join = 0; join < tables.length; join++) {
            List<Integer> borrows = query.joins().get(join).borrows();
            if (borrows.isEmpty() || joined == join) {
                RowBlock table = lookups.get(join).expect(borrows.isEmpty() ? records : extendedBy(borrows));
                if (table != null && joined == join) {
                    add(table);
                }
            }
        }
        if (joined < tables.length) {
            return null;
        }
        @Nullable Object[][] computed = new @Nullable Object[followed.length][];
        for (int index = 0; index < followed.length && columns.evaluates(); index++) {
            followed[index] = followed[index] && bytes < MAX_BYTES && evaluate(index, computed);
        }
        return new RowBlock(
                columns.names(),
                columns.columnsOf(tables, computed),
                followed,
                new boolean[followed.length],
                missedJoins);
    }

    private void add(RowBlock table) {
        boolean optional = query.joins().get(joined).optional();
        for (int index = 0; index < followed.length; index++) {
            boolean missed = table.missed()[index];
            followed[index] &= table.found()[index] || (optional && missed);
            missedJoins[index] |= missed ? 1L << joined : 0;
        }
        cursors[joined] = table.cursorAt(0);
        tables[joined++] = table;
    }

    /** The records' values, and after them those that the next join takes from earlier tables. */
    private KeyBlock extendedBy(List<Integer> borrows) {
        KeyBlock extended = records.copy(0, records.size(), query.borrowed().size());
        for (int index = 0; index < followed.length; index++) {
            extended.setAsks(index, followed[index] && bytes < MAX_BYTES);
            for (int borrow = 0; borrow < borrows.size() && extended.asks(index); borrow++) {
                Object value = columns.borrowed(borrows.get(borrow)).valueIn(rowsOf(index));
                extended.set(index, query.inputs().size() + borrows.get(borrow), value);
                bytes += Values.weight(value);
            }
        }
        return extended;
    }

    private boolean evaluate(int index, @Nullable Object[][] computed) {
        try {
            List<@Nullable Object> values = records.valuesOf(index);
            if (!columns.passes(rowsOf(index), values)) {
                return false;
            }
            computed[index] = columns.compute(rows, values);
        } catch (InvalidValueException e) {
            // The record's own search meets this again, and reports it.
            return false;
        }
        for (Object value : computed[index]) {
            bytes += value == null || value instanceof Number ? 0 : Values.weight(value);
        }
        return true;
    }

    private @Nullable Row[] rowsOf(int index) {
        for (int join = 0; join < joined; join++) {
            rows[join] = tables[join].found()[index] ? cursors[join].moveTo(index) : null;
        }
        return rows;
    }
}
