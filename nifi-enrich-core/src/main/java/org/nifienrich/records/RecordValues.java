package org.nifienrich.records;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.ArrayUtils;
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
import org.nifienrich.value.Types;
import org.nifienrich.value.Values;

/**
 * Makes the values of NiFi's records.
 *
 * The function makes each date, time and timestamp, as {@link RecordTimes#nifiValue} does.
 */
public record RecordValues(UnaryOperator<Object> times) {
    private static final Set<RecordFieldType> NUMBERS = Set.of(
            RecordFieldType.INT,
            RecordFieldType.LONG,
            RecordFieldType.BIGINT,
            RecordFieldType.FLOAT,
            RecordFieldType.DOUBLE,
            RecordFieldType.DECIMAL);

    /** A plain value, or a map or list that also holds NiFi's own values, in the classes that a writer expects for the type. */
    public @Nullable Object of(@Nullable Object value, DataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.getFieldType()) {
            case STRING ->
                value instanceof String ? value : Values.text(Objects.requireNonNull(RowRecords.plainValue(value)));
            case DECIMAL ->
                value instanceof Number number
                                && !(value instanceof BigDecimal)
                                && Double.isFinite(number.doubleValue())
                        ? new BigDecimal(number.toString())
                        : value;
            case DOUBLE ->
                value instanceof Number number && !(value instanceof Double)
                        ? Double.valueOf(number.toString())
                        : value;
            case DATE, TIME, TIMESTAMP -> times.apply(value);
            case ARRAY -> arrayOf(value, ((ArrayDataType) type).getElementType());
            case RECORD -> recordValue(value, ((RecordDataType) type).getChildSchema());
            case MAP ->
                value instanceof Map<?, ?> entries ? mapOf(entries, ((MapDataType) type).getValueType()) : value;
            case CHOICE -> branchValue(value, (ChoiceDataType) type);
            default -> value;
        };
    }

    private Object arrayOf(Object value, @Nullable DataType elementType) {
        if (value instanceof byte[] bytes) {
            return ArrayUtils.toObject(bytes);
        }
        if (elementType == null || value instanceof Byte[]) {
            return value;
        }
        @Nullable Object[] elements;
        if (value instanceof List<?> list) {
            elements = list.toArray(new Object[0]);
        } else if (value instanceof Object[] array) {
            elements = Arrays.copyOf(array, array.length, Object[].class);
        } else {
            return value;
        }
        Arrays.setAll(elements, index -> of(elements[index], elementType));
        return elements;
    }

    private Object recordValue(Object value, @Nullable RecordSchema schema) {
        if (schema != null && value instanceof Record record && !schema.equals(record.getSchema())) {
            return recordOf(record.toMap(), schema);
        }
        return schema != null && value instanceof Map<?, ?> fields ? recordOf(fields, schema) : value;
    }

    Record recordOf(Map<?, ?> fields, RecordSchema schema) {
        Map<String, @Nullable Object> values = LinkedHashMap.newLinkedHashMap(fields.size());
        fields.forEach((name, value) -> schema.getField(String.valueOf(name))
                .ifPresent(field -> values.put(field.getFieldName(), of(value, field.getDataType()))));
        return new MapRecord(schema, values);
    }

    private Map<String, @Nullable Object> mapOf(Map<?, ?> entries, DataType valueType) {
        Map<String, @Nullable Object> values = LinkedHashMap.newLinkedHashMap(entries.size());
        entries.forEach((name, value) -> values.put(String.valueOf(name), of(value, valueType)));
        return values;
    }

    @SuppressWarnings("UnnecessaryStringBuilder") // See the comment on it.
    private @Nullable Object branchValue(Object value, ChoiceDataType choice) {
        Set<RecordFieldType> fitting = switch (value) {
            case Map<?, ?> fields -> Set.of(RecordFieldType.RECORD, RecordFieldType.MAP);
            case Record record -> Set.of(RecordFieldType.RECORD, RecordFieldType.MAP);
            case Number number -> Set.of(hasOnlyDoubles(choice) ? RecordFieldType.DOUBLE : RecordFieldType.DECIMAL);
            case String text -> Set.of(RecordFieldType.STRING);
            default ->
                Set.of(RowRecords.dataTypeOf(Types.of(RowRecords.plainValue(value)))
                        .getFieldType());
        };
        List<DataType> branches = choice.getPossibleSubTypes().stream()
                .filter(branch -> fitting.contains(branch.getFieldType()))
                .toList();
        if (branches.isEmpty() || (value instanceof Record && branches.size() > 1)) {
            return value;
        }
        // Given a String, NiFi's writers take the first branch that can parse it, and "007" would come out as 7.
        return value instanceof String text ? new StringBuilder(text) : of(value, branches.getFirst());
    }

    private static boolean hasOnlyDoubles(ChoiceDataType choice) {
        return choice.getPossibleSubTypes().stream()
                .map(DataType::getFieldType)
                .filter(NUMBERS::contains)
                .toList()
                .equals(List.of(RecordFieldType.DOUBLE));
    }
}
