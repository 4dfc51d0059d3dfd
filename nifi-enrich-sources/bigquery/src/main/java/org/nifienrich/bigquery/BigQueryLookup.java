package org.nifienrich.bigquery;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.bigquery.Clauses.Clause;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.Deadline;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LeadingZerosWarning;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.InvalidValueException;

/** Looks keys up with as few billed queries as their types allow: one, unless values keep types of their own. */
record BigQueryLookup(DryRunPlan plan, Jobs jobs, DatabaseOptions options, LeadingZerosWarning leadingZeros)
        implements RemoteLookup<List<Argument>> {
    /** BigQuery takes a request of 10 MB. */
    private static final long MAX_REQUEST_BYTES = 9_000_000;

    /** All the records that the engine holds at once, since a query costs the same for one key as for these. */
    private static final int DEFAULT_BATCH_SIZE = 32_768;

    @Override
    public FieldType.Struct rowType() {
        return plan.rowType();
    }

    @Override
    public boolean hasStableOrder() {
        return (plan.batch() != null && plan.batch().variant().aggregates())
                || plan.clauses().has(Clause.ORDER_BY);
    }

    @Override
    public int batchSize() {
        return plan.batch() == null ? 1 : options.remote().batchSize().orElse(DEFAULT_BATCH_SIZE);
    }

    @Override
    public Optional<List<Argument>> keyOf(List<@Nullable Object> values) throws InvalidValueException {
        List<Argument> key = new ArrayList<>(values.size());
        boolean hopeless = false;
        for (Slot slot : plan.slots()) {
            Object value = values.get(key.size());
            if (slot.column() == SqlType.STRING) {
                leadingZeros.comparedWithText(slot.input(), value);
            }
            Argument argument = slot.argumentOf(value, options.remote().epochUnit());
            hopeless |= slot.decides() && argument.values().isEmpty();
            key.add(argument);
        }
        DryRunPlan.Batch batch = plan.batch();
        return hopeless && batch != null && !batch.query().answersWithoutRows(batch.variant())
                ? Optional.empty()
                : Optional.of(key);
    }

    @Override
    public String origin(Cancellation cancellation) {
        return jobs.account().projectId();
    }

    @Override
    public List<Answer> fetch(List<List<Argument>> keys, Cancellation cancellation, HeapClaim heap)
            throws LookupException {
        if (keys.stream()
                        .flatMap(List::stream)
                        .mapToLong(Argument::requestBytes)
                        .sum()
                > MAX_REQUEST_BYTES) {
            throw new LookupException(
                    Kind.BATCH_REFUSED, "The key is too large for BigQuery, which takes a request of 10 MB");
        }
        Deadline deadline = new Deadline(options.remote().requestTimeout(), cancellation);
        List<List<Argument>> typed = withNullsTyped(keys);
        Map<List<Optional<SqlType>>, List<Integer>> groups = IntStream.range(0, keys.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        index -> typed.get(index).stream()
                                .map(argument -> Optional.ofNullable(argument.type()))
                                .toList(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        Answer[] answers = new Answer[keys.size()];
        for (List<Integer> group : groups.values()) {
            Iterator<Answer> found =
                    ask(group.stream().map(typed::get).toList(), deadline, heap).iterator();
            group.forEach(index -> answers[index] = found.next());
        }
        leadingZeros.answered(List.of(answers));
        return List.of(answers);
    }

    /** A null takes the type of another key's value, so that it needs no query of its own. */
    private List<List<Argument>> withNullsTyped(List<List<Argument>> keys) {
        if (!plan.hasUntypedSlots()) {
            return keys;
        }
        List<Optional<SqlType>> types = IntStream.range(0, plan.slots().size())
                .mapToObj(position -> keys.stream()
                        .flatMap(key -> Stream.ofNullable(key.get(position).type()))
                        .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .max(Map.Entry.comparingByValue())
                        .map(Map.Entry::getKey))
                .toList();
        return keys.stream()
                .map(key -> IntStream.range(0, key.size())
                        .mapToObj(position -> key.get(position)
                                .typedAs(types.get(position)
                                        .orElse(plan.standIns().get(position).type())))
                        .toList())
                .toList();
    }

    private List<Answer> ask(List<List<Argument>> keys, Deadline deadline, HeapClaim heap) throws LookupException {
        DryRunPlan.Batch batch = plan.batch();
        try {
            if (batch == null) {
                return runAsWritten(plan.clauses().sql(), keys.getFirst(), deadline, heap);
            }
            // This comes first, so that its fault does not waste a batch that is paid for.
            Answer unmatched = batch.query().answersWithoutRows(batch.variant())
                    ? answerWithoutRows(deadline, heap)
                    : Answer.MISSING;
            Statement statement = batch.query().statement(batch.variant(), plan.slots(), keys);
            Results results = new Results(plan, keys.size(), batch.query(), options.rowsPerKey(), heap);
            return jobs.run(statement, plan.estimate(), results, deadline).stream()
                    .map(answer -> answer instanceof Answer.Missing ? unmatched : answer)
                    .toList();
        } catch (LookupException e) {
            if (plan.hasUntypedSlots() && BigQueryFaults.hasReason(e, BigQueryFaults.INVALID_QUERY)) {
                return Collections.nCopies(keys.size(), Answer.Failed.permanently(e.reason()));
            }
            throw e;
        }
    }

    /** What an aggregate gives when no row matches. It is the same for every key, and scans nothing. */
    private Answer answerWithoutRows(Deadline deadline, HeapClaim heap) throws LookupException {
        int start = plan.clauses().start(Clause.WHERE);
        int end = plan.clauses().end(Clause.WHERE);
        SqlTemplate nothing =
                plan.clauses().sql().replace(end, end, ") AND FALSE ").replace(start, start, " (");
        return runAsWritten(nothing, plan.standIns(), deadline, heap).getFirst();
    }

    private List<Answer> runAsWritten(SqlTemplate sql, List<Argument> key, Deadline deadline, HeapClaim heap)
            throws LookupException {
        Results results = new Results(plan, 1, null, options.rowsPerKey(), heap);
        return jobs.run(DryRunPlan.asWritten(sql, plan.slots(), key), plan.estimate(), results, deadline);
    }
}
