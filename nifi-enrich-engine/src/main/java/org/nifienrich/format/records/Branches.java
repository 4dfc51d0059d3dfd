package org.nifienrich.format.records;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.nifi.serialization.SimpleRecordSchema;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.RecordField;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.RecordSchema;
import org.apache.nifi.serialization.record.type.ArrayDataType;
import org.apache.nifi.serialization.record.type.ChoiceDataType;
import org.apache.nifi.serialization.record.type.RecordDataType;

/**
 * Merges the records of a choice into one, and its arrays too. NiFi infers such a choice for arrays whose records have
 * optional fields, and its writers then take the first branch for every value, dropping the fields that it lacks.
 */
final class Branches {
    private Branches() {}

    static RecordSchema merged(RecordSchema schema) {
        return schema.isRecursive()
                ? schema
                : WriterLayouts.retype(schema, field -> {
                    DataType type = oneOf(List.of(field.getDataType()));
                    return type.equals(field.getDataType())
                            ? field
                            : new RecordField(field.getFieldName(), type, field.isNullable());
                });
    }

    static DataType oneOf(List<DataType> types) {
        List<DataType> branches = new ArrayList<>();
        List<RecordSchema> records = new ArrayList<>();
        List<ArrayDataType> arrays = new ArrayList<>();
        for (DataType type :
                types.stream().flatMap(Branches::flattened).distinct().toList()) {
            if (type instanceof RecordDataType record && record.getChildSchema() != null) {
                records.add(record.getChildSchema());
            } else if (type instanceof ArrayDataType array && !holdsBytes(array)) {
                arrays.add(array);
            } else {
                branches.add(type);
            }
        }
        if (!records.isEmpty()) {
            branches.add(RecordFieldType.RECORD.getRecordDataType(unionOf(records)));
        }
        if (!arrays.isEmpty()) {
            List<DataType> elements = arrays.stream()
                    .map(ArrayDataType::getElementType)
                    .filter(Objects::nonNull)
                    .toList();
            branches.add(
                    elements.isEmpty()
                            ? arrays.getFirst()
                            : RecordFieldType.ARRAY.getArrayDataType(
                                    oneOf(elements), arrays.stream().anyMatch(ArrayDataType::isElementsNullable)));
        }
        return branches.size() == 1 ? branches.getFirst() : RecordFieldType.CHOICE.getChoiceDataType(branches);
    }

    static boolean holdsBytes(ArrayDataType array) {
        return RecordFieldType.BYTE.getDataType().equals(array.getElementType());
    }

    private static RecordSchema unionOf(List<RecordSchema> records) {
        if (records.size() == 1) {
            return merged(records.getFirst());
        }
        Map<String, List<DataType>> types = new LinkedHashMap<>();
        records.forEach(record -> record.getFields()
                .forEach(field -> types.computeIfAbsent(field.getFieldName(), name -> new ArrayList<>())
                        .add(field.getDataType())));
        return new SimpleRecordSchema(types.entrySet().stream()
                .map(field -> new RecordField(field.getKey(), oneOf(field.getValue())))
                .toList());
    }

    private static Stream<DataType> flattened(DataType type) {
        return type instanceof ChoiceDataType choice
                ? choice.getPossibleSubTypes().stream().flatMap(Branches::flattened)
                : Stream.of(type);
    }
}
