package org.nifienrich.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.condition.Containment;
import org.nifienrich.condition.Filter;
import org.nifienrich.condition.Operand;
import org.nifienrich.condition.Term;
import org.nifienrich.source.Answer;
import org.nifienrich.table.index.Finder;
import org.nifienrich.table.index.Keys;
import org.nifienrich.value.InvalidValueException;

/** One record's keys for a plan. It is filled again for each record. */
final class Probe {
    /** The scope size of a row that does not match. */
    static final int NO_MATCH = Integer.MAX_VALUE;

    private final SearchPlan plan;
    private final Criterion[] criteria;

    /** The values that the keys were made of. Constants, attributes and often days are the same for the next record. */
    private final @Nullable Object[] converted;

    private final Term[] terms;

    /** For each term that is simply one of the record's values, which; else -1. */
    private final int[] inputs;

    private final Object[] keys;
    private final int equalities;
    private final List<KeyList> lists = new ArrayList<>();
    private List<@Nullable Object> values = List.of();
    private boolean hasBlankText;

    /** Whether the record has a list where a covering takes an address, a host or other text. */
    private boolean hasSubjectLists;

    private long hash;

    Probe(SearchPlan plan) {
        this.plan = plan;
        criteria = plan.criteria().toArray(new Criterion[0]);
        converted = new @Nullable Object[criteria.length];
        keys = new Object[criteria.length];
        terms = new Term[criteria.length];
        Arrays.setAll(terms, position -> criteria[position].terms().getFirst());
        inputs = new int[criteria.length];
        Arrays.setAll(
                inputs, position -> terms[position].operand() instanceof Operand.Input input ? input.position() : -1);
        equalities = plan.shape().equalities().size();
        for (int position = 0; position < equalities; position++) {
            if (criteria[position].isListed()) {
                lists.add(new KeyList(position, criteria[position]));
            }
        }
    }

    /** False when the record is a miss whatever the table holds. */
    boolean fill(List<@Nullable Object> record) throws InvalidValueException {
        begin(record);
        hasBlankText = false;
        boolean complete;
        try {
            complete = lists.isEmpty() || fillLists();
            for (int position = 0; position < criteria.length; position++) {
                complete &= criteria[position].isListed() || fill(position);
            }
            if (complete && lists.size() > 1) {
                requireFewCombinations();
            }
        } catch (InvalidValueException e) {
            // Beside event.kind = 'ip', the value of a record of another kind need not be an address.
            if (plan.recordFilter().holds(Term.NO_ROW, record)) {
                throw e;
            }
            return false;
        }
        if (!complete || (hasBlankText && plan.keys().areBlank(record))) {
            return false;
        }
        rehash();
        return true;
    }

    /** Moves on to the next key of the lists, the last list changing fastest. False when all have been searched for. */
    boolean advance() {
        for (int index = lists.size() - 1; index >= 0; index--) {
            KeyList list = lists.get(index);
            boolean wrapped = !list.advance();
            keys[list.position()] = list.current();
            if (!wrapped) {
                rehash();
                return true;
            }
        }
        return false;
    }

    /** Copies the keys out. False when the record has lists of them. */
    boolean saveKeys(@Nullable Object[] saved, int from) {
        for (int position = 0; position < keys.length; position++) {
            saved[from + position] = keys[position];
        }
        return lists.isEmpty();
    }

    /** Where the criteria are equalities with some of a record's own values, which those are; else nothing. */
    int[] plainInputs() {
        boolean plain = plan.hasOnlyEqualities()
                && !plan.isListed()
                && Arrays.stream(inputs).allMatch(input -> input >= 0);
        return plain ? inputs : new int[0];
    }

    /** Has the same effect as filling it again with the record whose keys were saved. */
    void restore(List<@Nullable Object> record, @Nullable Object[] saved, int from, long savedHash) {
        begin(record);
        hash = savedHash;
        for (int position = 0; position < keys.length; position++) {
            keys[position] = Objects.requireNonNull(saved[from + position]);
            converted[position] = null;
        }
    }

