package org.nifienrich.jdbc;

import java.util.concurrent.atomic.AtomicLong;

/** Learns how many rows the driver may hold, from the answers so far. */
final class Pace {
    /** A batch that brings more than this is split. */
    static final long MAX_BATCH_BYTES = 16 << 20;

    private static final long FETCH_BYTES = 4 << 20;
    private static final int MAX_FETCH_SIZE = 4096;
    /** Any column may hold a large object, so the first fetch is small. */
    private static final int FIRST_FETCH_SIZE = 16;

    private final AtomicLong widestRow = new AtomicLong();

    int fetchSize() {
        long widest = widestRow.get();
        return widest == 0 ? FIRST_FETCH_SIZE : Math.clamp(FETCH_BYTES / widest, 1, MAX_FETCH_SIZE);
    }

    void sawRow(long bytes) {
        if (bytes > widestRow.get()) {
            widestRow.accumulateAndGet(bytes, Math::max);
        }
    }
}
