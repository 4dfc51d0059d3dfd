package org.nifienrich.table;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.table.index.Keys;
import org.nifienrich.table.row.PackedRows;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Spelling;

/** The keys of a block of records for one plan, and their hashes. Where a key is a record's own text, that is never decoded. */
final class BlockKeys {
    private final SearchPlan plan;
    private final Probe probe;
    private final KeyBlock records;
    private final int width;

    /** The keys that the probe made, of each record in turn. */
    private final @Nullable Object[] made;

    private final long[] hashes;

    /** For each record, whether its keys are spellings, whether they were made, and whether it can match nothing. */
    private final boolean[] spelled;

    private final boolean[] started;
    private final boolean[] hopeless;

    /** For each criterion, the record's value that is its key as it is spelled. It is empty unless all have one. */
    private final int[] inputs;

    /** @param compared whether {@link #areHeldBy} will be asked, without which every key must be decoded anyway */
    BlockKeys(SearchPlan plan, Probe probe, KeyBlock records, boolean compared) {
        this.plan = plan;
        this.probe = probe;
        this.records = records;
        width = plan.criteria().size();
        made = new @Nullable Object[records.size() * width];
        hashes = new long[records.size()];
        spelled = new boolean[records.size()];
        started = new boolean[records.size()];
        hopeless = new boolean[records.size()];
        inputs = compared ? probe.inputsAsText() : new int[0];
        hashSpellings();
        for (int index = 0; index < hashes.length; index++) {
            started[index] = spelled[index] || (records.asks(index) && make(index));
        }
    }

    long[] hashes() {
        return hashes;
    }

    /** False where the record has no keys, or lists of them. */
    boolean isStarted(int index) {
        return started[index];
    }

    boolean isHopeless(int index) {
        return hopeless[index];
    }

    /** Leaves the record to the search itself. */
    void drop(int index) {
        started[index] = false;
    }

    /** Gives the probe the keys of a record that is started. */
    void setProbe(int index) throws InvalidValueException {
        if (spelled[index]) {
            probe.fill(records.valuesOf(index));
        } else {
            probe.restore(records.valuesOf(index), made, index * width, hashes[index]);
        }
    }

    /** Under equalities alone, most candidates hold the very key, which one short loop can show for a whole column. */
    boolean[] areHeldBy(PackedRows candidates) {
        boolean[] same = plan.hasOnlyEqualities() ? started.clone() : new boolean[started.length];
        for (int part = 0; part < width && plan.hasOnlyEqualities(); part++) {
            int column = plan.shape().equalities().get(part).storedPosition();
            for (int index = 0; index < same.length; index++) {
                Object key = spelled[index] ? records.spellingOf(index, inputs[part]) : made[index * width + part];
                same[index] &= column >= 0 && key != null && candidates.holds(index, column, key);
            }
        }
        return same;
    }

    private void hashSpellings() {
        Arrays.fill(hashes, Keys.NO_PARTS);
        Arrays.fill(spelled, inputs.length > 0);
        for (int input : inputs) {
            for (int index = 0; index < hashes.length; index++) {
                Spelling key = records.spellingOf(index, input);
                if (key != null && records.asks(index)) {
                    hashes[index] = Keys.hashText(hashes[index], key);
                } else {
                    spelled[index] = false;
                }
            }
        }
    }

    private boolean make(int index) {
        try {
            if (!probe.fill(records.valuesOf(index))) {
                hopeless[index] = true;
                return false;
            }
        } catch (InvalidValueException e) {
            // The search itself meets this again, and reports it.
            return false;
        }
        hashes[index] = probe.hash();
        return probe.saveKeys(made, index * width);
    }
}
