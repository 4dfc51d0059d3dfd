package org.nifienrich.format.json;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.Format;
import org.nifienrich.format.bytes.OutputBuffer;
import org.nifienrich.join.Editor;
import org.nifienrich.join.JoinPlan;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Match;
import org.nifienrich.join.Node;
import org.nifienrich.join.Run;
import org.nifienrich.value.InvalidValueException;

/** Writes records in the layout of their input. */
final class JsonOutput implements Format.Output {
    private final JsonInput input;
    private final @Nullable Joiner joiner;
    private final Supplier<OutputStream> target;
    private final OutputBuffer buffer = new OutputBuffer();
    private final JsonEncoder encoder;
    private long count;
    private boolean layOutAsArray;

    /** Without a joiner, records are written unchanged. */
    JsonOutput(JsonInput input, @Nullable Joiner joiner, Supplier<OutputStream> target) {
        this.input = input;
        this.joiner = joiner;
        this.target = target;
        encoder = new JsonEncoder(buffer, target, input.labels());
    }

    @Override
    public void write(Node record, List<List<Match>> matches) throws IOException, InvalidValueException {
        if (joiner == null) {
            beginRecord();
            encoder.write(record);
            return;
        }
        List<@Nullable Object> forms = Editor.forms(record, joiner, matches);
        for (int index = 0; index < forms.size(); index++) {
            beginRecord();
            encoder.write(forms.get(index));
        }
    }

    @Override
    public int append(Run run, int from, int to) throws IOException {
        for (int index = from; index < to; index++) {
            JsonSlice record = (JsonSlice) run.record(index);
            JoinPlan plan = run.planOf(record);
            if (plan == null) {
                return index;
            }
            beginRecord();
            encoder.append(record, plan, run, index);
        }
        return to;
    }

    private void beginRecord() throws IOException {
        buffer.drainIfFull(target);
        if (count++ == 0) {
            layOutAsArray = input.isArray();
            if (layOutAsArray) {
                buffer.write('[');
            }
        } else {
            buffer.write(layOutAsArray ? ',' : '\n');
        }
    }

    @Override
    public boolean isEmpty() {
        return count == 0;
    }

    @Override
    public Map<String, String> finish() throws IOException {
        if (count == 0 && input.isArray()) {
            buffer.write(new byte[] {'[', ']'});
        } else if (layOutAsArray) {
            buffer.write(']');
        }
        if (input.endsWithLineBreak()) {
            buffer.write('\n');
        }
        encoder.close();
        buffer.drainTo(target.get());
        return Map.of("record.count", Long.toString(count), "mime.type", "application/json");
    }
}
