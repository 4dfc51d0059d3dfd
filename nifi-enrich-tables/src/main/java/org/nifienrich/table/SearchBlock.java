package org.nifienrich.table;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.table.criteria.TableMatch.Wanted;
import org.nifienrich.table.flat.FlatRows;
import org.nifienrich.table.index.ExactFinder;
import org.nifienrich.table.index.Finder;
import org.nifienrich.table.row.PackedRows;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/**
 * The searches of a block of records, each as far as its first candidate. A search in a large table waits for memory three
 * times in a row: for the index, for the row's address and for the row. In short loops over many records, those waits
 * overlap.
 */
final class SearchBlock implements Finder.Visitor {
    private static final int NO_CANDIDATE = -1;

    private final Probe probe;
    private final boolean wantsAll;
    private final boolean meetsLatestFirst;
    private final KeyBlock records;
    private final BlockKeys keys;
    private final int[] positions;
    private final int[] scopeSizes;

    /** Whether another candidate would be wanted even if the first one matches. */
    private final boolean[] wantOthers;

    private @Nullable RowBlock answers;

    /** The record whose candidates are being visited. */
    private int current;

    @SuppressWarnings({"UnusedVariable", "FieldCanBeLocal"}) // Without it, the compiler would drop the reads.
    private long sum;

    /** @param whole whether the finder gives all of a record's candidates, and those are the rows of the answer */
    SearchBlock(SearchPlan plan, Probe probe, KeyBlock records, boolean whole) {
        this.probe = probe;
        this.records = records;
        wantsAll = plan.wanted() == Wanted.ALL || !plan.isRankedByIndex();
        meetsLatestFirst = plan.meetsLatestFirst();
        keys = new BlockKeys(plan, probe, records, whole);
        positions = new int[records.size()];
        scopeSizes = new int[records.size()];
        wantOthers = new boolean[records.size()];
    }

    void findCandidates(Finder finder) {
        if (finder instanceof ExactFinder exact && !exact.hasOverlaps(true)) {
            exact.firstRowsOf(keys.hashes(), positions);
            return;
        }
        sum += finder.touch(keys.hashes());
        for (current = 0; current < positions.length; current++) {
            positions[current] = NO_CANDIDATE;
            try {
                if (keys.isStarted(current)) {
                    keys.setProbe(current);
                    probe.search(finder, this);
                }
            } catch (InvalidValueException e) {
                keys.drop(current);
            }
        }
    }

    /** Only brings the candidates into the CPU's cache. */
    void touch(List<? extends Row> rows) {
        if (rows instanceof FlatRows flat) {
            flat.touch(positions);
            return;
        }
        for (int position : positions) {
            sum += position != NO_CANDIDATE && rows.get(position) instanceof LiveRow live ? live.touch() : 0;
        }
    }

    /** Checks the candidates, where they are all that the table has. */
    RowBlock settle(FlatRows rows, SearchWarnings warnings) {
        PackedRows candidates = rows.getAll(positions);
        boolean[] found = keys.areHeldBy(candidates);
        boolean[] missed = new boolean[found.length];
        boolean checks = warnings.checksRecords();
        for (int index = 0; index < found.length; index++) {
            if (!keys.isStarted(index)) {
                missed[index] = keys.isHopeless(index);
                candidates.lengths()[index] = 0;
            } else if (checks && !passes(index, warnings)) {
                found[index] = false;
            } else {
                missed[index] = positions[index] == NO_CANDIDATE;
                found[index] = !wantOthers[index] && (found[index] || matches(index, candidates));
            }
        }
        answers = new RowBlock(candidates.names(), candidates.columns(), found, missed, new long[found.length]);
        return answers;
    }

    /** The whole answer of the record that has these values, where that is known. */
    @Nullable
    Answer answerOf(List<@Nullable Object> values) {
        int index = records.indexOf(values);
        if (answers == null || index < 0) {
            return null;
        }
        if (answers.found()[index]) {
            return new Answer.Found(List.of(answers.cursorAt(index)));
        }
        return answers.missed()[index] ? Answer.MISSING : null;
    }

    /** Gives the probe the keys of the record that has these values. False when its search was not started. */
    boolean resume(List<@Nullable Object> values) throws InvalidValueException {
        int index = records.indexOf(values);
        boolean started = index >= 0 && keys.isStarted(index);
        if (started) {
            keys.setProbe(index);
        }
        return started;
    }

    @Override
    public boolean visit(int row, int scopeSize) {
        if (positions[current] == NO_CANDIDATE) {
            positions[current] = row;
            scopeSizes[current] = scopeSize;
            return true;
        }
        wantOthers[current] |= wantsAll || scopeSize <= scopeSizes[current] || scopeSizes[current] == Finder.INSIDE;
        return false;
    }

    @Override
    public boolean wantsFarther() {
        return !meetsLatestFirst;
    }

    private boolean passes(int index, SearchWarnings warnings) {
        try {
            warnings.check(records.valuesOf(index));
            return true;
        } catch (InvalidValueException e) {
            return false;
        }
    }

    private boolean matches(int index, PackedRows candidates) {
        if (!candidates.has(index)) {
            return false;
        }
        try {
            keys.setProbe(index);
            return probe.scopeSizeOf(candidates.get(index), scopeSizes[index]) != Probe.NO_MATCH;
        } catch (InvalidValueException e) {
            return false;
        }
    }
}
