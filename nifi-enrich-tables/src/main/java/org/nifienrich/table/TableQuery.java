package org.nifienrich.table;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.Row;
import org.nifienrich.condition.Term;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.table.index.OrderedLookup;
import org.nifienrich.template.KeyInputs;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** A match that is being opened for one FlowFile. The table says which rows it runs on. */
public final class TableQuery {
    private final TableMatch match;
    private final Warnings warnings;

    @FunctionalInterface
    public interface Partitions {
        /** Called for each record. It may throw NOT_READY. */
        LiveTable tableOf(String key) throws LookupException;
    }

    TableQuery(TableMatch match, Warnings warnings) {
        this.match = match;
        this.warnings = warnings;
    }

    public OrderedLookup on(LiveTable table) throws LookupException {
        return table.open(match, warnings);
    }

    /** Looks each record up in the table of the value that the match equates with this column. */
    public OrderedLookup onPartitions(String column, Partitions partitions) throws LookupException {
        return new PartitionedLookup(match.requireEquality(column), partitions);
    }

    LocalLookup on(Refresher loaded) throws LookupException {
        return loaded.open(match, warnings);
    }

    private final class PartitionedLookup implements OrderedLookup {
        private final Term partitionKey;
        private final Partitions partitions;
        private final IdentityHashMap<LiveTable, OrderedLookup> opened = new IdentityHashMap<>();
        private final KeyInputs keys = match.keys();
        private @Nullable OrderedLookup last;

        PartitionedLookup(Term partitionKey, Partitions partitions) {
            this.partitionKey = partitionKey;
            this.partitions = partitions;
        }

        @Override
        public FieldType.Struct rowType() {
            return FieldType.Struct.FREE_FORM;
        }

        @Override
        public @Nullable Object sortKeyOf(Row row, int key) {
            return Objects.requireNonNull(last).sortKeyOf(row, key);
        }

        @Override
        public Answer find(List<@Nullable Object> values) throws InvalidValueException, LookupException {
            Object key;
            try {
                key = Values.forComparison(partitionKey.valueIn(Term.NO_ROW, values), Scalar.TEXT, match.unit());
            } catch (InvalidValueException e) {
                throw e.in(partitionKey.operand());
            }
            if (key == null || keys.areBlank(values)) {
                return Answer.MISSING;
            }
            LiveTable table = partitions.tableOf((String) key);
            OrderedLookup lookup = opened.get(table);
            if (lookup == null) {
                lookup = on(table);
                opened.put(table, lookup);
            }
            last = lookup;
            return lookup.find(values);
        }
    }
}
