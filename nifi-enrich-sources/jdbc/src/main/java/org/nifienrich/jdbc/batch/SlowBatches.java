package org.nifienrich.jdbc.batch;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.LookupException;

/** Times the batches that the server plans once, since a plan can mislead and some databases show none. */
final class SlowBatches {
    private static final Duration SLOW = Duration.ofMillis(500);
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    /** Keys that are timed alone. A batch of fewer than four times as many is not worth the comparison. */
    private static final int SAMPLE = 4;

    private final AtomicInteger inARow = new AtomicInteger();
    private final AtomicLong comparedAt = new AtomicLong(System.nanoTime() - INTERVAL.toNanos());

    /** Whether the batch took more than twice as long as its keys would. One slow batch may only have met a lock. */
    boolean isSlowerThanAlone(Session session, BatchRun trip, List<Integer> positions, long nanos)
            throws SQLException, LookupException {
        if (nanos < SLOW.toNanos() || positions.size() < 4 * SAMPLE) {
            inARow.set(0);
            return false;
        }
        long start = System.nanoTime();
        long before = comparedAt.get();
        if (inARow.incrementAndGet() < 2
                || start - before < INTERVAL.toNanos()
                || !comparedAt.compareAndSet(before, start)) {
            return false;
        }
        trip.rehearse(
                session,
                IntStream.range(0, SAMPLE)
                        .mapToObj(index -> positions.get(index * positions.size() / SAMPLE))
                        .toList());
        return nanos / positions.size() > 2 * (System.nanoTime() - start) / SAMPLE;
    }
}
