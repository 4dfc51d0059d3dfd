package org.nifienrich.pipeline;

import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/** Judges the records of one FlowFile's blocks, and gives them to its outputs or else to its first pass. Only one of those is there. */
record BlockWriter(
        MatchPolicy policy,
        WritingHeap heap,
        @Nullable Outputs outputs,
        @Nullable FirstPass firstPass) implements Closeable {
    /** Writes this record, and those after it that each have one row. False when it must wait for an answer. */
    boolean write(Block block, int record) throws LookupException, InvalidValueException, IOException {
        RowBlock rows = outputs == null ? null : policy.soleRowsFrom(block, record);
        if (outputs != null && rows != null && rows.found()[record]) {
            int end = rows.endOfRun(record);
            block.takeSoleRows(record, end);
            policy.sawSoleRows(rows, record, end);
            outputs.write(block, rows, record, end);
            return true;
        }
        boolean ready = block.isReady(record, heap.budget().largestComputation());
        if (ready) {
            writeVerdict(block, record);
            block.markWritten(record, record + 1);
        }
        return ready;
    }

    /** The outputs with every record. The reader gives the records again, for a second pass. */
    Outputs finish(FirstPass.Reader reader, Runnable stopCheck) throws IOException, InvalidValueException {
        Outputs whole =
                outputs != null ? outputs : Objects.requireNonNull(firstPass).finish(reader, stopCheck);
        whole.tally().missesByAlias = policy.joinMisses().byAlias();
        return whole;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(firstPass, outputs);
    }

    private void writeVerdict(Block block, int record) throws LookupException, InvalidValueException, IOException {
        try {
            Verdict verdict = policy.verdictOn(block, record);
            if (outputs != null) {
                outputs.write(block.numberOf(record), block.record(record), verdict);
            } else if (firstPass != null) {
                firstPass.add(block.numberOf(record), block.record(record), verdict);
            }
        } finally {
            heap.recordWritten();
        }
    }
}
