package org.nifienrich.format.avro;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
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

/** Writes a container file with its input's codec and metadata. */
final class AvroOutput implements Format.Output {
    /** The writer allocates a whole block at once, which a small FlowFile would mostly waste. */
    private static final int LEAST_BLOCK_BYTES = 4096;

    private final Container input;
    private final OutputSchema schema;
    private final @Nullable Joiner joiner;
    private final Supplier<OutputStream> target;
    private final AvroEncoder encoder;
    private @Nullable DataFileWriter<Object> writer;
    private long count;

    /** Without a joiner, records are written unchanged. */
    AvroOutput(Container input, OutputSchema schema, @Nullable Joiner joiner, Supplier<OutputStream> target) {
        this.input = input;
        this.schema = schema;
        this.joiner = joiner;
        this.target = target;
        encoder = new AvroEncoder(schema);
    }

    @Override
    public void write(Node record, List<List<Match>> matches) throws IOException, InvalidValueException {
        if (joiner == null) {
            AvroSlice slice = (AvroSlice) record;
            append(ByteBuffer.wrap(slice.bytes(), slice.start(), slice.end() - slice.start()));
            return;
        }
        List<@Nullable Object> forms = Editor.forms(record, joiner, matches);
        // A trial, so that nothing of the record is written if a later form cannot be.
        for (int index = 1; index < forms.size(); index++) {
            encoder.encode(forms.get(index));
        }
        for (int index = 0; index < forms.size(); index++) {
            append(encoder.encode(forms.get(index)));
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
                append(encoder.encode(run, index));
            } catch (InvalidValueException e) {
                // Writing the record by itself meets this again.
                return index;
            }
        }
        return to;
    }

    private void append(ByteBuffer record) throws IOException {
        writer().appendEncoded(record);
        count++;
    }

    private DataFileWriter<Object> writer() throws IOException {
        if (writer == null) {
            DataFileWriter<Object> created = new DataFileWriter<>(new GenericDatumWriter<>());
            created.setCodec(input.codec().forWriting());
            created.setSyncInterval(
                    Math.clamp(4 * input.size(), LEAST_BLOCK_BYTES, DataFileConstants.DEFAULT_SYNC_INTERVAL));
            // The default encoder takes a lock for each record.
            created.setEncoder(stream -> EncoderFactory.get().binaryEncoder(stream, null));
            created.setFlushOnEveryBlock(false);
            input.metadata().forEach((name, value) -> {
                if (!DataFileWriter.isReservedMeta(name)) {
                    created.setMeta(name, value);
                }
            });
            writer = created.create(schema.published(), target.get(), input.sync());
        }
        return writer;
    }

    @Override
    public boolean isEmpty() {
        return count == 0;
    }

    @Override
    public Map<String, String> finish() throws IOException {
        writer().flush();
        return Map.of("record.count", Long.toString(count), "mime.type", "application/avro-binary");
    }
}
