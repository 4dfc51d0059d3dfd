package org.nifienrich.format.bytes;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.nifienrich.value.Words;

/** A few bytes that are written again and again. They are kept as words, which are quicker to store than an array is to copy. */
public final class Label {
    final long first;
    final long second;
    final int length;

    /** Whatever follows the two words. */
    final byte[] rest;

    public static Label of(String text) {
        return new Label(text.getBytes(StandardCharsets.UTF_8));
    }

    public Label(byte[] bytes) {
        first = Words.orZeros(bytes, 0);
        second = Words.orZeros(bytes, Long.BYTES);
        length = bytes.length;
        rest = Arrays.copyOfRange(bytes, Math.min(length, 2 * Long.BYTES), length);
    }
}
