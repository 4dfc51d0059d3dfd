package org.nifienrich.table.index;

import java.util.Arrays;
import java.util.Iterator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.table.flat.Flat;
import org.nifienrich.table.flat.FlatSort;
import org.nifienrich.table.flat.FlatWriter;
import org.nifienrich.table.flat.Workspace;
import org.nifienrich.value.InvalidValueException;

/** Numbers, such as the positions of rows, in one sorted run for each hash. */
final class Runs {
    private final Groups groups;

    /** Empty when each number is its own place, as when each row has one key of its own. That saves a read of memory. */
    private final Flat numbers;

    static final class Writer {
        private final Workspace work;

        /** A hash and a number for each entry. */
        private final FlatWriter entries;

        private int count;
        private boolean numbersArePlaces = true;

        Writer(Workspace work) {
            this.work = work;
            entries = work.writer();
        }

        void add(long hash, int number) {
            entries.add(hash);
            entries.add(number);
            numbersArePlaces &= number == count++;
        }

        int count() {
            return count;
        }

        /** @param order null keeps the order in which they were added */
        void keep(@Nullable IntBinaryOperator order) {
            Flat added = entries.finish();
            IntToLongFunction hashes = entry -> added.longAt(2L * entry);
            Groups groups = Groups.count(count, hashes, true, work);
            Flat numbers =
                    work.keep(work.zeros(numbersArePlaces && !groups.isShared() ? 0 : (long) count * Integer.BYTES));
            if (!numbers.isEmpty()) {
                groups.arrange(
                        count, hashes, (entry, place) -> numbers.setInt(place, (int) added.longAt(2L * entry + 1)));
            }
            if (order != null) {
                groups.shared()
                        .forEach(group -> FlatSort.ints(numbers, groups.start(group), groups.start(group + 1), order));
            }
        }
    }

    Runs(Iterator<Flat> parts) {
        groups = Groups.read(parts);
        numbers = parts.next();
    }

    /** Visits the numbers of this hash as rows of one scope size. False when the visitor has ended the run. */
    boolean visit(long hash, int scopeSize, Finder.Visitor visitor) throws InvalidValueException {
        int group = groups.find(hash);
        if (group != Groups.NONE) {
            for (int place = groups.start(group), end = groups.start(group + 1); place < end; place++) {
                if (!visitor.visit(numberAt(place), scopeSize)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Fills in the first number of each hash, or -1. */
    void firstOfEach(long[] hashes, int[] firsts) {
        groups.findAll(hashes, firsts);
        for (int index = 0; index < firsts.length && !numbers.isEmpty(); index++) {
            firsts[index] = firsts[index] == Groups.NONE ? -1 : numberAt(groups.start(firsts[index]));
        }
    }

    int[] allOf(long hash) {
        int group = groups.find(hash);
        int[] all = new int[group == Groups.NONE ? 0 : groups.start(group + 1) - groups.start(group)];
        Arrays.setAll(all, index -> numberAt(groups.start(group) + index));
        return all;
    }

    long touch(long[] hashes) {
        return groups.touch(hashes);
    }

    /** Whether some run has several numbers. */
    boolean isShared() {
        return groups.isShared();
    }

    /** The numbers that share their run with others. */
    IntStream sharing() {
        return groups.shared()
                .flatMap(group -> IntStream.range(groups.start(group), groups.start(group + 1)))
                .map(this::numberAt);
    }

    private int numberAt(int place) {
        return numbers.isEmpty() ? place : numbers.intAt(place);
    }
}
