package org.nifienrich.pipeline;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.format.Format;
import org.nifienrich.join.Node;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/**
 * Holds a FlowFile's verdicts back until its last row has shown the row type. A small FlowFile stays in memory with its
 * records. A large one spills the verdicts and is written as a draft, under the type of its first rows; only if a later
 * row changes that type is it read again. Nothing is looked up twice.
 */
final class FirstPass implements Closeable {
    private static final long MEMORY_BYTES = 4L << 20;

    private final Content content;
    private final Format.Input input;
    private final Joiners joiners;
    private final InferredType rowType;
    private final List<Node> records = new ArrayList<>();
    private final List<Verdict> verdicts = new ArrayList<>();
    private long weight;
    private @Nullable Spill spill;
    private @Nullable Outputs draft;

    interface Reader {
        Format.Input open() throws IOException;
    }

    FirstPass(Content content, Format.Input input, Joiners joiners, InferredType rowType) {
        this.content = content;
        this.input = input;
        this.joiners = joiners;
        this.rowType = rowType;
    }

    /** Records come in their order. */
    void add(long number, Node record, Verdict verdict) throws IOException {
        if (verdict instanceof Verdict.Joined joined) {
            joined.rows().forEach(rows -> rows.forEach(this::observe));
        }
        if (spill != null) {
            spill.write(verdict);
            continueDraft(number, record, verdict);
            return;
        }
        records.add(record);
        verdicts.add(verdict);
        weight += record.weight() + (verdict instanceof Verdict.Joined joined ? Values.weight(joined.rows()) : 0);
        if (weight > MEMORY_BYTES) {
            spill = new Spill();
            for (Verdict held : verdicts) {
                spill.write(held);
            }
            beginDraft();
            records.clear();
            verdicts.clear();
        }
    }

    /** The outputs with every record. The reader gives the records again, when they were too many to keep. */
    Outputs finish(Reader reader, Runnable stopCheck) throws IOException, InvalidValueException {
        if (draft != null) {
            return draft;
        }
        Outputs outputs = writeHeld();
        if (spill != null) {
            try (Format.Input again = reader.open()) {
                long number = 0;
                for (Node record = again.next(); record != null; record = again.next()) {
                    stopCheck.run();
                    outputs.write(++number, record, spill.read());
                }
            }
        }
        return outputs;
    }

    private void observe(Row row) {
        if (rowType.widenFor(row)) {
            dropDraft();
        }
    }

    private Outputs writeHeld() throws IOException, InvalidValueException {
        Outputs outputs = new Outputs(content, input, joiners.joinerFor(rowType.current(), false));
        for (int index = 0; index < records.size(); index++) {
            outputs.write(index + 1L, records.get(index), verdicts.get(index));
        }
        return outputs;
    }

    // A draft's fault may be that of its unfinished type. If it is not, the second pass meets it again and reports it.
    private void beginDraft() {
        try {
            draft = writeHeld();
        } catch (IOException | InvalidValueException | RuntimeException e) {
            dropDraft();
        }
    }

    private void continueDraft(long number, Node record, Verdict verdict) {
        try {
            if (draft != null) {
                draft.write(number, record, verdict);
            }
        } catch (IOException | InvalidValueException | RuntimeException e) {
            dropDraft();
        }
    }

    private void dropDraft() {
        draft = null;
        content.discardOutputs();
    }

    @Override
    public void close() throws IOException {
        if (spill != null) {
            spill.close();
        }
    }
}
