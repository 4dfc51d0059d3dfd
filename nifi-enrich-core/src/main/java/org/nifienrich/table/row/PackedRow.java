package org.nifienrich.table.row;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.Utf8Row;

/** A row that unpacks a cell when it is asked for. It may have fewer cells than names; the rest are null. */
public final class PackedRow implements Utf8Row {
    private final List<String> names;
    private final byte[] bytes;
    private final int from;
    private final int length;

    public PackedRow(List<String> names, byte[] cells) {
        this(names, cells, 0, cells.length);
    }

    /** A row that is a part of the array. */
    public PackedRow(List<String> names, byte[] bytes, int from, int length) {
        this.names = names;
        this.bytes = bytes;
        this.from = from;
        this.length = length;
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public @Nullable Object value(int index) {
        return Packing.cell(bytes, from, length, index);
    }

    @Override
    public boolean copyText(int index, Sink sink) {
        long bounds = Packing.boundsOf(bytes, from, length, index);
        int start = Cells.startOfText(bytes, Packing.start(bounds), Packing.end(bounds));
        if (start >= 0) {
            sink.text(bytes, start, Packing.end(bounds));
        }
        return start >= 0;
    }

    /** True only if the cell is this whole number or this text. It unpacks nothing, so it knows only ASCII. */
    public boolean holds(int index, Object value) {
        long bounds = Packing.boundsOf(bytes, from, length, index);
        return Cells.is(bytes, Packing.start(bounds), Packing.end(bounds), value);
    }

    /** Reads both ends of the row, to bring it into the CPU's cache. The result means nothing. */
    public int touch() {
        return length == 0 ? 0 : bytes[from + length - 1];
    }

    /** Its bytes, which the caller must not change. */
    public byte[] packed() {
        return length == bytes.length ? bytes : Arrays.copyOfRange(bytes, from, from + length);
    }

    /** Nothing for a row that is a part of its array, whose owner counts that. */
    public long heapBytes() {
        return length == bytes.length ? Packing.heapBytes(bytes) : 0;
    }
}
