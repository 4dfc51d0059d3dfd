package org.nifienrich.format.avro;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.avro.OutputSchema.Origin;
import org.nifienrich.format.bytes.OutputBuffer;
import org.nifienrich.join.Edited;
import org.nifienrich.join.Editor;
import org.nifienrich.join.JoinPlan;
import org.nifienrich.join.Node;
import org.nifienrich.join.Replaced;
import org.nifienrich.join.Run;
import org.nifienrich.join.Step;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/** Encodes output records. A value of the input is copied, unless the join has given its field another type. */
@SuppressWarnings("ReferenceEquality") // A part of the schema that is the very same object is untouched.
final class AvroEncoder {
    private final OutputSchema output;
    private final @Nullable Origin rootOrigin;
    private final OutputBuffer buffer;
    private final ScalarEncoder scalars;

    /** Where the last record starts in the buffer. */
    private int start;

    AvroEncoder(OutputSchema output, OutputBuffer buffer) {
        this.buffer = buffer;
        scalars = new ScalarEncoder(buffer);
        this.output = output;
        rootOrigin = output.origins().get(output.root());
    }

    /** Adds a record to the buffer, or nothing if it throws. */
    void encode(@Nullable Object form) throws InvalidValueException {
        start = buffer.size();
        try {
            writeRecord(output.root(), Objects.requireNonNull(rootOrigin), Objects.requireNonNull(form));
            requireRoom();
        } catch (InvalidValueException e) {
            dropLast();
            throw e;
        }
    }

    void dropLast() {
        buffer.setSize(start);
    }

    /** Adds a record as it came. */
    void copy(AvroSlice record) {
        start = buffer.size();
        buffer.write(record.bytes(), record.start(), record.end() - record.start());
    }

    /** Whether the input's fields all keep their bytes, so that a run with this plan can be encoded. */
    boolean copiesWhole(JoinPlan plan) {
        return rootOrigin != null && rootOrigin.planned() && rootOrigin.copied()[0] == plan.copiedAtOnce();
    }

    /** As the other does, for a record of a run. */
    void encode(Run run, int index) throws InvalidValueException {
        copy((AvroSlice) run.record(index));
        try {
            writeColumns(run, index);
            requireRoom();
        } catch (InvalidValueException e) {
            dropLast();
            throw e;
        }
    }

    private void writeColumns(Run run, int index) throws InvalidValueException {
        boolean[] isText = Objects.requireNonNull(rootOrigin).text();
        RowBlock.@Nullable Texts[] texts = run.texts();
        for (int column = 0, field = isText.length - texts.length; column < texts.length; column++, field++) {
            RowBlock.Texts text = texts[column];
            if (isText[field] && text != null && text.start(index) >= 0) {
                scalars.text(text.bytes(), text.start(index), text.end(index));
            } else {
                writeField(output.root().getFields().get(field), run.columns()[column].value(index));
            }
        }
    }

    private void write(Schema declared, @Nullable Object given) throws InvalidValueException {
        Object value = given == Node.ABSENT ? null : given;
        if (value instanceof AvroSlice slice) {
            if (writeBranch(declared, slice.shape())) {
                buffer.write(slice.bytes(), slice.start(), slice.end() - slice.start());
                return;
            }
            value = slice.plain();
        }
        Schema schema = declared.isUnion() ? branchFor(declared, value) : declared;
        writeBranch(declared, schema);
        switch (schema.getType()) {
            case RECORD -> writeRecord(schema, output.origins().get(schema), value);
            case ARRAY -> writeArray(schema, value);
            case MAP -> writeMap(schema, value);
            case STRING -> scalars.write(schema, isComposite(value) ? plain(value) : value);
            default -> scalars.write(schema, value);
        }
    }

    /** Writes a union's index, if there is one. It returns false when the schema does not have this very branch. */
    private boolean writeBranch(Schema declared, Schema branch) {
        if (!declared.isUnion()) {
            return declared == branch;
        }
        List<Schema> branches = declared.getTypes();
        for (int index = 0; index < branches.size(); index++) {
            if (branches.get(index) == branch) {
                scalars.writeLong(index);
                return true;
            }
        }
        return false;
    }

    private Schema branchFor(Schema union, @Nullable Object value) throws InvalidValueException {
        Schema only = InputSchema.withoutNull(union);
        if (value != null && !only.isUnion()) {
            return only;
        }
        Schema best = null;
        int bestFit = 0;
        for (Schema branch : union.getTypes()) {
            int fit = fit(branch, value);
            if (fit > bestFit) {
                best = branch;
                bestFit = fit;
            }
        }
        if (best == null) {
            throw new InvalidValueException("The Avro schema has no type for this value");
        }
        return best;
    }

