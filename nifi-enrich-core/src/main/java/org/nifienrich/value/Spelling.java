package org.nifienrich.value;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A record's value as the ASCII bytes that spell it, which a table can hash and compare without decoding them. It is plain text, or a
 * whole number with no sign.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Spelling(byte[] bytes, int start, int end, boolean isNumber) {
    /** A long holds any number of so many digits. */
    public static final int MAX_DIGITS = 18;

    /** Null unless the text is plain in every format: it has no quote or backslash, and no space at an end. */
    public static @Nullable Spelling ofText(byte[] bytes, int start, int end) {
        if (start == end || bytes[start] == ' ' || bytes[end - 1] == ' ') {
            return null;
        }
        int at = start;
        int plain;
        do {
            long word = Words.orZeros(bytes, at);
            plain = Words.before(Words.stops(word, '\\') | (word & Words.HIGH_BITS));
            at += plain;
        } while (plain == Long.BYTES && at < end);
        return at < end ? null : new Spelling(bytes, start, end, false);
    }

    /** The value that it spells. */
    public Object plain() {
        if (!isNumber) {
            return new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
        }
        long whole = 0;
        for (int at = start; at < end; at++) {
            whole = 10 * whole + bytes[at] - '0';
        }
        return narrowed(whole);
    }

    /** The smaller of Integer and Long that holds the number. */
    public static Object narrowed(long whole) {
        return whole == (int) whole ? (Object) (int) whole : (Object) whole;
    }
}
