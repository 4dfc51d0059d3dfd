package org.nifienrich.bigquery;

import com.google.api.services.bigquery.model.QueryParameter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.template.SqlTemplate;

/**
 * What dry runs have shown of a query.
 *
 * @param standIns values that BigQuery took in a dry run; their types also serve for nulls that no column types
 * @param batch null where each key is a query
 */
record DryRunPlan(
        Clauses clauses,
        List<Slot> slots,
        List<Argument> standIns,
        Account.Estimate estimate,
        Struct rowType,
        @Nullable Batch batch) {

    record Batch(BatchQuery query, BatchQuery.Variant variant, long bytes) {}

    /** The query as the user wrote it. */
    static Statement asWritten(SqlTemplate sql, List<Slot> slots, List<Argument> key) {
        List<QueryParameter> parameters = IntStream.range(0, key.size())
                .filter(position -> !key.get(position).isUntypedNull())
                .mapToObj(position -> key.get(position).named(BatchQuery.field(position)))
                .toList();
        return new Statement(
                sql.text(position -> slots.get(position).sql(key.get(position), "@" + BatchQuery.field(position))),
                parameters);
    }

    /** Whether values reach BigQuery in a type of their own, which it may refuse. */
    boolean hasUntypedSlots() {
        return slots.stream().anyMatch(slot -> slot.column() == null);
    }
}
