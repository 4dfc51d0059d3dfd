package org.nifienrich.format.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.bytes.Label;
import org.nifienrich.format.bytes.OutputBuffer;
import org.nifienrich.join.Edited;
import org.nifienrich.join.JoinPlan;
import org.nifienrich.join.Node;
import org.nifienrich.join.Replaced;
import org.nifienrich.join.Run;
import org.nifienrich.join.Step;
import org.nifienrich.value.Json;
import org.nifienrich.value.RowBlock;
import org.nifienrich.value.Utf8Row;

/** Writes the values of an output record. Whatever comes from the input is copied as it was written. */
final class JsonEncoder implements Utf8Row.Sink {
    private static final Label NULL = Label.of("null");
    private static final Label QUOTE = Label.of("\"");

    private final OutputBuffer buffer;
    private final Supplier<OutputStream> target;
    private final Labels labels;
    private @Nullable JsonGenerator generator;

    JsonEncoder(OutputBuffer buffer, Supplier<OutputStream> target, Labels labels) {
        this.labels = labels;
        this.buffer = buffer;
        this.target = target;
    }

    void write(@Nullable Object value) throws IOException {
        if (value == null) {
            buffer.write(NULL);
        } else if (value instanceof Edited edited) {
            writeEdited(edited);
        } else if (value instanceof JsonSlice slice) {
            buffer.copy(slice.bytes(), slice.start(), slice.end(), target);
        } else if (value instanceof Replaced replaced) {
            writeReplaced(replaced);
        } else if (value instanceof List<?> elements) {
            writeList(elements);
        } else {
            generate(value);
        }
    }

    /** Writes a record of a run, whose plan is this one. */
    void append(JsonSlice record, JoinPlan plan, Run run, int index) throws IOException {
        buffer.copy(record.bytes(), record.start(), record.endOfFields(), target);
        Labels.Name[] names = labels.of(plan);
        RowBlock.@Nullable Texts[] texts = run.texts();
        for (int column = 0; column < texts.length; column++) {
            Labels.Name name = names[plan.copiedAtOnce() + column];
            RowBlock.Texts text = texts[column];
            if (text == null
                    || text.start(index) < 0
                    || !buffer.writeIfPlain(
                            name.beforeText(), text.bytes(), text.start(index), text.end(index), '\\', '"')) {
                buffer.write(name.later());
                write(run.columns()[column].value(index));
            }
        }
        buffer.write('}');
    }

    private void writeEdited(Edited edited) throws IOException {
        List<Step> steps = edited.plan().steps();
        int index = edited.plan().copiedAtOnce();
        boolean empty = index == 0;
        if (empty) {
            buffer.write('{');
        } else {
            JsonSlice source = (JsonSlice) edited.source();
            buffer.copy(source.bytes(), source.start(), source.endOfFields(), target);
        }
        Labels.Name[] names = labels.of(edited.plan());
        for (; index < steps.size(); index++) {
            empty &= !writeField(edited, index, names[index], empty);
        }
        buffer.write('}');
    }

    /** False when the field is absent, and so nothing was written. */
    private boolean writeField(Edited edited, int index, Labels.Name name, boolean first) throws IOException {
        Step step = edited.plan().steps().get(index);
        int before = buffer.size();
        buffer.write(first ? name.first() : name.later());
        if (step.copies()) {
            JsonSlice source = (JsonSlice) edited.source();
            buffer.copy(source.bytes(), source.startOf(step.position()), source.endOf(step.position()), target);
        } else if (!edited.copyText(step, this)) {
            Object value = edited.value(index);
            if (value == Node.ABSENT) {
                buffer.setSize(before);
                return false;
            }
            write(value);
        }
        return true;
    }

    private void writeReplaced(Replaced replaced) throws IOException {
        JsonSlice source = (JsonSlice) replaced.source();
        int position = source.names().lastIndexOf(replaced.name());
        if (position < 0) {
            write(source);
            return;
        }
        if (source.names().indexOf(replaced.name()) < position) {
            // An earlier field of this name holds children that nobody has edited, so it must not be copied.
            writeFields(source, replaced);
            return;
        }
        buffer.copy(source.bytes(), source.start(), source.startOf(position), target);
        write(replaced.value());
        buffer.copy(source.bytes(), source.endOf(position), source.end(), target);
    }

    /** Writes each name once, with its last value. */
    private void writeFields(JsonSlice source, Replaced replaced) throws IOException {
        int separator = '{';
        for (String name : new LinkedHashSet<>(source.names())) {
            buffer.write(separator);
            buffer.write((Json.write(name) + ":").getBytes(StandardCharsets.UTF_8));
            write(name.equals(replaced.name()) ? replaced.value() : source.raw(name));
            separator = ',';
        }
        buffer.write('}');
    }

    private void writeList(List<?> elements) throws IOException {
        int separator = '[';
        for (Object element : elements) {
            buffer.write(separator);
            write(element);
            buffer.drainIfFull(target);
            separator = ',';
        }
        if (elements.isEmpty()) {
            buffer.write('[');
        }
        buffer.write(']');
    }

    @Override
    public void text(byte[] bytes, int start, int end) {
        if (!buffer.writeIfPlain(QUOTE, bytes, start, end, '\\', '"')) {
            String text = new String(bytes, start, end - start, StandardCharsets.UTF_8);
            buffer.write(Json.write(text).getBytes(StandardCharsets.UTF_8));
        }
    }

    private void generate(@Nullable Object value) throws IOException {
        if (generator == null) {
            generator = Json.FACTORY.createGenerator(buffer).setRootValueSeparator(null);
        }
        Json.write(generator, value);
        generator.flush();
    }

    /** Gives the generator's buffers back to Jackson's pool. */
    void close() throws IOException {
        if (generator != null) {
            generator.close();
        }
    }
}
