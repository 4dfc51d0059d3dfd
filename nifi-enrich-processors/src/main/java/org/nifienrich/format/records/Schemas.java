package org.nifienrich.format.records;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.RecordSchema;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.Joiner;
import org.nifienrich.value.InvalidValueException;

/** An input schema, with all that is planned from it. */
final class Schemas {
    private final RecordSchema input;
    private final DataType inputType;
    private final List<String> inputNames;
    private final Map<Joiner, JoinedSchema> joined = new HashMap<>();
    private final IdentityHashMap<Layout, Optional<Appender>> appenders = new IdentityHashMap<>();
    private @Nullable Layouts unchanged;

    Schemas(RecordSchema input) {
        this.input = input;
        inputType = RecordFieldType.RECORD.getRecordDataType(input);
        inputNames = List.copyOf(input.getFieldNames());
    }

    RecordSchema input() {
        return input;
    }

    DataType inputType() {
        return inputType;
    }

    List<String> inputNames() {
        return inputNames;
    }

    Layouts unchanged() {
        if (unchanged == null) {
            unchanged = new Layouts(input, Set.of());
        }
        return unchanged;
    }

    Optional<Appender> appender(Joiner joiner, Layout layout) throws InvalidValueException {
        if (!appenders.containsKey(layout)) {
            appenders.put(layout, Appender.of(joiner, input, layout));
        }
        return appenders.get(layout);
    }

    JoinedSchema joined(Joiner joiner) throws InvalidValueException {
        JoinedSchema schema = joined.get(joiner);
        if (schema == null) {
            schema = new SchemaEditor(joiner).edit(input);
            joined.put(joiner, schema);
        }
        return schema;
    }
}
