package org.nifienrich.value;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Some values, each by its place, as the ASCII bytes that spell them in their records. A table can hash and compare those without
 * decoding them. A value is plain text, or a whole number with no sign.
 */
public final class Spellings {
    /** A long holds any number of so many digits. */
    public static final int MAX_DIGITS = 18;

    private byte[][] arrays;
    private int[] starts;

    /** It is 0 at a place that has no spelling. */
    private int[] ends;

    private boolean[] numbers;

    public Spellings(int places) {
        arrays = new byte[places][];
        starts = new int[places];
        ends = new int[places];
        numbers = new boolean[places];
    }

    public void growTo(int places) {
        arrays = Arrays.copyOf(arrays, places);
        starts = Arrays.copyOf(starts, places);
        ends = Arrays.copyOf(ends, places);
        numbers = Arrays.copyOf(numbers, places);
    }

    /** False unless the text is plain in every format: it has no quote or backslash, and no space at an end. */
    public boolean setText(int place, byte[] bytes, int start, int end) {
        boolean plain = start < end
                && bytes[start] != ' '
                && bytes[end - 1] != ' '
                && Words.isPlain(bytes, start, end, '\\', Words.HIGH_BITS);
        if (plain) {
            set(place, bytes, start, end);
        }
        return plain;
    }

    /** The digits are at most {@link #MAX_DIGITS}, and have no zero before them. */
    public void setNumber(int place, byte[] digits, int start, int end) {
        set(place, digits, start, end);
        numbers[place] = true;
    }

    public void setAs(int place, Spellings others, int otherPlace) {
        set(place, others.arrays[otherPlace], others.starts[otherPlace], others.ends[otherPlace]);
        numbers[place] = others.numbers[otherPlace];
    }

    public boolean has(int place) {
        return ends[place] > 0;
    }

    public byte[] bytes(int place) {
        return arrays[place];
    }

    public int start(int place) {
        return starts[place];
    }

    public int end(int place) {
        return ends[place];
    }

    /** The value that is spelled. */
    public Object plain(int place) {
        return numbers[place]
                ? numberOf(arrays[place], starts[place], ends[place])
                : new String(arrays[place], starts[place], ends[place] - starts[place], StandardCharsets.ISO_8859_1);
    }

    /** Reads at most {@link #MAX_DIGITS}, which may follow a minus, as the smaller of Integer and Long that holds them. */
    public static Object numberOf(byte[] bytes, int start, int end) {
        boolean negative = bytes[start] == '-';
        long whole = 0;
        for (int at = negative ? start + 1 : start; at < end; at++) {
            whole = 10 * whole + bytes[at] - '0';
        }
        whole = negative ? -whole : whole;
        return whole == (int) whole ? (Object) (int) whole : (Object) whole;
    }

    private void set(int place, byte[] bytes, int start, int end) {
        arrays[place] = bytes;
        starts[place] = start;
        ends[place] = end;
    }
}
