package org.nifienrich.pipeline;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.nifienrich.format.Format;
import org.nifienrich.lookup.LookupSession;

/**
 * One trigger. It keeps reading, across FlowFiles, while lookups are in flight, and writes each record once its answers
 * are there. The records in between are the window, which is bounded in number and in bytes.
 */
final class Pipeline {
    private static final int MAX_RECORDS = 32_768;
    private static final long MAX_BYTES =
            Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 16);
    private static final int RECORDS_BETWEEN_WRITES = 256;

    private final Enrichment enrichment;
    private final Format format;
    private final LookupSession lookups;
    private final Runnable stopCheck;
    private final Joiners joiners;
    private final Deque<Entry> window = new ArrayDeque<>();
    private long windowBytes;
    private int sinceWrite;

    private record Entry(Job job, Job.Asked asked, long weight) {}

    private static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    Pipeline(Enrichment enrichment, Format format, LookupSession lookups, Runnable stopCheck) {
        this.enrichment = enrichment;
        this.format = format;
        this.lookups = lookups;
        this.stopCheck = stopCheck;
        joiners = new Joiners(enrichment);
    }

    static Runnable stopCheck(BooleanSupplier stopping) {
        return () -> {
            if (stopping.getAsBoolean() || Thread.currentThread().isInterrupted()) {
                throw new Stopped();
            }
        };
    }

    static boolean isStop(Throwable thrown) {
        return thrown instanceof Stopped;
    }

    void run(List<? extends Content> contents) {
        Expectations expectations = new Expectations(enrichment.inputs(), enrichment.warnings());
        List<Job> jobs = contents.stream()
                .map(content -> new Job(content, enrichment, format, joiners, expectations, stopCheck))
                .toList();
        try {
            for (Job job : jobs) {
                read(job);
                if (job.isWaitingForSource()) {
                    // Later FlowFiles would wait for the same table, and must not overtake this one.
                    break;
                }
            }
            lookups.flush();
            writeSettled();
            while (!window.isEmpty()) {
                lookups.await();
                writeSettled();
            }
        } catch (Stopped stopped) {
            window.clear();
        } finally {
            jobs.forEach(Job::postponeUnlessEnded);
        }
    }

    private void read(Job job) {
        job.open(lookups);
        for (Job.Asked asked = job.next(); asked != null; asked = job.next()) {
            if (window.isEmpty() && asked.isSettled()) {
                job.write(asked);
                continue;
            }
            Entry entry = new Entry(job, asked, asked.weight());
            window.add(entry);
            windowBytes += entry.weight();
            if (++sinceWrite == RECORDS_BETWEEN_WRITES || isBlocked()) {
                makeRoom();
            } else if (asked.isSettled()) {
                // Its neighbours may have been answered with it, and are still in the processor's cache.
                writeOldest();
            }
        }
    }

    private void makeRoom() {
        sinceWrite = 0;
        lookups.collect();
        writeSettled();
        while (isBlocked()) {
            if (isFull() || lookups.isIdle()) {
                lookups.flush();
            }
            lookups.await();
            writeSettled();
        }
    }

    private boolean isBlocked() {
        return isFull() || (lookups.isSaturated() && !window.isEmpty());
    }

    private boolean isFull() {
        return window.size() >= MAX_RECORDS || windowBytes > MAX_BYTES;
    }

    private void writeOldest() {
        while (!window.isEmpty() && isWritable(window.getFirst())) {
            write(window.removeFirst());
        }
    }

    private void writeSettled() {
        writeOldest();
        if (enrichment.keepsOrder()) {
            return;
        }
        Job stalled = null;
        for (int left = window.size(); left > 0; left--) {
            Entry entry = window.removeFirst();
            if (!entry.job().equals(stalled) && isWritable(entry)) {
                write(entry);
            } else {
                window.addLast(entry);
                stalled = entry.job().needsOrder() ? entry.job() : null;
            }
        }
    }

    private static boolean isWritable(Entry entry) {
        return entry.job().isEnded() || entry.asked().isSettled();
    }

    private void write(Entry entry) {
        windowBytes -= entry.weight();
        entry.job().write(entry.asked());
    }
}
