package org.nifienrich.lookup;

import org.nifienrich.source.Source;

/** A source's lookups for one run of a processor. All of its concurrent tasks share it. */
public interface Lookups extends AutoCloseable {
    Source source();

    /** The stop check ends any wait by throwing. */
    LookupSession begin(Redactor redactor, Runnable stopCheck);

    @Override
    void close();
}
