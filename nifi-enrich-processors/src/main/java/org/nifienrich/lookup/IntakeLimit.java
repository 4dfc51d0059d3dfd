package org.nifienrich.lookup;

import java.time.Duration;

/**
 * Learns how many round trips a trigger may have outstanding and still take another FlowFile.
 *
 * <p>NiFi commits a trigger's FlowFiles together, so those that are finished wait for all that were started. A round trip
 * that takes much longer than the fastest has stood in a queue, as behind a rate limit, and then fewer would have done as
 * much work. Where all are equally slow, more at once cost no time.
 */
final class IntakeLimit {
    private static final long PROMPT_NANOS = Duration.ofMillis(250).toNanos();
    private static final long LATE_NANOS = Duration.ofMillis(750).toNanos();

    private final int most;
    private volatile int allowed = 1;

    IntakeLimit(int most) {
        this.most = most;
    }

    boolean allows(int outstanding) {
        return outstanding < allowed;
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
