package org.nifienrich.processor;

/**
 * Bounds the FlowFiles that one trigger emits under Record Format Attributes, where each row can become a clone. NiFi holds
 * them all in its heap until the commit, and a trigger takes its inputs before it knows how many rows they have.
 */
final class CopyLimit {
    /** At about 2 KB for a FlowFile and its provenance, these take 40 MB. One input never has as many. */
    private static final long MAX_COPIES = 20_000;

    private long inputs;
    private long copies;

    /** Counts one input's copies, and says whether they may be made. */
    boolean admits(int copiesOfOne) {
        inputs++;
        copies += copiesOfOne;
        return !isPassed();
    }

    boolean isPassed() {
        return copies > MAX_COPIES;
    }

    /** How many inputs like these would use half of the limit. */
    int inputsThatFit(int most) {
        return copies == 0 ? most : Math.clamp(MAX_COPIES / 2 * inputs / copies, 1, most);
    }
}
