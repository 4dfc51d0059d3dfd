package org.nifienrich.source;

import java.util.Map;

/** A source that answers over a network. The engine batches, overlaps, retries and caches its round trips. */
public non-sealed interface RemoteSource extends Source {
    /**
     * Whatever of the attributes decides where a lookup goes, such as the database and the table, as a value with equals.
     * FlowFiles of one scope share a lookup, its batches and its cache. This does no I/O.
     */
    default Object scopeOf(Map<String, String> attributes) {
        return "";
    }

    /**
     * Learns the row type and whatever else the scope's lookups need. It runs on a worker and is retried like a round
     * trip: once for each scope, and again after a fault of the source.
     */
    RemoteLookup<?> open(Map<String, String> attributes, Cancellation cancellation) throws LookupException;
}
