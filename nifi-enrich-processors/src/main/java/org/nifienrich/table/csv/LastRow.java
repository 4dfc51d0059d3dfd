package org.nifienrich.table.csv;

import java.util.BitSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a total or a note below the table. As a row it would do harm: its empty cells are open bounds, which every
 * record is within. It must have a gap that no row above it has, so that a company named Total still loads.
 */
final class LastRow {
    private static final Pattern TOTAL = Pattern.compile("(?i)(?:(?:grand\\s+|sub)?totals?|sum):?");

    private final BitSet gapsAbove = new BitSet();
    private final int width;
    private @Nullable Line last;

    private long rows;

    LastRow(int width) {
        this.width = width;
    }

    void follow(Line line) {
        if (last != null) {
            gapsAbove.or(gapsOf(last));
        }
        last = line;

        rows++;
    }

    void requireData() throws CsvFault {
        if (last == null || rows == 1) {
            return;
        }
        BitSet ownGaps = gapsOf(last);
        ownGaps.andNot(gapsAbove);
        boolean note = last.followsEmptyRow()
                && width > 2
                && last.extent() == 1
                && last.text(0).contains(" ");
        if (!ownGaps.isEmpty() && (note || TOTAL.matcher(last.text(0)).matches())) {
            throw new CsvFault(
                    last.number(),
                    "%s looks like a total or a note, not a row of the table. Delete it, or move it up among the rows"
                            .formatted(CsvFault.shown(last.text(0))));
        }
    }

    private BitSet gapsOf(Line line) {
        BitSet gaps = new BitSet();
        for (int position = 0; position < width; position++) {
            gaps.set(position, line.text(position).isEmpty());
        }
        return gaps;
    }
}
