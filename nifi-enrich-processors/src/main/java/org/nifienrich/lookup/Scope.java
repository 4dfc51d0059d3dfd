package org.nifienrich.lookup;

import java.util.concurrent.atomic.AtomicInteger;
import org.nifienrich.source.RemoteLookup;

/** The lookup that FlowFiles of one scope share, and what is known of its health. Its identity keys the cache. */
final class Scope {
    static final int MAX_FAULTS_IN_A_ROW = 20;

    private final AtomicInteger faultsInARow = new AtomicInteger();
    private volatile RemoteLookup<Object> lookup;
    private volatile boolean doubtful;

    Scope(RemoteLookup<Object> lookup) {
        this.lookup = lookup;
    }

    RemoteLookup<Object> lookup() {
        return lookup;
    }

    /** After a fault of the source, whose tables may have changed meanwhile, the lookup is opened again. */
    boolean isDoubtful() {
        return doubtful;
    }

    void doubt() {
        doubtful = true;
    }

    /** This scope, with its cached rows, if they still have the right columns. */
    Scope reopened(RemoteLookup<Object> fresh) {
        if (!fresh.rowType().equals(lookup.rowType())) {
            return new Scope(fresh);
        }
        lookup = fresh;
        doubtful = false;
        return this;
    }

    void succeeded() {
        faultsInARow.set(0);
    }

    /** Counts a failed round trip, and says whether that makes it the source's fault. */
    boolean failedTooOften() {
        return faultsInARow.updateAndGet(count -> (count + 1) % MAX_FAULTS_IN_A_ROW) == 0;
    }
}
