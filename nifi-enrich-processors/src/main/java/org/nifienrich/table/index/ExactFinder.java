package org.nifienrich.table.index;

import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.ImmutableLongArray;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a key, which it keeps in the order of Order By. */
final class ExactFinder implements Finder {
    private final Groups groups;
    /** Null when each row has one key of its own, so that a run's place is its row. That saves a read of memory. */
    private final int @Nullable [] rows;

    private final boolean overlaps;

    ExactFinder(KeyReader keys, RowOrder order) {
        ImmutableLongArray.Builder hashes =
                ImmutableLongArray.builder(keys.rows().size());
        ImmutableIntArray.Builder positions =
                ImmutableIntArray.builder(keys.rows().size());
        keys.forEachKey((position, row, hash) -> {
            hashes.add(hash);
            positions.add(position);
        });
        ImmutableIntArray rowOfEntry = positions.build();
        int[] arranged = new int[rowOfEntry.length()];
        groups = new Groups(hashes.build(), keys.hasEqualities(), arranged);
        Arrays.setAll(arranged, place -> rowOfEntry.get(arranged[place]));
        if (!order.keys().isEmpty()) {
            groups.sortRuns(arranged, order.ofPositionsIn(keys.rows()));
        }
        rows = IntStream.range(0, arranged.length).allMatch(place -> arranged[place] == place) ? null : arranged;
        overlaps = groups.count() < arranged.length;
    }

    @Override
    public void find(long hash, @Nullable Object leading, @Nullable Object opposite, Visitor visitor) {
        int group = groups.find(hash);
        if (group == Groups.NONE) {
            return;
        }
        int place = groups.start(group);
        int end = groups.start(group + 1);
        while (place < end && visitor.visit(rows == null ? place : rows[place], 0)) {
            place++;
        }
    }

    @Override
    public long touch(long[] hashes) {
        return groups.touch(hashes);
    }

    @Override
    public boolean isOrdered() {
        return true;
    }

    @Override
    public boolean hasOverlaps(boolean endsIncluded) {
        return overlaps;
    }
}
