package org.nifienrich.table.flat;

import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.UnaryOperator;
import org.nifienrich.table.row.PackedRow;
import org.nifienrich.table.row.PackedRows;

/**
 * Packed rows end to end, which have no objects of their own until they are asked for. A row from the heap points into
 * its chunk. One from a file is a copy, so that it outlives the file.
 */
public final class FlatRows extends AbstractList<PackedRow> implements RandomAccess {
    private static final int LARGEST_COPY_AHEAD = 1024;

    private final List<String> names;
    private final Flat bytes;

    /** Where each row starts, and then where the last one ends. */
    private final Flat starts;

    public static final class Writer {
        private final Workspace work;
        private final FlatWriter bytes;
        private final FlatWriter starts;

        public Writer(Workspace work) {
            this.work = work;
            bytes = work.writer();
            starts = work.writer();
            starts.add(0);
        }

        public void add(byte[] packed) {
            bytes.add(packed);
            starts.add(bytes.length());
        }

        /** Ends the rows, which become the next parts of the bundle. */
        public FlatRows keep(List<String> names) {
            return new FlatRows(names, work.keep(bytes.finish()), work.keep(starts.finish()));
        }

        /** Ends the rows and writes each anew. The old ones go meanwhile, so that the heap never holds both. */
        public Writer rewritten(UnaryOperator<byte[]> change) {
            FlatRows old = new FlatRows(List.of(), bytes.finish(), starts.finish());
            Writer fresh = new Writer(work);
            for (int position = 0; position < old.size(); position++) {
                fresh.add(change.apply(old.get(position).packed()));
                old.bytes.forget(old.starts.longAt(position), old.starts.longAt(position + 1L));
            }
            return fresh;
        }
    }

    private FlatRows(List<String> names, Flat bytes, Flat starts) {
        this.names = names;
        this.bytes = bytes;
        this.starts = starts;
    }

    public static FlatRows read(List<String> names, Iterator<Flat> parts) {
        return new FlatRows(names, parts.next(), parts.next());
    }

    @Override
    public PackedRow get(int position) {
        return rowAt(starts.longAt(position), starts.longAt(position + 1L));
    }

    @Override
    public int size() {
        return (int) starts.longCount() - 1;
    }

    public long checksum() {
        return bytes.checksum() << Integer.SIZE | starts.checksum();
    }

    public long bytes() {
        return bytes.length() + starts.length();
    }

    /**
     * Brings the rows at these positions into the CPU's cache, and gives where each starts and ends. Each wait for memory has a
     * short loop of its own, in which the waits overlap.
     */
    public long[] touch(int[] positions) {
        long[] bounds = new long[2 * positions.length];
        if (bytes.isEmpty()) {
            return bounds;
        }
        for (int index = 0; index < positions.length; index++) {
            int position = Math.max(0, positions[index]);
            bounds[2 * index] = starts.longAt(position);
            bounds[2 * index + 1] = starts.longAt(position + 1L);
        }
        bytes.touch(bounds);
        return bounds;
    }

    /** A position that is negative gives no row, and neither does a row that would be a large copy. */
    public PackedRows getAll(int[] positions) {
        long[] bounds = touch(positions);
        int[] places = new int[positions.length];
        int[] lengths = new int[positions.length];
        byte[] whole = bytes.whole();
        long longest = whole == null ? LARGEST_COPY_AHEAD : Integer.MAX_VALUE;
        int copied = 0;
        for (int index = 0; index < positions.length; index++) {
            long length = bounds[2 * index + 1] - bounds[2 * index];
            lengths[index] = positions[index] < 0 || length > longest ? 0 : (int) length;
            places[index] = whole == null ? copied : (int) bounds[2 * index];
            copied += lengths[index];
        }
        if (whole != null) {
            return new PackedRows(names, whole, places, lengths);
        }
        byte[] copy = new byte[copied + Long.BYTES];
        for (int index = 0; index < positions.length; index++) {
            bytes.copy(bounds[2 * index], lengths[index], copy, places[index]);
        }
        return new PackedRows(names, copy, places, lengths);
    }

    private PackedRow rowAt(long start, long end) {
        int length = (int) (end - start);
        byte[] array = length == 0 ? null : bytes.arrayOf(start);
        int place = bytes.placeInChunk(start);
        return array != null && length <= array.length - place
                ? new PackedRow(names, array, place, length)
                : new PackedRow(names, bytes.copy(start, length));
    }
}
