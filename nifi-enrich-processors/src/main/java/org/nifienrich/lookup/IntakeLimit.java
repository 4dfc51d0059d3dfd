package org.nifienrich.lookup;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Learns how many round trips may be outstanding while a trigger still takes another FlowFile.
 *
 * <p>NiFi commits a trigger's FlowFiles together, so those that are finished wait for all that were started. A round trip
 * that takes much longer than the fastest has stood in a queue, as behind a rate limit, and then fewer would have done as
 * much work. Where all are equally slow, more at once cost no time.
 */
final class IntakeLimit {
    private static final long PROMPT_NANOS = Duration.ofMillis(250).toNanos();
    private static final long LATE_NANOS = Duration.ofMillis(750).toNanos();

    private final int most;
    private final AtomicInteger sentByAllTriggers = new AtomicInteger();
    private volatile int allowed = 1;

    IntakeLimit(int most) {
        this.most = most;
    }

    boolean allows(int outstanding) {
        return outstanding < allowed;
    }

    boolean allowsBesideAllSent(int unsent) {
        return allows(sentByAllTriggers.get() + unsent);
    }

    void countSent(int change) {
        sentByAllTriggers.addAndGet(change);
    }

    /** The times are from submission to the end, of one round trip and of the trigger's fastest. */
    synchronized void finished(long nanos, long fastestNanos) {
        long usual = fastestNanos + fastestNanos / 2;
        if (nanos <= Math.max(PROMPT_NANOS, usual)) {
            allowed = Math.min(most, allowed + 1);
        } else if (nanos > Math.max(LATE_NANOS, usual)) {
            allowed = Math.max(1, allowed - 1);
        }
    }
}
