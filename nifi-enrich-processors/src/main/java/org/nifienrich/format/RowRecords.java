package org.nifienrich.format;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.nifi.serialization.SimpleRecordSchema;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.MapRecord;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordField;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.RecordSchema;
import org.apache.nifi.serialization.record.type.ArrayDataType;
import org.apache.nifi.serialization.record.type.ChoiceDataType;
import org.apache.nifi.serialization.record.type.DecimalDataType;
import org.apache.nifi.serialization.record.type.MapDataType;
import org.apache.nifi.serialization.record.type.RecordDataType;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.OneOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.value.Types;
import org.nifienrich.value.Values;

/** Between plain values and types, and those of NiFi's records. */
public final class RowRecords {
    private RowRecords() {}

    /** Every field is nullable. Whatever the type leaves free-form becomes text. */
    public static RecordSchema schemaOf(Struct type) {
        return new SimpleRecordSchema(type.fields().entrySet().stream()
                .map(field -> new RecordField(field.getKey(), dataTypeOf(field.getValue())))
                .toList());
    }

    /** A new record, which its receiver may change. */
    public static Record recordOf(Row row, RecordSchema schema) {
        return recordOf(row.toMap(), schema);
    }

    public static DataType dataTypeOf(FieldType type) {
        return switch (type) {
            case Scalar.TEXT, Scalar.ANY -> RecordFieldType.STRING.getDataType();
            case Scalar.BOOLEAN -> RecordFieldType.BOOLEAN.getDataType();
            case Scalar.INT -> RecordFieldType.INT.getDataType();
            case Scalar.LONG -> RecordFieldType.LONG.getDataType();
            case Scalar.FLOAT -> RecordFieldType.FLOAT.getDataType();
            case Scalar.DOUBLE -> RecordFieldType.DOUBLE.getDataType();
            case Scalar.BYTES -> RecordFieldType.ARRAY.getArrayDataType(RecordFieldType.BYTE.getDataType());
            case Scalar.DATE -> RecordFieldType.DATE.getDataType();
            case Scalar.TIME -> RecordFieldType.TIME.getDataType();
            case Scalar.TIMESTAMP, Scalar.INSTANT -> RecordFieldType.TIMESTAMP.getDataType();
            case Decimal decimal -> RecordFieldType.DECIMAL.getDecimalDataType(decimal.precision(), decimal.scale());
            case ListOf list -> RecordFieldType.ARRAY.getArrayDataType(dataTypeOf(list.element()), true);
            case OneOf oneOf ->
                RecordFieldType.CHOICE.getChoiceDataType(
                        oneOf.branches().stream().map(RowRecords::dataTypeOf).toList());
            case Struct struct ->
                struct.open()
                        ? RecordFieldType.STRING.getDataType()
                        : RecordFieldType.RECORD.getRecordDataType(schemaOf(struct));
        };
    }

    /** A map, a choice and a recursive record are free-form. */
    public static FieldType typeOf(DataType type) {
        return switch (type.getFieldType()) {
            case STRING, CHAR, ENUM, UUID -> Scalar.TEXT;
            case BOOLEAN -> Scalar.BOOLEAN;
            case BYTE, SHORT, INT -> Scalar.INT;
            case LONG -> Scalar.LONG;
            case BIGINT -> Decimal.UNSIZED;
            case FLOAT -> Scalar.FLOAT;
            case DOUBLE -> Scalar.DOUBLE;
            case DECIMAL ->
                type instanceof DecimalDataType decimal
                        ? new Decimal(decimal.getPrecision(), decimal.getScale())
                        : Decimal.UNSIZED;
            case DATE -> Scalar.DATE;
            case TIME -> Scalar.TIME;
            case TIMESTAMP -> Scalar.TIMESTAMP;
            case CHOICE -> Scalar.ANY;
            case MAP -> Struct.FREE_FORM;
            case ARRAY -> {
                DataType element = ((ArrayDataType) type).getElementType();
                if (element == null) {
                    yield new ListOf(Scalar.ANY);
                }
                yield element.getFieldType() == RecordFieldType.BYTE ? Scalar.BYTES : new ListOf(typeOf(element));
            }
            case RECORD -> {
                RecordSchema schema = ((RecordDataType) type).getChildSchema();
                if (schema == null || schema.isRecursive()) {
                    yield Struct.FREE_FORM;
                }
                Map<String, FieldType> fields = new LinkedHashMap<>();
                schema.getFields().forEach(field -> fields.put(field.getFieldName(), typeOf(field.getDataType())));
                yield Struct.of(fields);
            }
        };
    }

