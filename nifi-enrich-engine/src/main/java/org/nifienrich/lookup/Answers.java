package org.nifienrich.lookup;

import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.RowBlock;

/** The answers to come for a block of keys, each by its key's index. Only a key that was asked for has one. */
public interface Answers {
    /** So many keys are searched together. Their rows still fit in the CPU's cache when they are written. */
    int MOST_AT_ONCE = 256;

    default boolean isSettled(int index) {
        return true;
    }

    /** The heap that the rows of a round trip's answer take once they are loaded; 0 for any other answer. */
    default long bytes(int index) {
        return 0;
    }

    /** Says that these answers are now wanted together, by a computation that must not wait for a network. */
    default void gather(int from, int to) {}

    /**
     * For at most {@link #MOST_AT_ONCE} keys: their answers that are exactly one row in the heap, as most are. It is sure to show
     * only the run that starts at this key, and may be null if there is none.
     */
    @Nullable
    RowBlock soleRowsFrom(int index);

    /** Takes these answers of {@link #soleRowsFrom}. */
    void takeSoleRows(int from, int to);

    /** Gives a settled answer. Throws when the source as a whole failed. */
    Answer take(int index) throws LookupException;

    /** Says that these answers have been used, or never will be. */
    void release(int from, int to);
}
