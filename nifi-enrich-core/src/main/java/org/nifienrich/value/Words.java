package org.nifienrich.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Tests eight bytes at once, as one long whose lowest byte comes first. A test marks a byte by setting its high bit. Only
 * the first mark is sure to be right.
 */
public final class Words {
    public static final long EACH_BYTE = 0x0101010101010101L;
    public static final long HIGH_BITS = EACH_BYTE << 7;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    public static long at(byte[] bytes, int position) {
        return (long) LONGS.get(bytes, position);
    }

    /** The same for a position that may be near the array's end. */
    public static long orZeros(byte[] bytes, int position) {
        if (position <= bytes.length - Long.BYTES) {
            return at(bytes, position);
        }
        long word = 0;
        for (int index = bytes.length - 1; index >= position; index--) {
            word = (word << Byte.SIZE) | Byte.toUnsignedLong(bytes[index]);
        }
        return word;
    }

    /** Whether so many bytes, at least one, are the same in both arrays. It is quicker than Arrays.equals for a few. */
    public static boolean equal(byte[] some, int start, byte[] others, int otherStart, int count) {
        if (count > Long.BYTES) {
            return Arrays.equals(some, start, start + count, others, otherStart, otherStart + count);
        }
        return ((orZeros(some, start) ^ orZeros(others, otherStart)) << (-count * Byte.SIZE)) == 0;
    }

    public static void put(byte[] bytes, int position, long word) {
        LONGS.set(bytes, position, word);
    }

    /** Marks the bytes that are less than a bound of at most 128. */
    public static long below(long word, int bound) {
        return (word - EACH_BYTE * bound) & ~word & HIGH_BITS;
    }

    /** Marks the bytes that are greater than a bound of at most 127. */
    public static long above(long word, int bound) {
        return ((word + EACH_BYTE * (Byte.MAX_VALUE - bound)) | word) & HIGH_BITS;
    }

    public static long equalTo(long word, int value) {
        return below(word ^ (EACH_BYTE * value), 1);
    }

    /** Marks what text cannot hold as it is: a control character, a quote, and one other byte. */
    public static long stops(long word, int other) {
        return below(word, ' ') | equalTo(word, '"') | equalTo(word, other);
    }

    /**
     * Whether these bytes have none of the {@link #stops}.
     *
     * @param refusedBits {@link #HIGH_BITS} to allow only ASCII, or else 0
     */
    public static boolean isPlain(byte[] bytes, int start, int end, int other, long refusedBits) {
        int at = start;
        int plain;
        do {
            long word = orZeros(bytes, at);
            plain = before(stops(word, other) | (word & refusedBits));
            at += plain;
        } while (plain == Long.BYTES && at < end);
        return at >= end;
    }

    /** How many bytes come before the first mark; 8 if there is none. */
    public static int before(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** All the bits of so many first bytes. */
    public static long first(int count) {
        return count >= Long.BYTES ? -1 : (1L << (Math.max(count, 0) * Byte.SIZE)) - 1;
    }
}
