package org.nifienrich.format.avro;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.avro.Container;
import org.nifienrich.format.Format;
import org.nifienrich.join.Editor;
import org.nifienrich.join.JoinPlan;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Match;
import org.nifienrich.join.Node;
import org.nifienrich.join.Run;
import org.nifienrich.value.InvalidValueException;

/** Writes records into a container file. */
final class AvroOutput implements Format.Output {
    private final @Nullable Joiner joiner;
    private final ContainerWriter file;
    private final AvroEncoder encoder;

    /** Without a joiner, records are written unchanged. */
    AvroOutput(Container input, OutputSchema schema, @Nullable Joiner joiner, Supplier<OutputStream> target) {
        this.joiner = joiner;
        file = new ContainerWriter(input, schema.published(), target);
        encoder = new AvroEncoder(schema, file.block());
    }

    @Override
    public void write(Node record, List<List<Match>> matches) throws IOException, InvalidValueException {
        if (joiner == null) {
            encoder.copy((AvroSlice) record);
            file.endRecord();
            return;
        }
        List<@Nullable Object> forms = Editor.forms(record, joiner, matches);
        // A trial, so that nothing of the record is written if a later form cannot be.
        for (int index = 1; index < forms.size(); index++) {
            encoder.encode(forms.get(index));
            encoder.dropLast();
        }
        for (int index = 0; index < forms.size(); index++) {
            encoder.encode(forms.get(index));
            file.endRecord();
        }
    }

    @Override
    public int append(Run run, int from, int to) throws IOException {
        // All the records of a file have one shape.
        JoinPlan plan = run.planOf(run.record(from));
        if (plan == null || !encoder.copiesWhole(plan)) {
            return from;
        }
        for (int index = from; index < to; index++) {
            try {
                encoder.encode(run, index);
            } catch (InvalidValueException e) {
                // Writing the record by itself meets this again.
                return index;
            }
            file.endRecord();
        }
        return to;
    }

    @Override
    public boolean isEmpty() {
        return file.count() == 0;
    }

    @Override
    public Map<String, String> finish() throws IOException {
        file.flush();
        return Map.of("record.count", Long.toString(file.count()), "mime.type", "application/avro-binary");
    }
}
