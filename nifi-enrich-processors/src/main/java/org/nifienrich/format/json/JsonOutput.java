package org.nifienrich.format.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.Format;
import org.nifienrich.join.Editor;
import org.nifienrich.join.Match;
import org.nifienrich.join.Node;
import org.nifienrich.join.RootPath;
import org.nifienrich.join.Step;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;

/** Writes records in the layout of their input. */
final class JsonOutput implements Format.Output {
    private static final int FLUSH_BYTES = 128 * 1024;

    private final JsonInput input;
    private final @Nullable RootPath root;
    private final Supplier<OutputStream> target;
    private final OutputBuffer buffer = new OutputBuffer();
    private final JsonGenerator generator;
    private long count;
    private boolean layOutAsArray;

    /** Without a root path, records are written unchanged. */
    JsonOutput(JsonInput input, @Nullable RootPath root, Supplier<OutputStream> target) throws IOException {
        this.input = input;
        this.root = root;
        this.target = target;
        generator = Json.FACTORY.createGenerator(buffer).setRootValueSeparator(null);
    }

    @Override
    public void write(Node node, List<List<Match>> matches) throws IOException, InvalidValueException {
        JsonRecord record = (JsonRecord) node;
        if (root == null) {
            beginRecord();
            buffer.write(record.bytes);
        } else if (root.isTop()) {
            for (Match match : matches.getFirst()) {
                List<Step> appended = match.edits().plan(record).appended();
                if (appended == null) {
                    Editor.join(record, root, List.of(List.of(match)), this::writeEdited);
                } else {
                    append(record, appended, match);
                }
            }
        } else {
            Editor.join(record, root, matches, this::writeEdited);
        }
    }

    private void writeEdited(Map<?, ?> record) throws IOException {
        beginRecord();
        Json.write(generator, record);
        generator.flush();
    }

    /** Copies the record up to its closing brace, then writes the new fields as an object whose opening brace becomes a comma. */
    private void append(JsonRecord record, List<Step> steps, Match match) throws IOException, InvalidValueException {
        beginRecord();
        int joint = -1;
        for (Step step : steps) {
            Object value = Editor.added(step, match);
            if (value != Node.ABSENT) {
                if (joint < 0) {
                    joint = copyOpen(record);
                    generator.writeStartObject();
                }
                generator.writeFieldName(step.name());
                Json.write(generator, value);
            }
        }
        if (joint < 0) {
            buffer.write(record.bytes);
            return;
        }
        generator.writeEndObject();
        generator.flush();
        if (!record.names().isEmpty()) {
            buffer.set(joint, ',');
        }
    }

    private int copyOpen(JsonRecord record) {
        int end = record.names().isEmpty() ? 0 : record.bytes.length - 1;
        while (end > 0 && Character.isWhitespace(record.bytes[end - 1])) {
            end--;
        }
        buffer.write(record.bytes, 0, end);
        return buffer.size();
    }

    private void beginRecord() throws IOException {
        if (buffer.size() >= FLUSH_BYTES) {
            buffer.moveTo(target.get());
        }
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
        generator.close();
        buffer.moveTo(target.get());
        return Map.of("record.count", Long.toString(count), "mime.type", "application/json");
    }
}
