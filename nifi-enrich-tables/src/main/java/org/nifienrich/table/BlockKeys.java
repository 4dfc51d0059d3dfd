package org.nifienrich.table;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.table.index.KeyColumn;
import org.nifienrich.table.index.Keys;
import org.nifienrich.table.row.PackedRows;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Spellings;

/** The keys of a block of records for one plan, and their hashes. Where a key is a record's own text, that is never decoded. */
final class BlockKeys {
    private final SearchPlan plan;
    private final Probe probe;
    private final KeyBlock records;
    private final int width;

    /** The keys of each record in turn. One that is compared as it is spelled is null. */
    private final @Nullable Object[] made;

    private final long[] hashes;

    /** For each record, whether its keys were made column by column, without the probe. */
    private final boolean[] direct;

    /** For each of the equalities, the record's value that it takes. It is empty unless that is all that the plan has. */
    private final int[] inputs;

    private final boolean[] started;

    /** For each record, whether it is a miss whatever the table holds. */
    private final boolean[] hopeless;

    /** @param compared whether {@link #areHeldBy} will be asked, without which every key must be decoded anyway */
    BlockKeys(SearchPlan plan, Probe probe, KeyBlock records, boolean compared) {
        this.plan = plan;
        this.probe = probe;
        this.records = records;
        width = plan.criteria().size();
        made = new @Nullable Object[records.size() * width];
        hashes = new long[records.size()];
        direct = new boolean[records.size()];
        started = new boolean[records.size()];
        hopeless = new boolean[records.size()];
        inputs = compared ? probe.plainInputs() : new int[0];
        Arrays.fill(hashes, Keys.NO_PARTS);
        Arrays.fill(direct, inputs.length > 0);
        for (int part = 0; part < inputs.length; part++) {
            makeColumn(part);
        }
        for (int index = 0; index < hashes.length; index++) {
            started[index] = direct[index] || (records.asks(index) && make(index));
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
        if (direct[index]) {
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
                Object key = made[index * width + part];
                same[index] = same[index]
                        && column >= 0
                        && (key != null
                                ? candidates.holds(index, column, key)
                                : candidates.holds(
                                        index, column, records.spellings(), records.placeOf(index, inputs[part])));
            }
        }
        return same;
    }

    private void makeColumn(int part) {
        KeyColumn column = plan.shape().equalities().get(part);
        Spellings spellings = records.spellings();
        boolean asText = column.takesTextAsItIs();
        int input = inputs[part];
        for (int index = 0; index < hashes.length; index++) {
            int place = records.placeOf(index, input);
            if (!records.asks(index)) {
                direct[index] = false;
            } else if (asText && spellings.has(place)) {
                hashes[index] =
                        Keys.hash(hashes[index], spellings.bytes(place), spellings.start(place), spellings.end(place));
            } else {
                Object key = keyOf(column, records.valueOf(index, input));
                direct[index] &= key != null;
                made[index * width + part] = key;
                hashes[index] = key == null ? 0 : Keys.hash(hashes[index], key);
            }
        }
    }

    /** Null where the probe must decide. */
    private static @Nullable Object keyOf(KeyColumn column, @Nullable Object value) {
        try {
            return value instanceof String text && text.isBlank() ? null : column.keyOfOperand(value);
        } catch (InvalidValueException e) {
            return null;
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