    /** Which element of the record's list the narrowest scope is being searched for; 0 where there is no such list. */
    int subject() {
        return hasSubjectLists && lists.getFirst().position() == plan.ranking()
                ? lists.getFirst().index()
                : 0;
    }

    long hash() {
        return hash;
    }

    void search(Finder finder, Finder.Visitor visitor) throws InvalidValueException {
        finder.find(
                hash,
                plan.spanning() > 0 ? keys[equalities] : null,
                plan.spanning() > 1 ? keys[equalities + 1] : null,
                visitor);
    }

    /**
     * How well a candidate matches: the less the better, or {@link #NO_MATCH}.
     *
     * @param indexed the scope size that the index gave it
     */
    int scopeSizeOf(Row row, int indexed) throws InvalidValueException {
        int scopeSize = 0;
        try {
            for (int position = 0; position < criteria.length && scopeSize != NO_MATCH; position++) {
                if (position == plan.ranking()) {
                    scopeSize = rank(row, position, indexed);
                } else if (!(indexed == Finder.INSIDE && isEndOfIndexedRange(position))
                        && !criteria[position].accepts(row, keys[position])) {
                    return NO_MATCH;
                }
            }
        } catch (InvalidValueException e) {
            // Only a table that declares no types has a cell that cannot be compared.
            return NO_MATCH;
        }
        Filter filter = plan.filter();
        return scopeSize == NO_MATCH || filter == null || filter.holds(row, values) ? scopeSize : NO_MATCH;
    }

    /** The index takes every null for an open end, so one that is not must still be checked. */
    private boolean isEndOfIndexedRange(int position) {
        return position < equalities + plan.spanning()
                && criteria[position] instanceof Criterion.Bound end
                && end.nullIsOpen();
    }

    private int rank(Row row, int position, int indexed) throws InvalidValueException {
        Criterion.Covering covering = (Criterion.Covering) criteria[position];
        if (position != equalities) {
            return covering.scopeSizeOf(row, keys[position]);
        }
        // A row with a list of scopes is a candidate once for each, and counts only as its narrowest.
        return covering.cover() == Containment.IN_NETWORK || covering.scopeSizeOf(row, keys[position]) == indexed
                ? indexed
                : NO_MATCH;
    }

    private void begin(List<@Nullable Object> record) {
        values = record;
        if (hasSubjectLists) {
            lists.removeIf(list -> list.position() >= equalities);
            hasSubjectLists = false;
        }
    }

    private void rehash() {
        hash = Keys.NO_PARTS;
        for (int position = 0; position < equalities; position++) {
            hash = Keys.hash(hash, keys[position]);
        }
    }

    private boolean fill(int position) throws InvalidValueException {
        Term term = terms[position];
        Object value = inputs[position] >= 0 ? values.get(inputs[position]) : term.valueIn(Term.NO_ROW, values);
        hasBlankText |= value instanceof String text && text.isBlank();
        if (value == null || value.equals(converted[position])) {
            return value != null;
        }
        if (criteria[position] instanceof Criterion.Covering && value instanceof List<?>) {
            return fillSubjects(position);
        }
        Object key = criteria[position].keyOf(term, value);
        if (key != null) {
            keys[position] = key;
            converted[position] = value;
        }
        return key != null;
    }

    /** The list that ranks comes first, so that it changes slowest. */
    private boolean fillSubjects(int position) throws InvalidValueException {
        KeyList subjects = new KeyList(position, criteria[position]);
        if (!subjects.fill(values)) {
            return false;
        }
        lists.add(position == plan.ranking() ? 0 : lists.size(), subjects);
        hasSubjectLists = true;
        keys[position] = subjects.current();
        converted[position] = null;
        return true;
    }

    private boolean fillLists() throws InvalidValueException {
        for (KeyList list : lists) {
            if (!list.fill(values)) {
                return false;
            }
            keys[list.position()] = list.current();
        }
        return true;
    }

    private void requireFewCombinations() throws InvalidValueException {
        if (lists.stream().mapToDouble(KeyList::size).reduce(1, (some, more) -> some * more) > Answer.MAX_ROWS) {
            throw new InvalidValueException("The record's lists make more than 100,000 combinations of keys");
        }
    }
}
