package org.nifienrich.format.csv;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One row as it is written, with its line end, in an array that may hold others. */
sealed class CsvLine permits CsvRow {
    private final byte[] bytes;
    private final int start;
    private final int end;
    private final int delimiterLength;

    /** From the first on, where each cell ends in the array. Many rows share these. */
    private final int[] ends;

    private final int first;
    private final int count;

    CsvLine(byte[] bytes, int start, int end, int[] ends, int first, int count, int delimiterLength) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
        this.ends = ends;
        this.first = first;
        this.count = count;
        this.delimiterLength = delimiterLength;
    }

    CsvLine(CsvLine line) {
        this(line.bytes, line.start, line.end, line.ends, line.first, line.count, line.delimiterLength);
    }

    byte[] bytes() {
        return bytes;
    }

    int count() {
        return count;
    }

    int start() {
        return start;
    }

    int start(int cell) {
        return cell == 0 ? start : end(cell - 1) + delimiterLength;
    }

    int end() {
        return end;
    }

    int end(int cell) {
        return ends[first + cell];
    }

    /** The row without the empty cells that it has beyond the columns. */
    CsvLine withoutSpareCells(int columns) {
        int kept = count;
        while (kept > columns && text(kept - 1) == null) {
            kept--;
        }
        byte[] shorter = Bytes.concat(Arrays.copyOfRange(bytes, start, end(kept - 1)), lineEnd());
        int[] moved =
                Arrays.stream(ends, first, first + kept).map(at -> at - start).toArray();
        return new CsvLine(shorter, 0, shorter.length, moved, 0, kept, delimiterLength);
    }

    String whole() {
        return new String(bytes, start, end - start, StandardCharsets.UTF_8);
    }

    byte[] lineEnd() {
        return Arrays.copyOfRange(bytes, endOfCells(), end);
    }

    /** Where the line end starts. */
    int endOfCells() {
        return end(count - 1);
    }

    /** A cell without its quotes, or without the space around it. It is null when it is empty or not there. */
    @Nullable
    String text(int cell) {
        if (cell >= count) {
            return null;
        }
        int from = start(cell);
        String text = new String(bytes, from, end(cell) - from, StandardCharsets.UTF_8);
        if (!text.isEmpty() && (bytes[from] <= '"' || bytes[end(cell) - 1] <= ' ')) {
            text = unquoted(CharMatcher.whitespace().trimFrom(text));
        }
        return text.isEmpty() ? null : text;
    }

    /** Whether the cell is as NiFi's own writer would by default write a text with backslashes: quoted, and each one doubled. */
    boolean mayHaveDoubledBackslashes(int cell) {
        boolean quoted = cell < count && start(cell) < end(cell) && bytes[start(cell)] == '"';
        // This runs for the keys of every row, so only a cell with a backslash is decoded.
        String text =
                quoted && Bytes.asList(bytes).subList(start(cell), end(cell)).contains((byte) '\\') ? text(cell) : null;
        return text != null && !text.replace("\\\\", "").contains("\\");
    }

    /** A cell as the name of a column, which has no space around it even inside quotes. */
    @Nullable
    String name(int cell) {
        return StringUtils.stripToNull(text(cell));
    }

    private static String unquoted(String text) {
        return text.length() >= 2 && text.startsWith("\"") && text.endsWith("\"")
                ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
                : text;
    }
}
