package org.nifienrich.table;

import java.util.Optional;
import org.nifienrich.source.LookupException;

/**
 * The rows that a load has skipped under Max Bad Rows.
 *
 * @param allowed negative for a table that has no such property
 * @param first why the first was skipped
 */
record BadRows(int allowed, int skipped, String first) {
    static final BadRows NEVER = new BadRows(-1, 0, "");

    BadRows and(String reason) throws LookupException {
        requireRoomFor(1, reason);
        return new BadRows(allowed, skipped + 1, skipped == 0 ? reason : first);
    }

    /** The reason is that of the first of these rows, and becomes the start of a refusal. */
    void requireRoomFor(int more, String reason) throws LookupException {
        if (more > 0 && (long) skipped + more > allowed) {
            String advice = allowed > 0
                    ? ". The table has more bad rows than Max Bad Rows, " + allowed
                    : allowed == 0 ? ". Max Bad Rows can skip such rows" : "";
            throw LookupException.rejected(reason + advice);
        }
    }

    Optional<String> warning() {
        return skipped == 0
                ? Optional.empty()
                : Optional.of("The table has skipped %d bad row%s. The first: %s"
                        .formatted(skipped, skipped == 1 ? "" : "s", first));
    }
}
