package org.nifienrich.jdbc;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.nifienrich.source.Answer;

/** Learns how many keys a round trip can take, and how many rows the driver may hold, from the answers so far. */
final class Pace {
    /** A batch that brings more than this is split. */
    static final long MAX_BATCH_BYTES = 16 << 20;

    private static final long FETCH_BYTES = 4 << 20;
    private static final int MAX_FETCH_SIZE = 4096;
    /** Any column may hold a large object, so the first fetch is small. */
    private static final int FIRST_FETCH_SIZE = 16;

    private static final int HEADROOM = 4;
    private static final int SHRINK_AFTER_TIMEOUT = 16;

    private final long timeoutNanos;
    private final AtomicLong widestRow = new AtomicLong();
    private volatile int maxKeys = Integer.MAX_VALUE;
    private volatile boolean stalled;

    Pace(Duration timeout) {
        timeoutNanos = timeout.toNanos();
    }

    int maxKeys() {
        return maxKeys;
    }

    /** True from a timeout until the next answer. */
    boolean isStalled() {
        return stalled;
    }

    int fetchSize() {
        long widest = widestRow.get();
        return widest == 0 ? FIRST_FETCH_SIZE : Math.clamp(FETCH_BYTES / widest, 1, MAX_FETCH_SIZE);
    }

    void sawRow(long bytes) {
        if (bytes > widestRow.get()) {
            widestRow.accumulateAndGet(bytes, Math::max);
        }
    }

    void answered(int keys, long nanos, int rows, long bytes) {
        double load = HEADROOM
                * Math.max(
                        (double) nanos / timeoutNanos,
                        Math.max((double) rows / Answer.MAX_ROWS, (double) bytes / MAX_BATCH_BYTES));
        int affordable = Math.clamp((long) (keys / load), 1, Integer.MAX_VALUE);
        // A small batch is mostly latency, so it says nothing against a larger one.
        maxKeys = load > 1 ? affordable : Math.max(maxKeys, (int) Math.min(affordable, 2L * keys));
        stalled = false;
    }

    void overflowed(int keys) {
        maxKeys = Math.min(maxKeys, Math.max(1, keys / HEADROOM));
    }

    void timedOut(int keys) {
        maxKeys = Math.max(1, keys / SHRINK_AFTER_TIMEOUT);
        stalled = true;
    }
}
