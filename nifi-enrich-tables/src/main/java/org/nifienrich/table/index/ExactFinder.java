package org.nifienrich.table.index;

import java.util.Iterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.table.flat.Flat;
import org.nifienrich.table.flat.Workspace;
import org.nifienrich.value.InvalidValueException;

/** Finds the rows of a key, which it keeps in the order of Order By. */
public final class ExactFinder implements Finder {
    private final Runs runs;

    ExactFinder(Iterator<Flat> parts) {
        runs = new Runs(parts);
    }

    static void write(KeyReader keys, RowOrder order, Workspace work) {
        Runs.Writer writer = new Runs.Writer(work);
        keys.forEachKey((position, row, hash) -> writer.add(hash, position));
        writer.keep(order.keys().isEmpty() ? null : order.ofPositionsIn(keys.rows()));
    }

    @Override
    public void find(long hash, @Nullable Object leading, @Nullable Object opposite, Visitor visitor)
            throws InvalidValueException {
        runs.visit(hash, 0, visitor);
    }

    /** Fills in the position of each hash's first candidate, or -1. */
    public void firstRowsOf(long[] hashes, int[] positions) {
        runs.firstOfEach(hashes, positions);
    }

    /** The positions of all candidates. */
    public int[] rowsOf(long hash) {
        return runs.allOf(hash);
    }

    /** The positions of the rows that may have the same key as another. */
    public IntStream rowsThatShareAHash() {
        return runs.sharing();
    }

    @Override
    public long touch(long[] hashes) {
        return runs.touch(hashes);
    }

    @Override
    public boolean hasOverlaps(boolean endsIncluded) {
        return runs.isShared();
    }
}