    /** How well a branch suits a value: 0 is not at all, 3 is its own type, and more is one that was meant for it. */
    private int fit(Schema branch, @Nullable Object value) {
        Schema.Type type = branch.getType();
        if (value == null || type == Schema.Type.NULL) {
            return (value == null && type == Schema.Type.NULL) ? 3 : 0;
        }
        if (!isComposite(value)) {
            int fit = ScalarEncoder.fit(branch, value);
            return output.takeResults().contains(branch) ? fit + 4 : fit;
        }
        Schema from = sourceOf(value) instanceof AvroSlice slice ? slice.shape() : null;
        return switch (type) {
            case STRING -> 1;
            case ARRAY -> value instanceof List ? 3 : 0;
            case MAP -> value instanceof List ? 0 : ((from != null && from.getType() == type) ? 3 : 2);
            case RECORD -> {
                Origin origin = output.origins().get(branch);
                yield (value instanceof List || origin == null) ? 0 : (origin.input() == from ? 3 : 2);
            }
            default -> 0;
        };
    }

    private void writeRecord(Schema schema, @Nullable Origin origin, @Nullable Object value)
            throws InvalidValueException {
        if (origin != null && origin.planned() && sourceOf(value) != null) {
            writePlanned(schema, origin, Objects.requireNonNull(value));
            return;
        }
        Map<?, ?> fields = fieldsOf(value);
        for (Schema.Field field : schema.getFields()) {
            writeField(
                    field,
                    fields.get(origin == null ? field.name() : origin.names().get(field.pos())));
        }
    }

    /** The record's fields are the steps of its plan, or on the way to the children those of its input. */
    private void writePlanned(Schema schema, Origin origin, Object value) throws InvalidValueException {
        List<Schema.Field> fields = schema.getFields();
        if (value instanceof Replaced(Node node, String name, Object inner)) {
            AvroSlice source = (AvroSlice) node;
            int position = origin.names().indexOf(name);
            if (position < 0) {
                copy(source, 0, fields.size());
            } else {
                copy(source, 0, position);
                writeField(fields.get(position), inner);
                copy(source, position + 1, fields.size());
            }
            return;
        }
        Edited edited = (Edited) value;
        List<Step> steps = edited.plan().steps();
        for (int index = 0; index < origin.text().length; ) {
            int run = origin.copied()[index];
            if (run > 0) {
                int position = steps.get(index).position();
                copy((AvroSlice) edited.source(), position, position + run);
                index += run;
            } else {
                if (!(origin.text()[index] && edited.copyText(steps.get(index), scalars))) {
                    writeField(fields.get(index), edited.value(index));
                }
                index++;
            }
        }
    }

    private void writeField(Schema.Field field, @Nullable Object value) throws InvalidValueException {
        try {
            write(field.schema(), value);
        } catch (InvalidValueException e) {
            throw e.in(field.name());
        }
    }

    /** Copies a record's fields from one position up to another. */
    private void copy(AvroSlice source, int from, int to) {
        buffer.write(source.bytes(), source.startOf(from), source.startOf(to) - source.startOf(from));
    }

    private void writeArray(Schema schema, @Nullable Object value) throws InvalidValueException {
        if (!(value instanceof List<?> elements)) {
            throw new InvalidValueException("The value is not a list");
        }
        if (!elements.isEmpty()) {
            scalars.writeLong(elements.size());
        }
        for (Object element : elements) {
            write(schema.getElementType(), element);
            requireRoom();
        }
        scalars.writeLong(0);
    }

    private void writeMap(Schema schema, @Nullable Object value) throws InvalidValueException {
        Map<?, ?> entries = fieldsOf(value);
        if (!entries.isEmpty()) {
            scalars.writeLong(entries.size());
        }
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            scalars.writeText(String.valueOf(entry.getKey()));
            write(schema.getValueType(), entry.getValue());
        }
        scalars.writeLong(0);
    }

    private void requireRoom() throws InvalidValueException {
        if (buffer.size() - start > AvroInput.MAX_RECORD_BYTES) {
            throw new InvalidValueException("With its results, it is larger than " + (AvroInput.MAX_RECORD_BYTES >> 20)
                    + " MB, the limit for one Avro record with this heap");
        }
    }

    private static Map<?, ?> fieldsOf(@Nullable Object value) throws InvalidValueException {
        if (Editor.asMaps(value) instanceof Map<?, ?> fields) {
            return fields;
        }
        throw new InvalidValueException("The value is not an object");
    }

    private static boolean isComposite(@Nullable Object value) {
        return value instanceof Edited || value instanceof Replaced || value instanceof Map || value instanceof List;
    }

    private static @Nullable Node sourceOf(@Nullable Object value) {
        if (value instanceof Edited edited) {
            return edited.source();
        }
        return value instanceof Replaced replaced ? replaced.source() : null;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        return Editor.asMaps(value, part -> part instanceof AvroSlice slice ? slice.plain() : part);
    }
}
