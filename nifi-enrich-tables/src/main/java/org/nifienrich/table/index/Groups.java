package org.nifienrich.table.index;

import java.util.Iterator;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.nifienrich.table.flat.Flat;
import org.nifienrich.table.flat.Workspace;

/**
 * Puts an index's entries into one run for each hash, and finds the run of a hash.
 *
 * <p>The table is open-addressed and never resized. The upper half of a hash chooses the slot; a slot holds the lower
 * half and the number of the group.
 */
final class Groups {
    static final int NONE = -1;

    private static final long LOWER_HALF = 0xFFFFFFFFL;

    /** How many slots are read ahead of their use while the table is built, so that the waits for memory overlap. */
    private static final int READ_AHEAD = 32;

    private final Flat slots;
    private final long slotCount;

    /** Where each group's run starts; empty when every group has one entry, and so starts at its own number. */
    private final Flat starts;

    @FunctionalInterface
    interface Placer {
        void place(int entry, int place);
    }

    private Groups(Flat slots, Flat starts) {
        this.slots = slots;
        this.slotCount = slots.longCount();
        this.starts = starts;
    }

    static Groups read(Iterator<Flat> parts) {
        return new Groups(parts.next(), parts.next());
    }

    /**
     * Counts the entries of each hash. The runs are whole once {@link #arrange} has been called.
     *
     * @param keyed false when all hashes are the same, which needs no table to speak of
     */
    static Groups count(int entries, IntToLongFunction hashes, boolean keyed, Workspace work) {
        Flat slots = work.keep(work.zeros(((keyed ? entries * 3L / 2 : 0) + 2) * Long.BYTES));
        Groups table = new Groups(slots, slots);
        long[] ahead = new long[READ_AHEAD];
        int groups = 0;
        for (int first = 0; first < entries; first += READ_AHEAD) {
            int count = Math.min(READ_AHEAD, entries - first);
            for (int index = 0; index < count; index++) {
                ahead[index] = slots.longAt(table.homeOf(hashes.applyAsLong(first + index)));
            }
            for (int index = 0; index < count; index++) {
                long hash = hashes.applyAsLong(first + index);
                long slot = table.slotOf(hash);
                if (slots.longAt(slot) == 0) {
                    slots.setLong(slot, (hash << Integer.SIZE) | ++groups);
                }
            }
        }

        Flat ends = work.keep(work.zeros(groups == entries ? 0 : (groups + 1L) * Integer.BYTES));
        if (groups < entries) {
            for (int entry = 0; entry < entries; entry++) {
                int group = table.find(hashes.applyAsLong(entry));
                ends.setInt(group, ends.intAt(group) + 1);
            }
            for (int group = 1; group <= groups; group++) {
                ends.setInt(group, ends.intAt(group) + ends.intAt(group - 1));
            }
        }
        return new Groups(slots, ends);
    }

    /** Gives each entry its place. Those of one run keep their order. */
    void arrange(int entries, IntToLongFunction hashes, Placer placer) {
        for (int entry = entries - 1; entry >= 0; entry--) {
            int place = entry;
            if (isShared()) {
                int group = find(hashes.applyAsLong(entry));
                place = starts.intAt(group) - 1;
                starts.setInt(group, place);
            }
            placer.place(entry, place);
        }
    }

    /** The group of this hash, or {@link #NONE}. */
    int find(long hash) {
        return (int) slots.longAt(slotOf(hash)) - 1;
    }

    /**
     * Fills in {@link #find} for each hash. All take their first step together, then those that need it their second, and so on.
     * So the waits for memory overlap, and the CPU has no branch to guess.
     */
    void findAll(long[] hashes, int[] groups) {
        long[] held = new long[hashes.length];
        for (int index = 0; index < hashes.length; index++) {
            held[index] = slots.longAt(homeOf(hashes[index]));
        }
        int[] open = new int[hashes.length];
        int left = 0;
        for (int index = 0; index < hashes.length; index++) {
            groups[index] = (int) held[index] - 1;
            open[left] = index;
            left += goesOn(held[index], hashes[index]);
        }
        for (int step = 1; left > 0; step++) {
            int asked = left;
            left = 0;
            for (int turn = 0; turn < asked; turn++) {
                int index = open[turn];
                long slot = homeOf(hashes[index]) + step;
                long next = slots.longAt(slot < slotCount ? slot : slot - slotCount);
                groups[index] = (int) next - 1;
                open[left] = index;
                left += goesOn(next, hashes[index]);
            }
        }
    }

    /** 1 if a slot belongs to another hash, else 0. */
    private static int goesOn(long held, long hash) {
        long difference = (held >>> Integer.SIZE) ^ (hash & LOWER_HALF);
        return (int) ((-(held & LOWER_HALF) & -difference) >>> (Long.SIZE - 1));
    }

    long touch(long[] hashes) {
        long sum = 0;
        for (long hash : hashes) {
            sum += slots.longAt(homeOf(hash));
        }
        return sum;
    }

    /** Whether some run has several entries. */
    boolean isShared() {
        return !starts.isEmpty();
    }

    /** Where the group's run starts, which is where the one before it ends. */
    int start(int group) {
        return isShared() ? starts.intAt(group) : group;
    }

    /** The groups whose runs have several entries. */
    IntStream shared() {
        return IntStream.range(0, starts.intCount() - 1).filter(group -> start(group + 1) - start(group) > 1);
    }

    private long homeOf(long hash) {
        return ((hash >>> Integer.SIZE) * slotCount) >>> Integer.SIZE;
    }

    private long slotOf(long hash) {
        long slot = homeOf(hash);
        for (long held = slots.longAt(slot);
                held != 0 && held >>> Integer.SIZE != (hash & LOWER_HALF);
                held = slots.longAt(slot)) {
            slot = slot + 1 == slotCount ? 0 : slot + 1;
        }
        return slot;
    }
}
