package org.nifienrich.table.row;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;

/** A row that unpacks a cell when it is asked for. It may have fewer cells than names; the rest are null. */
public final class PackedRow implements Row {
    private final List<String> names;
    private final byte[] cells;

    public PackedRow(List<String> names, byte[] cells) {
        this.names = names;
        this.cells = cells;
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public @Nullable Object value(int index) {
        return Packing.cell(cells, index);
    }

    /** Reads both ends of the row, for the processor's cache. The result means nothing. */
    public int touch() {
        return cells.length == 0 ? 0 : cells[cells.length - 1];
    }

    public long heapBytes() {
        return Packing.heapBytes(cells);
    }
}
