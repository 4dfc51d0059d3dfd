package org.nifienrich.bench;

import java.time.Duration;
import java.util.List;

/** Where a processor runs. */
interface Engine extends AutoCloseable {
    String name();

    /** The processor stays scheduled until it is closed, so that its cache stays warm. */
    Running start(Setup processor, int tasks);

    /** How long a run must take to be timed well. */
    Duration runLength();

    @Override
    default void close() {}

    interface Running extends AutoCloseable {
        /** Queues the FlowFiles and times how long the queue takes to empty. Any failure is thrown. */
        Duration run(List<byte[]> flowFiles);

        /** What the last run sent there: at least the first 100 FlowFiles. */
        List<byte[]> output(String relationship);

        @Override
        void close();
    }
}
