package org.nifienrich.bigquery;

import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.bigquery.Account.Estimate;
import org.nifienrich.bigquery.Clauses.Clause;
import org.nifienrich.source.Deadline;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.template.SqlTemplate;

/** Learns a query's key types, its columns and its batch form, by dry runs alone. */
record DryRunPlanner(
        Account account,
        OpeningCache cache,
        Deadline deadline,
        Clauses clauses,
        Map<Integer, ComparedColumn> keyColumns) {
    /** Plain NULL suits any function's argument, but BigQuery may refuse it beside an operator. */
    private static final List<Optional<SqlType>> STAND_IN_TYPES =
            List.of(Optional.empty(), Optional.of(SqlType.STRING), Optional.of(SqlType.INT64));

    private static final int MAX_TRIES = 27;
    private static final Pattern ABOUT_A_STAND_IN = Pattern.compile("literal NULL|No matching signature");

    /** The first of several spellings that BigQuery takes. */
    private record Accepted(int choice, Estimate estimate) {}

    DryRunPlan plan(boolean batched) throws LookupException {
        SqlTemplate sql = clauses.sql();
        List<Slot> slots = slots();
        boolean untyped = slots.stream().anyMatch(slot -> slot.column() == null);
        List<List<Argument>> tries = standInsFor(slots);
        Accepted written = firstAccepted(
                tries.stream().map(key -> DryRunPlan.asWritten(sql, slots, key)).toList());
        Estimate estimate = written.estimate();
        Struct rowType = ResultSchema.typeOf(estimate.columns());
        if (untyped && !clauses.havePlaceholdersOnlyInWhere()) {
            // A placeholder may be selected, and then each record's value decides a column's type.
            Map<String, FieldType> fields = new LinkedHashMap<>(rowType.fields());
            fields.replaceAll((name, type) -> FieldType.Scalar.ANY);
            rowType = Struct.of(fields);
        }
        List<Argument> standIns = tries.get(written.choice());
        return new DryRunPlan(clauses, slots, standIns, estimate, rowType, batched ? batchOf(slots, standIns) : null);
    }

    /** One type for all that no column types, and then mixtures. */
    private static List<List<Argument>> standInsFor(List<Slot> slots) {
        Stream<List<Argument>> alike = STAND_IN_TYPES.stream()
                .map(type -> slots.stream()
                        .map(slot -> slot.standIn(type.orElse(null)))
                        .toList());
        List<List<Argument>> choices = slots.stream()
                .map(slot -> STAND_IN_TYPES.stream()
                        .map(type -> slot.standIn(type.orElse(null)))
                        .distinct()
                        .toList())
                .toList();
        boolean fewMixtures =
                choices.stream().mapToDouble(List::size).reduce(1, (product, size) -> product * size) <= MAX_TRIES;
        return Stream.concat(alike, fewMixtures ? Lists.cartesianProduct(choices).stream() : Stream.empty())
                .distinct()
                .toList();
    }

    private DryRunPlan.Batch batchOf(List<Slot> slots, List<Argument> standIns) throws LookupException {
        BatchQuery query = new BatchQuery(clauses, keyColumns);
        List<BatchQuery.Variant> variants = query.variants();
        try {
            Accepted accepted = firstAccepted(variants.stream()
                    .map(variant -> query.statement(variant, slots, List.of(standIns)))
                    .toList());
            return new DryRunPlan.Batch(
                    query, variants.get(accepted.choice()), accepted.estimate().bytes());
        } catch (LookupException e) {
            BigQueryFaults.throwUnlessInvalidQuery(e);
            throw LookupException.rejected(
                    BigQuerySource.unbatchable("BigQuery does not take it joined to a batch of keys") + ". "
                            + e.reason());
        }
    }

    private List<Slot> slots() throws LookupException {
        List<Slot> slots = new ArrayList<>();
        Map<ComparedColumn, Optional<SqlType>> types = new HashMap<>();
        for (int position = 0; position < clauses.sql().parameters().size(); position++) {
            ComparedColumn column = keyColumns.get(position);
            if (column != null && !types.containsKey(column)) {
                types.put(column, typeOf(column));
            }
            SqlType type = types.getOrDefault(column, Optional.empty()).orElse(null);
            slots.add(Slot.at(clauses.sql(), position, type, column != null && type != null && column.decides()));
        }
        return slots;
    }

    /** Empty when BigQuery does not know the column there; the dry run of the query itself then says why, or passes. */
    private Optional<SqlType> typeOf(ComparedColumn column) throws LookupException {
        String select = clauses.preamble() + "SELECT " + column.name() + " FROM " + column.from() + " WHERE ";
        List<Statement> probes = new ArrayList<>(List.of(new Statement(select + "FALSE LIMIT 0", List.of())));
        if (clauses.has(Clause.WHERE) && clauses.havePlaceholdersOnlyInWhere()) {
            // A table may demand a filter on its partitions.
            probes.add(new Statement(
                    select
                            + clauses.condition("")
                                    .text(position -> keyColumns.containsKey(position)
                                            ? " " + keyColumns.get(position).name() + " "
                                            : " NULL "),
                    List.of()));
        }
        try {
            TableFieldSchema field = firstAccepted(probes).estimate().columns().getFirst();
            return ResultSchema.isRepeated(field) ? Optional.empty() : SqlType.named(field.getType());
        } catch (LookupException e) {
            if (!BigQueryFaults.hasReason(e, BigQueryFaults.INVALID_QUERY) && !BigQueryFaults.hasReason(e, "invalid")) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** When there is none, throws the refusal most likely to be about the query itself. */
    private Accepted firstAccepted(List<Statement> statements) throws LookupException {
        List<LookupException> refusals = new ArrayList<>();
        for (Statement statement : statements) {
            try {
                Statement alike = new Statement(OpeningCache.withoutLiterals(statement.sql()), statement.parameters());
                return new Accepted(refusals.size(), cache.get(alike, () -> account.dryRun(statement, deadline)));
            } catch (LookupException e) {
                BigQueryFaults.throwUnlessInvalidQuery(e);
                refusals.add(e);
            }
        }
        throw refusals.stream()
                .filter(refusal -> !ABOUT_A_STAND_IN.matcher(refusal.reason()).find())
                .findFirst()
                .orElse(refusals.getFirst());
    }
}
