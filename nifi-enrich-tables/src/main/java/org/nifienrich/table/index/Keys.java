package org.nifienrich.table.index;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.condition.Network;

/** Hashes and orders keys: the values of one column, after {@link Values#forComparison}. */
public final class Keys {
    /** The hash of a key that has no parts. */
    public static final long NO_PARTS = 0x2545F4914F6CDD1DL;

    static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int NANOS_PER_MICRO = 1000;
    private static final BigDecimal LEAST_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal GREATEST_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

    private Keys() {}

    /** Replaces the few values whose equals is not that of their meaning: arrays, and the two zeros. */
    static @Nullable Object withEquals(@Nullable Object key) {
        if (key instanceof Double number) {
            return number + 0.0;
        }
        if (key instanceof Float number) {
            return number + 0.0f;
        }
        return key instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : key;
    }

    /** Adds a part to a composite key's hash. All 64 bits are used, so that distinct keys hardly ever share one. */
    public static long hash(long earlierParts, Object key) {
        long hash = earlierParts;
        if (key instanceof Long number) {
            return mix(hash + number);
        }
        if (key instanceof Network address) {
            return mix(mix(hash + address.top()) + address.bottom());
        }
        if (key instanceof String || key instanceof BigDecimal) {
            String text = key.toString();
            for (int at = 0; at < text.length(); at++) {
                hash = step(hash, text.charAt(at));
            }
            return mix(hash + text.length());
        }
        return mix(mix(hash + key.hashCode()) + position(key, Scalar.ANY));
    }

    /** The same as for the text that these ASCII bytes spell. */
    public static long hash(long earlierParts, byte[] text, int start, int end) {
        long hash = earlierParts;
        for (int at = start; at < end; at++) {
            hash = step(hash, (char) text[at]);
        }
        return mix(hash + (end - start));
    }

    /** Adds a character to the state of a text's hash. */
    static long step(long state, char symbol) {
        return Long.rotateLeft((state ^ symbol) * GOLDEN_RATIO, 29);
    }

    /** The finalizer of SplitMix64. */
    static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }

    /** A place on a line: a greater key never has a lesser position, but keys that are very close may share one. */
    static long position(Object key, FieldType type) {
        boolean whole = type == Scalar.INT || type == Scalar.LONG;
        if (whole && key instanceof Long number) {
            return number;
        }
        return switch (key) {
            case BigDecimal number
            when whole -> number.max(LEAST_LONG).min(GREATEST_LONG).longValue();
            case Number number -> {
                long bits = Double.doubleToLongBits(number.doubleValue() + 0.0);
                yield bits < 0 ? bits ^ Long.MAX_VALUE : bits;
            }
            case LocalDate day -> day.toEpochDay();
            case LocalTime time -> time.toNanoOfDay();
            case LocalDateTime time -> micros(time.toInstant(ZoneOffset.UTC));
            case Instant instant -> micros(instant);

            default -> 0;
        };
    }

    private static long micros(Instant instant) {
        long bound = Long.MAX_VALUE / MICROS_PER_SECOND - 1;
        long seconds = Math.clamp(instant.getEpochSecond(), -bound, bound);
        return seconds * MICROS_PER_SECOND + (Math.abs(seconds) == bound ? 0 : instant.getNano() / NANOS_PER_MICRO);
    }
}
