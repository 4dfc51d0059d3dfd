package org.nifienrich.table;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.table.index.Finder;
import org.nifienrich.table.index.IndexShape;
import org.nifienrich.table.index.Keys;
import org.nifienrich.value.InvalidValueException;

/** One record's keys for a plan. It is filled again for each record. */
final class Probe {
    private final Plan plan;
    private final Criterion[] criteria;
    /** The values that the keys were made of. Constants, attributes and often days are the same for the next record. */
    private final @Nullable Object[] converted;

    private final Object[] keys;
    private final int equalities;
    /** The criterion that the index answers exactly, or -1. */
    private final int proven;

    private long hash;

    Probe(Plan plan) {
        this.plan = plan;
        criteria = plan.criteria().toArray(Criterion[]::new);
        converted = new @Nullable Object[criteria.length];
        keys = new Object[criteria.length];
        equalities = plan.shape().equalities().size();
        proven = plan.shape().span() instanceof IndexShape.Networks ? equalities : -1;
    }

    /** False when a value is null, which is a miss. */
    boolean fill(List<@Nullable Object> values) throws InvalidValueException {
        boolean complete = true;
        hash = Keys.NO_PARTS;
        for (int position = 0; position < criteria.length; position++) {
            complete &= fill(position, criteria[position].operand().valueIn(values));
        }
        for (int position = 0; complete && position < equalities; position++) {
            hash = Keys.hash(hash, keys[position]);
        }
        return complete;
    }

    long hash() {
        return hash;
    }

    void search(Finder finder, Finder.Visitor visitor) {
        finder.find(
                hash,
                plan.spanning() > 0 ? keys[equalities] : null,
                plan.spanning() > 1 ? keys[equalities + 1] : null,
                visitor);
    }

    boolean accepts(Row row) {
        try {
            for (int position = 0; position < criteria.length; position++) {
                if (position != proven && !criteria[position].accepts(row, keys[position])) {
                    return false;
                }
            }
            return true;
        } catch (InvalidValueException e) {
            // Only a table that declares no types has a cell that cannot be compared.
            return false;
        }
    }

    private boolean fill(int position, @Nullable Object value) throws InvalidValueException {
        if (value == null || value.equals(converted[position])) {
            return value != null;
        }
        try {
            Object key = criteria[position].keyOf(value);
            if (key != null) {
                keys[position] = key;
                converted[position] = value;
            }
            return key != null;
        } catch (InvalidValueException e) {
            throw e.in(plan.match().nameOf(criteria[position].operand()));
        }
    }
}
