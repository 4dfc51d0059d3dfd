package org.nifienrich.table.row;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.RowBlock;
import org.nifienrich.value.Spellings;

/**
 * Some packed rows in one array. One that is not there has no bytes, and so only nulls.
 *
 * @param starts where each row starts in the array
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record PackedRows(List<String> names, byte[] bytes, int[] starts, int[] lengths) {
    public boolean has(int index) {
        return lengths[index] > 0;
    }

    public PackedRow get(int index) {
        return new PackedRow(names, bytes, starts[index], lengths[index]);
    }

    /** As {@link PackedRow#holds} does. */
    public boolean holds(int index, int column, Object value) {
        long bounds = Packing.boundsOf(bytes, starts[index], lengths[index], column);
        return Cells.is(bytes, Packing.start(bounds), Packing.end(bounds), value);
    }

    /** Whether the cell is the text that is spelled at this place. */
    public boolean holds(int index, int column, Spellings keys, int place) {
        long bounds = Packing.boundsOf(bytes, starts[index], lengths[index], column);
        return Cells.isText(
                bytes,
                Packing.start(bounds),
                Packing.end(bounds),
                keys.bytes(place),
                keys.start(place),
                keys.end(place));
    }

    public RowBlock.Column[] columns() {
        RowBlock.Column[] columns = new RowBlock.Column[names.size()];
        Arrays.setAll(columns, position -> new Column(this, position));
        return columns;
    }

    private RowBlock.Texts textsOf(int position) {
        int[] texts = new int[2 * starts.length];
        for (int index = 0; index < starts.length; index++) {
            long bounds = Packing.boundsOf(bytes, starts[index], lengths[index], position);
            texts[2 * index] = Cells.startOfText(bytes, Packing.start(bounds), Packing.end(bounds));
            texts[2 * index + 1] = Packing.end(bounds);
        }
        return new RowBlock.Texts(bytes, texts);
    }

    private static final class Column implements RowBlock.Column {
        private final PackedRows rows;
        private final int position;
        private RowBlock.@Nullable Texts texts;

        Column(PackedRows rows, int position) {
            this.rows = rows;
            this.position = position;
        }

        @Override
        public @Nullable Object value(int index) {
            return Packing.cell(rows.bytes, rows.starts[index], rows.lengths[index], position);
        }

        @Override
        public RowBlock.Texts texts() {
            if (texts == null) {
                texts = rows.textsOf(position);
            }
            return texts;
        }
    }
}
