package org.nifienrich.table.query;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.criteria.TableMatch.Wanted;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/** Answers the records of one FlowFile, by searching the tables in turn as nested loops do. */
final class QueryLookup implements LocalLookup {
    /** Bounds the work for a record whose rows multiply, even if a later JOIN drops them all. */
    private static final int MAX_STEPS = 10 * Answer.MAX_ROWS;

    private final JoinQuery query;
    private final List<LocalLookup> lookups;
    private final JoinedColumns columns;
    private final JoinedOrder order;
    private final boolean firstOnly;
    private final boolean mayWait;

    /** The rows of the joins so far. */
    private final @Nullable Row[] rows;

    /** For each join that reads only the record, its answer once it has been searched. */
    private final @Nullable Answer[] known;

    /** The record's values, and after them those that joins take from earlier tables. */
    private final List<@Nullable Object> extended;

    private final List<@Nullable Row[]> found = new ArrayList<>();
    private final JoinOutcomes outcomes;

    /** Whether a LEFT JOIN that fails gives nulls. */
    private final boolean continues;

    /** For each such join, the fault of its whole table, which is then not asked again. */
    private final @Nullable Answer[] faults;

    private Answer.@Nullable Failed failure;
    private int steps;

    QueryLookup(JoinQuery query, List<LocalLookup> lookups, JoinedColumns columns, boolean continues) {
        this.continues = continues;
        outcomes = new JoinOutcomes(query, columns::joinsOf);
        faults = new @Nullable Answer[lookups.size()];
        this.query = query;
        this.lookups = lookups;
        this.columns = columns;
        firstOnly = query.wanted() == Wanted.FIRST;
        mayWait = lookups.stream().anyMatch(LocalLookup::mayWait);
        order = new JoinedOrder(query, lookups);
        rows = new @Nullable Row[lookups.size()];
        known = new @Nullable Answer[lookups.size()];
        extended = Arrays.asList(
                new @Nullable Object[query.inputs().size() + query.borrowed().size()]);
    }

    @Override
    public FieldType.Struct rowType() {
        return columns.rowType();
    }

    @Override
    public boolean mayWait() {
        return mayWait;
    }

    @Override
    public boolean isStale() {
        for (LocalLookup lookup : lookups) {
            if (lookup.isStale()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Optional<Duration> age() {
        return lookups.stream().flatMap(lookup -> lookup.age().stream()).max(Comparator.naturalOrder());
    }

    @Override
    public void release() {
        lookups.forEach(LocalLookup::release);
    }

    @Override
    public boolean hasStableOrder() {
        return lookups.stream().allMatch(LocalLookup::hasStableOrder);
    }

    @Override
    public @Nullable RowBlock expect(KeyBlock upcoming) {
        return new BlockJoin(query, columns, upcoming).run(lookups);
    }

    @Override
    public Answer find(List<@Nullable Object> values) throws InvalidValueException, LookupException {
        failure = null;
        steps = 0;
        outcomes.clear();
        try {
            join(0, values);
            return failure == null ? outcomes.around(answerFor(values), found) : failure;
        } finally {
            // A lookup lives as long as its trigger, and must not keep its last record's rows so long.
            Arrays.fill(known, null);
            found.clear();
        }
    }

    private Answer answerFor(List<@Nullable Object> values) throws InvalidValueException {
        if (found.size() == 1) {
            return new Answer.Found(List.of(columns.rowOf(found.getFirst(), values)));
        }
        found.sort(order);
        List<Row> answer = new ArrayList<>(found.size());
        for (@Nullable Row[] joined : found) {
            answer.add(columns.rowOf(joined, values));
        }
        return Answer.of(answer);
    }

    /** Joins this table and those after it to the rows so far. False ends the search. */
    private boolean join(int join, List<@Nullable Object> values) throws InvalidValueException, LookupException {
        if (++steps > MAX_STEPS || found.size() > Answer.MAX_ROWS) {
            failure = (Answer.Failed) Answer.TOO_MANY_ROWS;
            return false;
        }
        if (join == rows.length) {
            return !columns.passes(rows, values) || keep();
        }
        Answer answer = search(join, values);
        if (answer instanceof Answer.Found matching) {
            outcomes.sawRows(join);
            for (int index = 0; index < matching.rows().size(); index++) {
                rows[join] = matching.rows().get(index);
                if (!join(join + 1, values)) {
                    return false;
                }
            }
            return true;
        }
        if (!(answer instanceof Answer.Failed failed)) {
            outcomes.sawNoRow(join);
        } else if (goesOnWithout(join)) {
            outcomes.sawFailure(join, failed);
        } else {
            failure = new Answer.Failed(query.joins().get(join).alias() + ": " + failed.reason(), failed.retryable());
            return false;
        }
        rows[join] = null;
        return !query.joins().get(join).optional() || join(join + 1, values);
    }

    private Answer search(int join, List<@Nullable Object> values) throws InvalidValueException, LookupException {
        List<Integer> borrows = query.joins().get(join).borrows();
        if (borrows.isEmpty()) {
            Answer answer = known[join] == null ? ask(join, values) : known[join];
            known[join] = answer;
            return answer;
        }
        for (int position = 0; position < values.size(); position++) {
            extended.set(position, values.get(position));
        }
        for (int position : borrows) {
            extended.set(
                    query.inputs().size() + position, columns.borrowed(position).valueIn(rows));
        }
        return ask(join, extended);
    }

    private Answer ask(int join, List<@Nullable Object> values) throws InvalidValueException, LookupException {
        if (!goesOnWithout(join)) {
            return lookups.get(join).find(values);
        }
        try {
            return faults[join] == null ? lookups.get(join).find(values) : faults[join];
        } catch (InvalidValueException e) {
            return Answer.Failed.permanently(String.valueOf(e.getMessage()));
        } catch (LookupException e) {
            if (e.keepsFlowFileQueued()) {
                throw e;
            }
            Answer fault = new Answer.Failed(e.reason(), e.mayPass());
            faults[join] = fault;
            return fault;
        }
    }

    private boolean goesOnWithout(int join) {
        return continues && query.joins().get(join).optional();
    }

    private boolean keep() {
        if (!firstOnly || found.isEmpty()) {
            found.add(rows.clone());
        } else if (order.compare(rows, found.getFirst()) < 0) {
            found.set(0, rows.clone());
        }
        return !firstOnly || !query.order().isEmpty();
    }
}
