package org.nifienrich.format.records;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.MapRecord;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.RecordSchema;
import org.apache.nifi.serialization.record.type.ArrayDataType;
import org.apache.nifi.serialization.record.type.ChoiceDataType;
import org.apache.nifi.serialization.record.type.MapDataType;
import org.apache.nifi.serialization.record.type.RecordDataType;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Node;
import org.nifienrich.value.InvalidValueException;

/** An input schema, with all that is planned from it. */
final class PlannedSchema {
    private final RecordSchema read;
    private final RecordSchema input;
    private final boolean merged;
    private final boolean recursive;
    private final DataType inputType;
    private final List<String> inputNames;
    private final Map<Joiner, JoinedSchema> joined = new HashMap<>();
    private final IdentityHashMap<WriterLayout, Optional<Appender>> appenders = new IdentityHashMap<>();
    private @Nullable WriterLayouts unchanged;

    PlannedSchema(RecordSchema read) {
        this.read = read;
        // A schema that the user wrote stays as it is.
        input = read.getSchemaFormat().isPresent() ? read : Branches.merged(read);
        merged = !input.equals(read);
        inputType = RecordFieldType.RECORD.getRecordDataType(input);
        recursive = hasRecursion(inputType);
        inputNames = List.copyOf(input.getFieldNames());
    }

    /** NiFi compares recursive schemas by their name alone, or without end, so one is never taken for another. */
    @SuppressWarnings("ReferenceEquality")
    boolean isFor(RecordSchema other) {
        return read == other
                || (!recursive && read.getSchemaText().equals(other.getSchemaText()) && read.equals(other));
    }

    private static boolean hasRecursion(@Nullable DataType type) {
        return switch (type) {
            case RecordDataType record
            when record.getChildSchema() != null ->
                record.getChildSchema().isRecursive()
                        || record.getChildSchema().getDataTypes().stream().anyMatch(PlannedSchema::hasRecursion);
            case ArrayDataType array -> hasRecursion(array.getElementType());
            case MapDataType map -> hasRecursion(map.getValueType());
            case ChoiceDataType choice -> choice.getPossibleSubTypes().stream().anyMatch(PlannedSchema::hasRecursion);
            case null, default -> false;
        };
    }

    /** The schema that stands for the reader's. */
    RecordSchema inputFor(RecordSchema readers) {
        return merged ? input : readers;
    }

    Node nodeOf(Record record) {
        return new RecordNode(conform(record), inputType, inputNames);
    }

    /** The record under that schema, still with the text that it was read from. */
    private Record conform(Record record) {
        if (!merged) {
            return record;
        }
        return record.getSerializedForm()
                .map(text -> new MapRecord(input, record.toMap(), text))
                .orElseGet(() -> new MapRecord(input, record.toMap()));
    }

    WriterLayouts unchanged() {
        if (unchanged == null) {
            unchanged = new WriterLayouts(input, Set.of());
        }
        return unchanged;
    }

    Optional<Appender> appender(Joiner joiner, WriterLayout layout) throws InvalidValueException {
        if (!appenders.containsKey(layout)) {
            appenders.put(layout, Appender.of(joiner, input, layout));
        }
        return appenders.get(layout);
    }

    JoinedSchema joined(Joiner joiner) throws InvalidValueException {
        JoinedSchema schema = joined.get(joiner);
        if (schema == null) {
            List<String> retyped = inputNames.stream()
                    .filter(name -> merged && !input.getField(name).equals(read.getField(name)))
                    .toList();
            schema = new SchemaEditor(joiner).edit(input, retyped);
            joined.put(joiner, schema);
        }
        return schema;
    }
}
