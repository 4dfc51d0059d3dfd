package org.nifienrich.format.records;

import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.nifi.serialization.SimpleRecordSchema;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.RecordSchema;
import org.apache.nifi.serialization.record.SchemaIdentifier;
import org.apache.nifi.serialization.record.type.ArrayDataType;
import org.apache.nifi.serialization.record.type.ChoiceDataType;
import org.apache.nifi.serialization.record.type.DecimalDataType;
import org.apache.nifi.serialization.record.type.EnumDataType;
import org.apache.nifi.serialization.record.type.MapDataType;
import org.apache.nifi.serialization.record.type.RecordDataType;
import org.nifienrich.format.AvroNames;

/** Spells a schema in Avro. The one that NiFi derives allows no null in an array or a map, and no recursion. */
final class AvroText {
    private final IdentityHashMap<RecordSchema, Schema> defined = new IdentityHashMap<>();
    private final Set<String> names = new HashSet<>();
    private boolean needed;

    private AvroText() {}

    /** The schema with its text, where NiFi's own would not do. Its names must be legal in Avro. */
    static RecordSchema withText(RecordSchema schema) {
        if (schema.getSchemaFormat().isPresent()) {
            return schema;
        }
        AvroText text = new AvroText();
        Schema spelled = AvroNames.unchecked(() -> text.record(schema, "nifiRecord"));
        return text.needed
                ? new SimpleRecordSchema(schema.getFields(), spelled.toString(), "avro", SchemaIdentifier.EMPTY)
                : schema;
    }

    private Schema record(RecordSchema schema, String wanted) {
        if (defined.containsKey(schema)) {
            needed |= schema.isRecursive();
            return defined.get(schema);
        }
        Schema record = Schema.createRecord(freeName(wanted), null, null, false);
        defined.put(schema, record);
        record.setFields(schema.getFields().stream()
                .map(field -> new Schema.Field(
                        field.getFieldName(), union(field.getDataType(), field.getFieldName(), field.isNullable())))
                .toList());
        return record;
    }

    /** Avro allows one branch of each kind, but for records. */
    private Schema union(DataType type, String name, boolean nullable) {
        Map<String, Schema> branches = new LinkedHashMap<>();
        for (DataType branch : type instanceof ChoiceDataType choice ? choice.getPossibleSubTypes() : List.of(type)) {
            Schema spelled = single(branch, name);
            branches.putIfAbsent(spelled.getFullName(), spelled);
        }
        if (nullable) {
            branches.put("null", Schema.create(Schema.Type.NULL));
        }
        List<Schema> all = List.copyOf(branches.values());
        return all.size() == 1 ? all.getFirst() : Schema.createUnion(all);
    }

    private Schema single(DataType type, String name) {
        return switch (type) {
            case RecordDataType record
            when record.getChildSchema() != null -> record(record.getChildSchema(), name + "Type");
            case ArrayDataType array when Branches.holdsBytes(array) -> Schema.create(Schema.Type.BYTES);
            case ArrayDataType array
            when array.getElementType() != null -> {
                needed |= array.isElementsNullable();
                yield Schema.createArray(union(array.getElementType(), name, array.isElementsNullable()));
            }
            case MapDataType map -> {
                needed |= map.isValuesNullable();
                yield Schema.createMap(union(map.getValueType(), name, map.isValuesNullable()));
            }
            case EnumDataType symbols -> Schema.createEnum(freeName(name), null, null, symbols.getEnums());
            // LogicalTypes would refuse a size such as that of 0.001, whose scale is above its precision.
            case DecimalDataType size ->
                SchemaBuilder.builder()
                        .bytesBuilder()
                        .prop("logicalType", "decimal")
                        .prop("precision", size.getPrecision())
                        .prop("scale", size.getScale())
                        .endBytes();
            default ->
                switch (type.getFieldType()) {
                    case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
                    case BYTE, SHORT, INT -> Schema.create(Schema.Type.INT);
                    case LONG -> Schema.create(Schema.Type.LONG);
                    case FLOAT -> Schema.create(Schema.Type.FLOAT);
                    case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
                    case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
                    case TIME -> LogicalTypes.timeMillis().addToSchema(Schema.create(Schema.Type.INT));
                    case TIMESTAMP -> LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
                    case UUID -> LogicalTypes.uuid().addToSchema(Schema.create(Schema.Type.STRING));
                    case ARRAY -> Schema.createArray(Schema.create(Schema.Type.STRING));
                    default -> Schema.create(Schema.Type.STRING);
                };
        };
    }

    private String freeName(String wanted) {
        String free = wanted;
        for (int attempt = 2; !names.add(free); attempt++) {
            free = wanted + attempt;
        }
        return "org.apache.nifi." + free;
    }
}
