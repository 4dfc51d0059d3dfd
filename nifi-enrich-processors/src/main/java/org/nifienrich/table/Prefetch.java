package org.nifienrich.table;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.table.index.Finder;
import org.nifienrich.table.row.PackedRow;
import org.nifienrich.value.InvalidValueException;

/**
 * Brings what the next lookups will read into the CPU's cache. A lookup in a large table waits for memory three
 * times in a row; in short loops over many keys, those waits overlap. No answer depends on it.
 */
final class Prefetch implements Finder.Visitor {
    static final int KEYS = 32;

    private final Finder finder;
    private final List<? extends Row> rows;
    private final Probe[] probes = new Probe[KEYS];
    private final boolean[] complete = new boolean[KEYS];
    private final long[] hashes = new long[KEYS];
    private final int[] candidates = new int[KEYS];
    private List<List<@Nullable Object>> expected = List.of();
    private int found;
    private int next;

    @SuppressWarnings({"UnusedVariable", "FieldCanBeLocal"}) // Without it, the compiler would drop the reads.
    private long sum;

    Prefetch(SearchPlan plan, Finder finder, List<? extends Row> rows) {
        this.finder = finder;
        this.rows = rows;
        Arrays.setAll(probes, unused -> new Probe(plan));
    }

    void run(List<List<@Nullable Object>> upcoming) {
        for (int key = 0; key < upcoming.size(); key++) {
            complete[key] = fills(probes[key], upcoming.get(key));
            hashes[key] = probes[key].hash();
        }
        long read = finder.touch(hashes);
        found = 0;
        for (int key = 0; key < upcoming.size(); key++) {
            if (complete[key]) {
                search(probes[key]);
            }
        }
        for (int index = 0; index < Math.min(found, KEYS); index++) {
            read += rows.get(candidates[index]) instanceof PackedRow row ? row.touch() : 0;
        }
        sum = read;
        next = 0;
        expected = upcoming;
    }

    /** The probe that has converted these values already. Any other would give the same answer, only later. */
    @SuppressWarnings("ReferenceEquality")
    Probe probeFor(List<@Nullable Object> values) {
        while (next < expected.size() - 1 && expected.get(next) != values) {
            next++;
        }
        return probes[next];
    }

    @Override
    public boolean visit(int row, int breadth) {
        candidates[found++ % KEYS] = row;
        return false;
    }

    private static boolean fills(Probe probe, List<@Nullable Object> values) {
        try {
            return probe.fill(values);
        } catch (InvalidValueException e) {
            // The lookup itself reports it.
            return false;
        }
    }

    private void search(Probe probe) {
        try {
            probe.search(finder, this);
        } catch (InvalidValueException e) {
            throw new IllegalStateException(e);
        }
    }
}
