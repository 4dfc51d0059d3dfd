package org.nifienrich.pipeline;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;

/** One FlowFile. Exactly one of the last three methods ends it, and each of those closes its streams. */
public interface Content {
    Map<String, String> attributes();

    long size();

    InputStream read();

    /** The same stream each time. What is written is provisional until {@link #complete}. */
    OutputStream output(Route route);

    /** After this, the outputs start empty again. */
    void discardOutputs();

    /** Emits the outputs, each with these attributes added, in place of the input. */
    void complete(Map<Route, Map<String, String>> outputs) throws IOException;

    /** Discards the outputs and sends the input to failure. */
    void fail(Failure failure);

    /** Discards the outputs and leaves the input in the queue. */
    void postpone();
}
