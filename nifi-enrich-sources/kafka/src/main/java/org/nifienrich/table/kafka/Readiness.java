package org.nifienrich.table.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;

/** How far a replica's answers can be trusted. The follower's thread sets it, and lookups wait on it. */
final class Readiness {
    enum Phase {
        /** Nothing is published yet, so every lookup waits. */
        LOADING,
        /** Every message that is known to exist is in the table. */
        CURRENT,
        /** Messages may be missing, so a miss waits. */
        BEHIND,
        /** Every lookup fails. */
        REFUSED,
        /** Another replica has taken its place. */
        DROPPED
    }

    /** @param problem why lookups are refused; in another phase, why a miss is an error */
    record Status(Phase phase, boolean stale, @Nullable String problem) {}

    private volatile Status status = new Status(Phase.LOADING, false, null);
    private Status lastCurrent = status;
    private long timesCurrent;
    private volatile Instant currentAt = Instant.now();

    Status status() {
        return status;
    }

    /** How long ago the replica was last known to hold every message. */
    Duration age() {
        return Duration.between(currentAt, Instant.now());
    }

    synchronized void set(Status next) {
        status = next;
        if (next.phase() == Phase.CURRENT) {
            lastCurrent = next;
            timesCurrent++;
            currentAt = next.stale() ? currentAt : Instant.now();
        }
        notifyAll();
    }

    /**
     * Waits until the replica has caught up once, even if it is behind again by the time that this thread wakes.
     *
     * @throws LookupException NOT_READY when the time runs out, and REJECTED when the replica is refused
     */
    synchronized Status awaitCurrent(Duration patience) throws LookupException {
        long deadline = System.nanoTime() + patience.toNanos();
        long before = timesCurrent;
        try {
            while (timesCurrent == before && status.phase() != Phase.CURRENT) {
                if (status.phase() == Phase.REFUSED) {
                    throw LookupException.rejected(String.valueOf(status.problem()));
                }
                long left = deadline - System.nanoTime();
                if (left <= 0 || status.phase() == Phase.DROPPED) {
                    throw notReady();
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return lastCurrent;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw notReady();
        }
    }

    static LookupException notReady() {
        return new LookupException(Kind.NOT_READY, "The table has not yet caught up with its Kafka topic");
    }
}
