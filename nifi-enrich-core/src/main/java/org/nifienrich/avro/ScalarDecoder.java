package org.nifienrich.avro;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.UUID;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Decodes the values that hold no others. A logical type gives a value its class. */
public final class ScalarDecoder {
    private static final long NANOS_PER_DAY = ChronoUnit.DAYS.getDuration().toNanos();

    private ScalarDecoder() {}

    public static @Nullable Object read(AvroCursor cursor, Schema schema) {
        return switch (schema.getType()) {
            case STRING -> cursor.readString();
            case INT, LONG ->
                schema.getLogicalType() == null ? bare(cursor.readLong(), schema) : ofWhole(cursor.readLong(), schema);
            case BOOLEAN -> cursor.bytes()[cursor.advance(1)] != 0;
            case FLOAT -> littleEndian(cursor, Float.BYTES).getFloat();
            case DOUBLE -> littleEndian(cursor, Double.BYTES).getDouble();
            case ENUM ->
                schema.getEnumSymbols()
                        .get(cursor.readIndex(schema.getEnumSymbols().size()));
            case BYTES -> ofBytes(take(cursor, cursor.readLong()), schema);
            case FIXED -> ofBytes(take(cursor, schema.getFixedSize()), schema);
            default -> null;
        };
    }

    /** The name of a schema's logical type, or empty text. */
    public static String logicalName(Schema schema) {
        LogicalType type = schema.getLogicalType();
        return type == null ? "" : type.getName();
    }

    private static Object ofWhole(long number, Schema schema) {
        return switch (logicalName(schema)) {
            case "date" -> LocalDate.ofEpochDay(number);
            case "time-millis" -> timeOf(number, ChronoUnit.MILLIS);
            case "time-micros" -> timeOf(number, ChronoUnit.MICROS);
            case "timestamp-millis" -> Instant.EPOCH.plus(number, ChronoUnit.MILLIS);
            case "timestamp-micros" -> Instant.EPOCH.plus(number, ChronoUnit.MICROS);
            case "timestamp-nanos" -> Instant.EPOCH.plus(number, ChronoUnit.NANOS);
            case "local-timestamp-millis" -> localOf(number, ChronoUnit.MILLIS);
            case "local-timestamp-micros" -> localOf(number, ChronoUnit.MICROS);
            case "local-timestamp-nanos" -> localOf(number, ChronoUnit.NANOS);
            default -> bare(number, schema);
        };
    }

    private static Object bare(long number, Schema schema) {
        return schema.getType() == Schema.Type.INT ? (Object) (int) number : (Object) number;
    }

    /** A number that is no time of day stays a number, so that it fails its own record and no other. */
    private static Object timeOf(long number, ChronoUnit unit) {
        long nanos = unit.getDuration().toNanos();
        return number >= 0 && number < NANOS_PER_DAY / nanos ? LocalTime.ofNanoOfDay(number * nanos) : (Object) number;
    }

    private static LocalDateTime localOf(long number, ChronoUnit unit) {
        return LocalDateTime.ofInstant(Instant.EPOCH.plus(number, unit), ZoneOffset.UTC);
    }

    private static Object ofBytes(byte[] bytes, Schema schema) {
        return switch (logicalName(schema)) {
            case "decimal" ->
                new BigDecimal(
                        bytes.length == 0 ? BigInteger.ZERO : new BigInteger(bytes),
                        ((LogicalTypes.Decimal) schema.getLogicalType()).getScale());
            case "big-decimal" ->
                new Conversions.BigDecimalConversion()
                        .fromBytes(ByteBuffer.wrap(bytes), schema, schema.getLogicalType());
            case "uuid" -> {
                ByteBuffer halves = ByteBuffer.wrap(bytes);
                yield new UUID(halves.getLong(), halves.getLong()).toString();
            }
            default -> bytes;
        };
    }

    private static byte[] take(AvroCursor cursor, long length) {
        return Arrays.copyOfRange(cursor.bytes(), cursor.advance(length), cursor.position());
    }

    private static ByteBuffer littleEndian(AvroCursor cursor, int length) {
        return ByteBuffer.wrap(cursor.bytes(), cursor.advance(length), length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
