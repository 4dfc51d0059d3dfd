package org.nifienrich.join;

import org.jspecify.annotations.Nullable;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/**
 * The records of a block, each with the row at its index. Most plans keep all of a record and add some of the row's columns,
 * and a format can carry those out with no object for any record.
 */
public final class Run {
    private final Node[] records;
    private final RowBlock rows;
    private final Edits edits;
    private @Nullable JoinPlan plan;
    private RowBlock.Column[] columns = {};
    private RowBlock.@Nullable Texts[] texts = {};

    Run(Node[] records, RowBlock rows, Edits edits) {
        this.records = records;
        this.rows = rows;
        this.edits = edits;
    }

    public Node record(int index) {
        return records[index];
    }

    /** The plan of a record if it only adds columns after the record's own fields; else null. */
    @SuppressWarnings("ReferenceEquality") // Identity is only the quick way to the same answer.
    public @Nullable JoinPlan planOf(Shape record) {
        try {
            JoinPlan own = edits.plan(record);
            return own == plan ? own : follow(own);
        } catch (InvalidValueException e) {
            // Writing the record by itself meets this again.
            return null;
        }
    }

    /** The columns that the last plan adds, in order. */
    public RowBlock.Column[] columns() {
        return columns;
    }

    /** The text of each of those. */
    public RowBlock.@Nullable Texts[] texts() {
        return texts;
    }

    private @Nullable JoinPlan follow(JoinPlan own) {
        int[] added = own.addedResults();
        if (added == null) {
            return null;
        }
        if (added.length != columns.length) {
            columns = new RowBlock.Column[added.length];
            texts = new RowBlock.@Nullable Texts[added.length];
        }
        for (int index = 0; index < added.length; index++) {
            columns[index] = rows.columns()[added[index]];
            texts[index] = columns[index].texts();
        }
        plan = own;
        return own;
    }
}
