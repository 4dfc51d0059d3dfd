package org.nifienrich.bench;

import java.time.Duration;
import java.util.List;
import org.nifienrich.harness.QueuedFile;

/** One side of a line. Equal contenders are timed once for each workload. */
interface Contender {
    Running start(Engine engine);

    /** How many FlowFiles it can work on at once. */
    default int width() {
        return 1;
    }

    /** Processors in a row: what one has matched goes to the next. */
    record Flow(List<Setup> processors, int tasks) implements Contender {
        Flow(Setup processor) {
            this(List.of(processor), 1);
        }

        @Override
        public Running start(Engine engine) {
            return engine.start(this);
        }

        @Override
        public int width() {
            return processors.size() * tasks;
        }
    }

    /** It stays started until it is closed, and so keeps its tables and what it has learned. */
    interface Running extends AutoCloseable {
        /** Queues the FlowFiles and times how long the queue takes to empty. Any failure is thrown. */
        Duration run(List<QueuedFile> flowFiles);

        /** Runs up to 100 FlowFiles, and returns what comes of them. */
        Output process(List<QueuedFile> flowFiles);

        @Override
        void close();
    }

    /** What goes to a relationship {@code success} counts as matched. */
    record Output(List<QueuedFile> matched, List<QueuedFile> unmatched) {}
}
