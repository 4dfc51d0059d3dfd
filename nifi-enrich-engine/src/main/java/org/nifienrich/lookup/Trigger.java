package org.nifienrich.lookup;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.heap.Overflow;
import org.nifienrich.source.Answer;
import org.nifienrich.value.RowBlock;

/**
 * What one trigger gives its lookups.
 *
 * @param heap the processor's share for replies, rows and answers
 * @param stopCheck ends any wait by throwing
 */
public record Trigger(
        Function<FieldType.Struct, Trimmer> trimmers,
        Redactor redactor,
        HeapBudget.Share heap,
        Overflow overflow,
        Runnable stopCheck) {
    /** Leaves only the rows and fields that the join uses. It is for one row type and one thread. */
    public interface Trimmer {
        Answer trim(Answer.Found found);

        /** Null where each row must be trimmed by itself. */
        @Nullable
        RowBlock trim(RowBlock rows);
    }
}
