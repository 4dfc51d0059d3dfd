package org.nifienrich.table.csv;

import com.google.common.base.CharMatcher;
import com.google.common.math.DoubleMath;
import java.util.BitSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a row of units above the data, and a total or a note below it. As rows they would do harm: their empty cells
 * are open bounds, which every record is within. A word alone never decides, so that a company named Total still loads.
 */
final class StrayRows {
    private static final Pattern TOTAL = Pattern.compile("(?i)(?:(?:grand\\s+|sub)?totals?|sum):?");
    private static final Pattern UNITS_LABEL = Pattern.compile("(?i)(?:units?:?)?");
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
    private static final CharMatcher NUMERAL =
            DIGIT.or(CharMatcher.anyOf("+-.,' ")).precomputed();
    private static final double ROUNDING = 0.005;

    private final int width;
    private final BitSet gapsAbove = new BitSet();
    /** Of the rows above the last; NaN for a column that is not all numbers. */
    private final double[] sums;

    private final double[] lastNumbers;
    /** The first row, for as long as it is only words over columns of numbers. */
    private @Nullable Line units;

    private boolean numberBelowUnits;
    private @Nullable Line last;
    private long rows;

    StrayRows(int width) {
        this.width = width;
        sums = new double[width];
        lastNumbers = new double[width];
    }

    /** The typed values are by the position of their cells, and null for text. */
    void follow(Line line, @Nullable Object[] typed) {
        if (last == null) {
            boolean onlyWords = line.texts().stream().noneMatch(DIGIT::matchesAnyOf);
            units = onlyWords
                            && line.extent() > 1
                            && UNITS_LABEL.matcher(line.text(0)).matches()
                    ? line
                    : null;
        } else {
            gapsAbove.or(gapsOf(last));
        }
        for (int position = 0; position < width; position++) {
            String text = line.text(position);
            sums[position] += lastNumbers[position];
            if (typed[position] instanceof Number number) {
                lastNumbers[position] = number.doubleValue();
            } else if (!Double.isNaN(sums[position])) {
                lastNumbers[position] = text.isEmpty() ? 0 : NumberUtils.toDouble(text, Double.NaN);
            }
            if (units != null
                    && last != null
                    && position > 0
                    && !text.isEmpty()
                    && !units.text(position).isEmpty()) {
                numberBelowUnits = true;
                units = NUMERAL.matchesAllOf(text) ? units : null;
            }
        }
        last = line;
        rows++;
    }

    void requireNone() throws CsvFault {
        if (last == null || rows == 1) {
            return;
        }
        if (units != null && numberBelowUnits) {
            throw new CsvFault(
                    units.number(),
                    "the row looks like the units of the numbers below it, not a row of the table. Delete it, or move it"
                            + " down among the rows");
        }
        BitSet ownGaps = gapsOf(last);
        ownGaps.andNot(gapsAbove);
        String label = last.text(gapsOf(last).nextClearBit(0));
        boolean note = last.followsEmptyRow() && width > 2 && last.extent() == 1 && label.contains(" ");
        boolean total = TOTAL.matcher(label).matches();
        if (((note || total) && !ownGaps.isEmpty()) || (total && lastAddsUp())) {
            throw new CsvFault(
                    last.number(),
                    "%s looks like a total or a note, not a row of the table. Delete it, or move it up among the rows"
                            .formatted(CsvFault.shown(label)));
        }
    }

    private boolean lastAddsUp() {
        return rows > 2
                && IntStream.range(0, width)
                        .filter(position -> sums[position] != 0 && !Double.isNaN(sums[position]))
                        .anyMatch(position -> DoubleMath.fuzzyEquals(sums[position], lastNumbers[position], ROUNDING));
    }

    private BitSet gapsOf(Line line) {
        BitSet gaps = new BitSet();
        for (int position = 0; position < width; position++) {
            gaps.set(position, line.text(position).isEmpty());
        }
        return gaps;
    }
}
