package org.nifienrich.bigquery;

import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableRow;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RowCollector;

/** Turns the pages of one query into an answer for each of its keys. */
final class Results {
    private final DryRunPlan plan;
    private final List<String> names;

    private final @Nullable BatchQuery batch;
    private final int rowsPerKey;
    private final RowCollector rows;
    private final int[] counts;
    private final long[] seen;

    /** The rows of a batch end with their key's ordinal. */
    Results(DryRunPlan plan, int keys, @Nullable BatchQuery batch, int rowsPerKey, HeapClaim heap) {
        this.plan = plan;
        this.names = plan.estimate().columns().stream()
                .map(TableFieldSchema::getName)
                .toList();

        this.batch = batch;
        this.rowsPerKey = rowsPerKey;
        this.rows = new RowCollector(keys, heap);
        this.counts = new int[keys];
        this.seen = new long[keys];
    }

    void add(List<TableFieldSchema> columns, List<TableRow> page) throws LookupException {
        checkUnchanged(columns.subList(0, columns.size() - (batch == null ? 0 : 1)));
        for (TableRow row : page) {
            int key = batch == null
                    ? 0
                    : Integer.parseInt((String) row.getF().getLast().getV());
            if ((batch == null || batch.keeps(seen[key]++)) && counts[key]++ < rowsPerKey) {
                @Nullable Object[] values = new Object[names.size()];
                for (int index = 0; index < values.length; index++) {
                    values[index] = ResultSchema.read(
                            columns.get(index), row.getF().get(index).getV());
                }
                rows.add(key, Row.of(names, values));
            }
        }
    }

    List<Answer> answers() throws LookupException {
        return rows.answers();
    }

    private void checkUnchanged(List<TableFieldSchema> columns) throws LookupException {
        boolean same = names.equals(
                        columns.stream().map(TableFieldSchema::getName).toList())
                && (!plan.rowType().isDeclared() || ResultSchema.typeOf(columns).equals(plan.rowType()));
        if (!same) {
            // A fault of the source makes the engine ask for the columns again.
            throw new LookupException(
                            LookupException.Kind.SCHEMA_CHANGED,
                            "The query's columns changed while the processor ran. A retry takes the new ones")
                    .withoutRetry();
        }
    }
}
