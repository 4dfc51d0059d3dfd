package org.nifienrich.bench;

import java.time.Duration;

/** Where processors run. */
interface Engine extends AutoCloseable {
    String name();

    Contender.Running start(Contender.Flow flow);

    /** How long a run must take to be timed well. */
    Duration shortestRun();

    @Override
    default void close() {}
}