    /** A value that is already plain stays as it is. */
    public static @Nullable Object plainValue(@Nullable Object value) {
        return switch (value) {
            case null -> null;
            case String text -> text;
            case Integer number -> number;
            case Long number -> number;
            case Short number -> number.intValue();
            case Byte number -> number.intValue();
            case BigInteger number -> new BigDecimal(number);
            case java.sql.Date day -> day.toLocalDate();
            case Time time -> time.toLocalTime().plus(Duration.ofMillis(Math.floorMod(time.getTime(), 1000L)));
            case Timestamp time ->
                ZonedDateTime.ofLocal(
                        time.toLocalDateTime(),
                        ZoneId.systemDefault(),
                        ZoneId.systemDefault().getRules().getOffset(time.toInstant()));
            case java.util.Date time -> time.toInstant();
            case OffsetDateTime time -> time.toInstant();
            case ByteBuffer buffer -> {
                byte[] bytes = new byte[buffer.remaining()];
                buffer.duplicate().get(bytes);
                yield bytes;
            }
            case Object[] elements
            when elements instanceof Byte[] || (elements.length > 0 && elements[0] instanceof Byte) ->
                ArrayUtils.toPrimitive(Arrays.copyOf(elements, elements.length, Byte[].class));
            case Object[] elements -> plainValue(Arrays.asList(elements));
            case Collection<?> elements -> {
                List<@Nullable Object> plain = new ArrayList<>(elements.size());
                elements.forEach(element -> plain.add(plainValue(element)));
                yield plain;
            }
            case Record record -> {
                Map<String, @Nullable Object> plain = new LinkedHashMap<>();
                for (RecordField field : record.getSchema().getFields()) {
                    Object fieldValue = record.getValue(field);
                    if (fieldValue != null || record.getRawFieldNames().contains(field.getFieldName())) {
                        plain.put(field.getFieldName(), plainValue(fieldValue));
                    }
                }
                yield plain;
            }
            case Map<?, ?> fields -> {
                Map<String, @Nullable Object> plain = new LinkedHashMap<>();
                fields.forEach((name, field) -> plain.put(String.valueOf(name), plainValue(field)));
                yield plain;
            }
            default -> Types.of(value) == Scalar.TEXT && !(value instanceof Number) ? value.toString() : value;
        };
    }

    /** A plain value, or a map or list that also holds NiFi's own values, in the classes that a writer expects for the type. */
    public static @Nullable Object nifiValue(@Nullable Object value, DataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.getFieldType()) {
            case STRING -> value instanceof String ? value : Values.text(Objects.requireNonNull(plainValue(value)));
            case DECIMAL ->
                value instanceof Number number
                                && !(value instanceof BigDecimal)
                                && Double.isFinite(number.doubleValue())
                        ? new BigDecimal(number.toString())
                        : value;
            case DOUBLE -> value instanceof Float number ? Double.valueOf(number.toString()) : value;
            case DATE -> value instanceof LocalDate day ? java.sql.Date.valueOf(day) : value;
            case TIME ->
                value instanceof LocalTime time
                        ? new Time(Time.valueOf(time).getTime() + time.get(ChronoField.MILLI_OF_SECOND))
                        : value;
            case TIMESTAMP ->
                switch (value) {
                    case LocalDateTime time -> Timestamp.valueOf(time);
                    case ZonedDateTime time -> Timestamp.valueOf(time.toLocalDateTime());
                    case Instant time -> Timestamp.from(time);
                    default -> value;
                };
            case ARRAY -> arrayOf(value, ((ArrayDataType) type).getElementType());
            case RECORD -> recordValue(value, ((RecordDataType) type).getChildSchema());
            case MAP ->
                value instanceof Map<?, ?> entries ? mapOf(entries, ((MapDataType) type).getValueType()) : value;
            case CHOICE -> branchValue(value, (ChoiceDataType) type);
            default -> value;
        };
    }

    private static Object arrayOf(Object value, @Nullable DataType elementType) {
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
        Arrays.setAll(elements, index -> nifiValue(elements[index], elementType));
        return elements;
    }

    private static Object recordValue(Object value, @Nullable RecordSchema schema) {
        if (schema != null && value instanceof Record record && !schema.equals(record.getSchema())) {
            return recordOf(record.toMap(), schema);
        }
        return schema != null && value instanceof Map<?, ?> fields ? recordOf(fields, schema) : value;
    }

    private static Record recordOf(Map<?, ?> fields, RecordSchema schema) {
        Map<String, @Nullable Object> values = LinkedHashMap.newLinkedHashMap(fields.size());
        fields.forEach((name, value) -> schema.getField(String.valueOf(name))
                .ifPresent(field -> values.put(field.getFieldName(), nifiValue(value, field.getDataType()))));
        return new MapRecord(schema, values);
    }

    private static Map<String, @Nullable Object> mapOf(Map<?, ?> entries, DataType valueType) {
        Map<String, @Nullable Object> values = LinkedHashMap.newLinkedHashMap(entries.size());
        entries.forEach((name, value) -> values.put(String.valueOf(name), nifiValue(value, valueType)));
        return values;
    }

    @SuppressWarnings("UnnecessaryStringBuilder") // See the comment on it.
    private static @Nullable Object branchValue(Object value, ChoiceDataType choice) {
        Set<RecordFieldType> fitting = switch (value) {
            case Map<?, ?> fields -> Set.of(RecordFieldType.RECORD, RecordFieldType.MAP);
            case Record record -> Set.of(RecordFieldType.RECORD, RecordFieldType.MAP);
            case Number number -> Set.of(RecordFieldType.DECIMAL);
            case String text -> Set.of(RecordFieldType.STRING);
            default -> Set.of(dataTypeOf(Types.of(plainValue(value))).getFieldType());
        };
        List<DataType> branches = choice.getPossibleSubTypes().stream()
                .filter(branch -> fitting.contains(branch.getFieldType()))
                .toList();
        if (branches.isEmpty() || (value instanceof Record && branches.size() > 1)) {
            return value;
        }
        // Given a String, NiFi's writers take the first branch that can parse it, and "007" would come out as 7.
        return value instanceof String text ? new StringBuilder(text) : nifiValue(value, branches.getFirst());
    }
}
