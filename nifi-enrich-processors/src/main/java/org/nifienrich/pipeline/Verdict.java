package org.nifienrich.pipeline;

import java.util.List;
import org.nifienrich.api.Row;

/** Where an input record goes, and with what. */
sealed interface Verdict {
    /**
     * To matched.
     *
     * @param rows for each child, its rows after Result Fields; none is a miss
     */
    record Joined(List<List<Row>> rows, boolean missed) implements Verdict {}

    /** To unmatched. */
    record Removed() implements Verdict {}

    /** To failure. */
    record Failed(String reason, boolean retryable, boolean missed) implements Verdict {}
}
