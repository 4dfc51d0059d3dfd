package org.nifienrich.records;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Passes content on to a reader, and notes each JSON array in which an object follows a null or another bare value. It
 * stops at the first byte that JSON cannot have. A JSON parser in its place would cost a quarter of the reader's speed.
 */
final class NullElementWatch extends FilterInputStream {
    /** Stands for the top of the content, where a field's name would be. */
    static final String TOP = "";

    private static final int MAX_FIELDS = 100;
    private static final int MAX_NAME_BYTES = 256;

    private final Set<String> noted = new HashSet<>();
    private final Queue<String> untaken = new ArrayDeque<>();
    private final byte[] text = new byte[MAX_NAME_BYTES];
    private int textLength;
    private boolean inText;
    private boolean escaped;
    private @Nullable Level level = new Level(TOP, null, 0);
    private long position;
    private long marked;
    private long watched;

    /** The array of one field, or the top. The reader flattens arrays inside it, so they share its level. */
    private static final class Level {
        private static final int MAX_DEPTH = 1000;

        private final String field;
        private final @Nullable Level outer;
        private final int depth;
        private int openArrays;
        private int openObjects;
        private boolean hasBareValue;

        Level(String field, @Nullable Level outer, int depth) {
            this.field = field;
            this.outer = outer;
            this.depth = depth;
        }
    }

    NullElementWatch(InputStream content) {
        super(content);
    }

    /** The next field that holds such an array, as JSON spells its name, with the quotes. Each is given once. */
    @Nullable
    String takeField() {
        return untaken.poll();
    }

    @Override
    public int read() throws IOException {
        int next = in.read();
        if (next >= 0 && level != null) {
            watch(new byte[] {(byte) next}, 0, 1);
        }
        return next;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = in.read(bytes, offset, length);
        if (count > 0) {
            watch(bytes, offset, count);
        }
        return count;
    }

    /** A reader that infers its schema reads the content twice, and each byte is watched the first time only. */
    private void watch(byte[] bytes, int offset, int count) {
        int end = offset + count;
        int at = offset + (int) Math.min(watched - position, count);
        position += count;
        watched = Math.max(watched, position);
        Level current = level;
        while (at < end && current != null) {
            if (inText) {
                at = passText(bytes, at, end);
            } else {
                current = after(bytes[at++], current);
            }
        }
        level = current;
    }

    private int passText(byte[] bytes, int start, int end) {
        int at = escaped ? start + 1 : start;
        while (at < end && bytes[at] != '"') {
            at += bytes[at] == '\\' ? 2 : 1;
        }
        escaped = at > end;
        inText = at >= end;
        // Only the name of an array is needed, and most text shows by what follows it that it is none.
        if (at + 2 >= end || bytes[at + 1] <= ' ' || bytes[at + 2] <= ' ' || bytes[at + 2] == '[') {
            int kept = Math.min(Math.min(at, end) - start, text.length - textLength);
            System.arraycopy(bytes, start, text, textLength, kept);
            textLength += kept;
        }
        return at + 1;
    }

    private @Nullable Level after(byte next, Level current) {
        boolean isElement = current.openObjects == 0;
        switch (next) {
            case '"' -> {
                inText = true;
                textLength = 0;
                current.hasBareValue |= isElement;
            }
            case '{' -> {
                if (isElement && current.hasBareValue) {
                    note(current.outer == null ? TOP : '"' + current.field + '"');
                }
                current.openObjects++;
            }
            case '}' -> current.openObjects--;
            case '[' -> {
                if (!isElement) {
                    String field = new String(text, 0, textLength, StandardCharsets.UTF_8);
                    return current.depth < Level.MAX_DEPTH ? new Level(field, current, current.depth + 1) : null;
                }
                current.openArrays++;
            }
            case ']' -> {
                return current.openArrays-- == 0 ? current.outer : current;
            }
            case ':' -> {
                return isElement ? null : current;
            }
            case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 'l', 'u' -> current.hasBareValue |= isElement;
            // The rest of numbers, true, false and null; white space; and the byte-order mark.
            case ',', '.', '-', '+', 'E', 'e', 't', 'r', 'f', 'a', 's', 'n', ' ', '\t', '\r', '\n' -> {}
            case (byte) 0xEF, (byte) 0xBB, (byte) 0xBF -> {}
            default -> {
                return null;
            }
        }
        return current;
    }

    private void note(String field) {
        if ((noted.size() < MAX_FIELDS || field.equals(TOP)) && noted.add(field)) {
            untaken.add(field);
        }
    }

    @Override
    public long skip(long count) throws IOException {
        level = null;
        return in.skip(count);
    }

    @Override
    public void mark(int limit) {
        in.mark(limit);
        marked = position;
    }

    @Override
    public void reset() throws IOException {
        in.reset();
        position = marked;
    }
}
