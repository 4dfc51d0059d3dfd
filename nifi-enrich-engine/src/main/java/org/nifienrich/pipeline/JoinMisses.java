package org.nifienrich.pipeline;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts, for each join of a Query, the records of one FlowFile for which it found no row. A join is a bit, by its position. */
final class JoinMisses {
    private final List<String> aliases;
    private final List<AllMissedWarning> warnings;
    private final long[] counts;

    /** The joins that have matched nothing in this FlowFile so far. */
    private long unmatched;

    private long missedByRecord;

    JoinMisses(List<String> aliases, List<AllMissedWarning> warnings) {
        this.aliases = aliases;
        this.warnings = warnings;
        counts = new long[aliases.size()];
        unmatched = aliases.isEmpty() ? 0 : -1L >>> (Long.SIZE - aliases.size());
    }

    /** A lookup in which every join found a row. */
    void sawWhole() {
        sawMatches(unmatched);
    }

    boolean hasJoins() {
        return counts.length > 0;
    }

    void saw(long matched, long missed) {
        missedByRecord |= missed;
        sawMatches(matched & unmatched);
        for (long left = missed & unmatched; left != 0; left &= left - 1) {
            warnings.get(Long.numberOfTrailingZeros(left)).sawMiss();
        }
    }

    /** A record counts once, however many of its children missed. */
    void endRecord() {
        for (; missedByRecord != 0; missedByRecord &= missedByRecord - 1) {
            counts[Long.numberOfTrailingZeros(missedByRecord)]++;
        }
    }

    Map<String, Long> byAlias() {
        Map<String, Long> byAlias = new LinkedHashMap<>();
        aliases.forEach(alias -> byAlias.put(alias, counts[byAlias.size()]));
        return byAlias;
    }

    private void sawMatches(long joins) {
        for (long left = joins; left != 0; left &= left - 1) {
            warnings.get(Long.numberOfTrailingZeros(left)).sawMatch();
        }
        unmatched &= ~joins;
    }
}
