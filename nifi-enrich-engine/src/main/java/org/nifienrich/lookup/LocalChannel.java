package org.nifienrich.lookup;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.source.Answer;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;
import org.nifienrich.value.Values;

/**
 * Asks on the calling thread. The lookup is told a block's keys ahead, but an answer of several rows is found only as its record is
 * written, so that they do not wait in the heap.
 */
final class LocalChannel implements Channel {
    /** What it takes to hold a row whose values stay in its table. */
    private static final long TABLE_ROW_BYTES = 200;

    /** Fewer keys gain nothing by being searched together. */
    private static final int FEWEST_EXPECTED = 8;

    private final LocalLookup lookup;
    private final Trigger.Trimmer trimmer;
    private final Trigger trigger;
    private final Consumer<LocalChannel> onRelease;

    /** Once the source has failed, it is not asked again for this FlowFile. */
    private @Nullable LookupException fault;

    private long asked;

    LocalChannel(LocalLookup lookup, Trigger.Trimmer trimmer, Trigger trigger, Consumer<LocalChannel> onRelease) {
        this.trimmer = trimmer;
        this.lookup = lookup;
        this.trigger = trigger;
        this.onRelease = onRelease;
    }

    @Override
    public LocalLookup lookup() {
        return lookup;
    }

    @Override
    public boolean gaveStaleAnswer() {
        return asked > 0 && lookup.isStale();
    }

    @Override
    public Answers ask(KeyBlock keys) {
        return new LocalAnswers(keys);
    }

    @Override
    public void release() {
        onRelease.accept(this);
    }

    long asked() {
        return asked;
    }

    private Answer find(List<@Nullable Object> values) throws LookupException {
        asked++;
        if (fault != null) {
            throw fault;
        }
        trigger.stopCheck().run();
        try {
            Answer answer = lookup.find(values);
            return answer instanceof Answer.Partial partial
                    ? partial.around(trimmed(partial.answer()))
                    : trimmed(answer);
        } catch (InvalidValueException e) {
            return Answer.Failed.permanently(String.valueOf(e.getMessage()));
        } catch (LookupException e) {
            fault = new LookupException(e.kind(), trigger.redactor().hide(e.reason(), List.of(values)));
            throw fault;
        }
    }

    private Answer trimmed(Answer answer) {
        return answer instanceof Answer.Found found ? trimmer.trim(found) : answer;
    }

    private long weightOf(Answer answer) {
        if (answer instanceof Answer.Found found) {
            return lookup.mayWait()
                    ? Values.weight(found.rows())
                    : TABLE_ROW_BYTES * found.rows().size();
        }
        return answer instanceof Answer.Partial partial ? weightOf(partial.answer()) : 0;
    }

    private final class LocalAnswers implements Answers {
        private final KeyBlock keys;
        private @Nullable Answer[] gathered = {};

        /** The keys that the lookup was last told to expect, where they start among all, and what it found for them. */
        private KeyBlock expected;

        private int firstExpected;
        private int expectedUpTo;
        private @Nullable RowBlock soleRows;

        LocalAnswers(KeyBlock keys) {
            this.keys = keys;
            expected = keys;
        }

        /** Once the rows are many, a table's other answers are left until they are taken, and a service's fail. */
        @Override
        public void gather(int from, int to) {
            if (to - from < 2) {
                return;
            }
            gathered = gathered.length == 0 ? new @Nullable Answer[keys.size()] : gathered;
            HeapBudget budget = trigger.heap().budget();
            long most = lookup.mayWait() ? budget.largestRecord() : budget.guaranteed();
            long bytes = 0;
            try {
                for (int index = from; index < to && (bytes <= most || lookup.mayWait()); index++) {
                    if (keys.asks(index)) {
                        Answer answer = bytes <= most ? findAt(index) : tooLarge(most);
                        gathered[index] = answer;
                        bytes += weightOf(answer);
                    }
                }
            } catch (LookupException e) {
                // Taking this answer or a later one throws it again.
            }
        }

        @Override
        public Answer take(int index) throws LookupException {
            Answer answer = gathered.length == 0 ? null : gathered[index];
            return answer == null ? findAt(index) : answer;
        }

        @Override
        public void release(int from, int to) {
            if (gathered.length > 0) {
                Arrays.fill(gathered, from, to, null);
            }
        }

        @Override
        public @Nullable RowBlock soleRowsFrom(int index) {
            placeOf(index);
            return soleRows;
        }

        @Override
        public void takeSoleRows(int from, int to) {
            asked += to - from;
        }

        private Answer findAt(int index) throws LookupException {
            int place = placeOf(index);
            return find(expected.valuesOf(place));
        }

        /** Where a key is among the expected ones. */
        private int placeOf(int index) {
            if (index >= expectedUpTo || index < firstExpected) {
                expectFrom(index);
            }
            return index - firstExpected;
        }

        private void expectFrom(int from) {
            firstExpected = keys.size() <= MOST_AT_ONCE ? 0 : from;
            expectedUpTo = Math.min(keys.size(), from + MOST_AT_ONCE);
            expected = keys.size() <= MOST_AT_ONCE ? keys : keys.copy(from, expectedUpTo, 0);
            trigger.stopCheck().run();
            RowBlock found = expected.size() < FEWEST_EXPECTED || fault != null ? null : lookup.expect(expected);
            soleRows = found == null ? null : trimmer.trim(found);
        }

        private static Answer tooLarge(long most) {
            return Answer.Failed.permanently("The results of this record's items need more than " + (most >> 20)
                    + " MB. Keep less with Result Fields, or give NiFi more heap");
        }
    }
}
