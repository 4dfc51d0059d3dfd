package org.nifienrich.table.row;

import com.google.common.primitives.Ints;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.Values;
import org.nifienrich.value.Words;

/** One value as bytes: its kind, then its content. */
final class Cells {
    private static final byte[] NULL = {};
    private static final Kind[] KINDS = Kind.values();
    private static final byte TEXT = start(Kind.TEXT, 0).get(0);
    private static final int LONG_DIGITS = 18;

    private enum Kind {
        TEXT,
        INT,
        LONG,
        SMALL_DECIMAL,
        DECIMAL,
        FLOAT,
        DOUBLE,
        TRUE,
        FALSE,
        BYTES,
        DATE,
        TIME,
        TIMESTAMP,
        INSTANT,
        ZONED,
        LIST,
        MAP,
        BIG_INTEGER,
        /** Text with half of a surrogate pair, which UTF-8 cannot hold. */
        CHARACTERS
    }

    private Cells() {}

    static byte[] encode(@Nullable Object value) {
        return switch (value) {
            case null -> NULL;
            case String text ->
                isWellFormed(text) ? of(Kind.TEXT, text) : of(Kind.CHARACTERS, StringEscapeUtils.escapeJava(text));
            case Integer number -> start(Kind.INT, Integer.BYTES).putInt(number).array();
            case Long number -> of(Kind.LONG, number);
            case BigDecimal number
            when number.precision() <= LONG_DIGITS ->
                of(Kind.SMALL_DECIMAL, number.unscaledValue().longValue(), number.scale());
            case Float number -> start(Kind.FLOAT, Float.BYTES).putFloat(number).array();
            case Double number -> of(Kind.DOUBLE, Double.doubleToLongBits(number));
            case BigInteger number -> of(Kind.BIG_INTEGER, number.toByteArray());
            case Number number -> of(Kind.DECIMAL, number.toString());
            case Boolean flag -> start(flag ? Kind.TRUE : Kind.FALSE, 0).array();
            case byte[] bytes -> of(Kind.BYTES, bytes);
            case LocalDate day -> of(Kind.DATE, day.toEpochDay());
            case LocalTime time -> of(Kind.TIME, time.toNanoOfDay());
            case LocalDateTime time -> of(Kind.TIMESTAMP, time.toInstant(ZoneOffset.UTC));
            case Instant instant -> of(Kind.INSTANT, instant);
            case ZonedDateTime time -> of(Kind.ZONED, time.toString());
            case List<?> elements -> of(Kind.LIST, Packing.pack(elements.toArray()));
            case Map<?, ?> fields ->
                of(
                        Kind.MAP,
                        Packing.pack(fields.entrySet().stream()
                                .flatMap(field -> Stream.<@Nullable Object>of(field.getKey(), field.getValue()))
                                .toArray()));
            default -> of(Kind.TEXT, Values.text(value));
        };
    }

    static Object decode(byte[] packed, int start, int end) {
        int from = start + 1;
        Kind kind = KINDS[packed[start]];
        return switch (kind) {
            case TEXT -> new String(packed, from, end - from, StandardCharsets.UTF_8);
            case DECIMAL -> new BigDecimal(new String(packed, from, end - from, StandardCharsets.UTF_8));
            case CHARACTERS ->
                StringEscapeUtils.unescapeJava(new String(packed, from, end - from, StandardCharsets.UTF_8));
            case BIG_INTEGER -> new BigInteger(packed, from, end - from);
            case ZONED -> ZonedDateTime.parse(new String(packed, from, end - from, StandardCharsets.UTF_8));
            case BYTES -> Arrays.copyOfRange(packed, from, end);
            case LIST -> Arrays.asList(Packing.unpack(Arrays.copyOfRange(packed, from, end)));
            case MAP -> mapOf(Packing.unpack(Arrays.copyOfRange(packed, from, end)));
            case TRUE, FALSE -> kind == Kind.TRUE;
            case INT -> intAt(packed, from);
            case LONG -> longAt(packed, from);
            case SMALL_DECIMAL -> BigDecimal.valueOf(longAt(packed, from), intAt(packed, from + Long.BYTES));
            case FLOAT -> Float.intBitsToFloat(intAt(packed, from));
            case DOUBLE -> Double.longBitsToDouble(longAt(packed, from));
            case DATE -> LocalDate.ofEpochDay(longAt(packed, from));
            case TIME -> LocalTime.ofNanoOfDay(longAt(packed, from));
            case TIMESTAMP -> LocalDateTime.ofInstant(instantAt(packed, from), ZoneOffset.UTC);
            case INSTANT -> instantAt(packed, from);
        };
    }

    /** Where a cell's UTF-8 starts, or -1 if it is not text. */
    static int startOfText(byte[] packed, int start, int end) {
        return start < end && packed[start] == TEXT ? start + 1 : -1;
    }

    static boolean isText(byte[] packed, int start, int end, byte[] text, int from, int to) {
        return startOfText(packed, start, end) >= 0
                && end - start - 1 == to - from
                && Words.equal(packed, start + 1, text, from, to - from);
    }

    /** See {@link PackedRow#holds}. */
    static boolean is(byte[] packed, int start, int end, Object value) {
        Kind kind = start < end ? KINDS[packed[start]] : null;
        int from = start + 1;
        if (value instanceof Long number) {
            return kind == Kind.INT
                    ? intAt(packed, from) == number
                    : kind == Kind.LONG && longAt(packed, from) == number;
        }
        if (kind != Kind.TEXT || !(value instanceof String text) || text.length() != end - from) {
            return false;
        }
        for (int at = from; at < end; at++) {
            if (packed[at] != text.charAt(at - from)) {
                return false;
            }
        }
        return true;
    }

    @SuppressWarnings("EnumOrdinal") // Stored bytes have a format number, which must change if the kinds do.
    private static ByteBuffer start(Kind kind, int contentBytes) {
        return ByteBuffer.allocate(1 + contentBytes).put((byte) kind.ordinal());
    }

    private static boolean isWellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                return StandardCharsets.UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }

    private static byte[] of(Kind kind, String text) {
        return of(kind, text.getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] of(Kind kind, byte[] content) {
        return start(kind, content.length).put(content).array();
    }

    private static byte[] of(Kind kind, long number) {
        return start(kind, Long.BYTES).putLong(number).array();
    }

    private static byte[] of(Kind kind, Instant instant) {
        return of(kind, instant.getEpochSecond(), instant.getNano());
    }

    private static byte[] of(Kind kind, long major, int minor) {
        return start(kind, Long.BYTES + Integer.BYTES)
                .putLong(major)
                .putInt(minor)
                .array();
    }

    private static int intAt(byte[] packed, int at) {
        return Ints.fromBytes(packed[at], packed[at + 1], packed[at + 2], packed[at + 3]);
    }

    private static long longAt(byte[] packed, int at) {
        return ((long) intAt(packed, at) << Integer.SIZE) | Integer.toUnsignedLong(intAt(packed, at + Integer.BYTES));
    }

    private static Instant instantAt(byte[] packed, int at) {
        return Instant.ofEpochSecond(longAt(packed, at), intAt(packed, at + Long.BYTES));
    }

    private static Map<String, @Nullable Object> mapOf(@Nullable Object[] namesAndValues) {
        Map<String, @Nullable Object> fields = LinkedHashMap.newLinkedHashMap(namesAndValues.length / 2);
        for (int index = 0; index < namesAndValues.length; index += 2) {
            fields.put(String.valueOf(namesAndValues[index]), namesAndValues[index + 1]);
        }
        return fields;
    }
}
