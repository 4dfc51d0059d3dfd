package org.nifienrich.table.index;

import org.jspecify.annotations.Nullable;

/**
 * Finds candidates: every row that matches, and now and then one that does not. The caller checks each against the
 * equalities and ranges, so hashes and positions need not be exact. Networks are exact.
 */
public interface Finder {
    @FunctionalInterface
    interface Visitor {
        /**
         * Returns false to end the search.
         *
         * @param breadth the host bits of the row's network, which never fall during a search; else 0
         */
        boolean visit(int row, int breadth);
    }

    /**
     * Visits the candidates for one record.
     *
     * @param hash of the keys of the equalities
     * @param leading the key for a range's leading end, or the address
     * @param opposite the key for a range's other end
     */
    void find(long hash, @Nullable Object leading, @Nullable Object opposite, Visitor visitor);

    /** Reads where searches for these hashes start, for the processor's cache. The result means nothing. */
    default long touch(long[] hashes) {
        return 0;
    }

    /** Whether candidates come in the order of the answer, so that the first to pass is the first row. */
    boolean isOrdered();

    /** Whether one value could find several rows. Ranges that only touch do that if both their ends are included. */
    boolean hasOverlaps(boolean endsIncluded);
}
