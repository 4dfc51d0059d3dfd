package org.nifienrich.format.csv;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.nifienrich.value.Words;

/** Finds where a row and its cells end, without decoding them. It describes the last row that it scanned. */
final class RowScanner {
    /** What is wrong with a row's quotes. */
    enum Quotes {
        SOUND,
        /** Text follows a closing quote. The row's end is still certain. */
        FOLLOWED_BY_TEXT,
        /** A quote opens a cell and takes in the lines after it, so no later row can be trusted. */
        UNCLOSED
    }

    /** Far more than a header may have. Any further cells count as part of the last, so that they cost no heap. */
    private static final int MAX_CELLS = 65_536;

    private static final int LARGEST_PAGE = 4096;

    private final byte[] delimiter;
    private final int firstOfDelimiter;
    private final boolean quoting;
    /** Rows share a page, which is only ever added to. The last row's cells start at the first. */
    private int[] cellEnds = new int[16];

    private int first;
    private int cells;
    private int end;
    private long allBits;
    private int innerLineBreaks;
    private boolean hasQuotes;
    private Quotes quotes = Quotes.SOUND;

    /** Without quoting, a quote is an ordinary character. */
    RowScanner(char delimiter, boolean quoting) {
        this.quoting = quoting;
        this.delimiter = String.valueOf(delimiter).getBytes(StandardCharsets.UTF_8);
        firstOfDelimiter = Byte.toUnsignedInt(this.delimiter[0]);
    }

    /**
     * Scans the row that begins at the start. It returns false when more bytes are needed to tell where the row ends.
     *
     * @param last whether the content ends at the limit
     */
    boolean scan(byte[] bytes, int start, int limit, boolean last) {
        cells = 0;
        allBits = 0;
        innerLineBreaks = 0;
        hasQuotes = false;
        quotes = Quotes.SOUND;
        int cellStart = start;
        int at = skipPlain(bytes, start, limit, firstOfDelimiter);
        while (at < limit && bytes[at] != '\n' && bytes[at] != '\r') {
            if (isDelimiter(bytes, at, limit)) {
                endCell(at);
                at += delimiter.length;
                cellStart = at;
            } else if (bytes[at] == '"' && quoting && skipSpace(bytes, cellStart, at) == at) {
                at = skipQuoted(bytes, at + 1, limit);
            } else {
                allBits |= bytes[at++];
            }
            at = skipPlain(bytes, at, limit, firstOfDelimiter);
        }
        endCell(at);
        boolean twoBytes = at + 1 < limit && bytes[at] == '\r' && bytes[at + 1] == '\n';
        end = Math.min(limit, at + (twoBytes ? 2 : 1));
        return last || at + 1 < limit;
    }

    /** Where the row ends, after its line end. */
    int end() {
        return end;
    }

    int cells() {
        return cells;
    }

    /** The row's cells, given the array and the start that were scanned. It is asked for once. */
    CsvLine lineOf(byte[] bytes, int start) {
        first += cells;
        return new CsvLine(bytes, start, end, cellEnds, first - cells, cells, delimiter.length);
    }

    boolean hasQuotes() {
        return hasQuotes;
    }

    int lines() {
        return 1 + innerLineBreaks;
    }

    /** False also when a few bytes after the row are not ASCII. */
    boolean isAscii() {
        return (allBits & Words.HIGH_BITS) == 0;
    }

    Quotes quotes() {
        return quotes;
    }

    /** Whether the row that began at this start is an empty line. */
    boolean isBlank(byte[] bytes, int start) {
        return cells == 1 && skipSpace(bytes, start, cellEnds[first]) == cellEnds[first];
    }

    /** Goes to the next byte that may be a quote, a line end or the other one, eight bytes at a time. */
    private int skipPlain(byte[] bytes, int from, int limit, int other) {
        int at = from;
        for (; at + Long.BYTES <= limit; at += Long.BYTES) {
            long word = Words.at(bytes, at);
            long stops = Words.below(word, '\r' + 1) | Words.equalTo(word, other) | Words.equalTo(word, '"');
            allBits |= word;
            if (stops != 0) {
                return at + Words.before(stops);
            }
        }
        return at;
    }

    /** From after an opening quote to the end of its cell. */
    private int skipQuoted(byte[] bytes, int from, int limit) {
        hasQuotes = true;
        int breaksBefore = innerLineBreaks;
        boolean spansLines = false;
        for (int at = skipPlain(bytes, from, limit, '"'); at < limit; at = skipPlain(bytes, at + 1, limit, '"')) {
            if (bytes[at] != '"') {
                allBits |= bytes[at];
                innerLineBreaks += bytes[at] == '\n' ? 1 : 0;
                spansLines |= bytes[at] == '\r';
            } else if (at + 1 < limit && bytes[at + 1] == '"') {
                at++;
            } else {
                int next = skipSpace(bytes, at + 1, limit);
                boolean endsCell =
                        next == limit || bytes[next] == '\n' || bytes[next] == '\r' || isDelimiter(bytes, next, limit);
                if (!endsCell && quotes != Quotes.UNCLOSED) {
                    quotes = (spansLines || innerLineBreaks > breaksBefore) ? Quotes.UNCLOSED : Quotes.FOLLOWED_BY_TEXT;
                }
                return next;
            }
        }
        quotes = Quotes.UNCLOSED;
        return limit;
    }

    private int skipSpace(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit && (bytes[at] == ' ' || bytes[at] == '\t') && bytes[at] != delimiter[0]) {
            at++;
        }
        return at;
    }

    private boolean isDelimiter(byte[] bytes, int at, int limit) {
        return bytes[at] == delimiter[0]
                && (delimiter.length == 1
                        || Arrays.equals(
                                bytes, at, Math.min(limit, at + delimiter.length), delimiter, 0, delimiter.length));
    }

    private void endCell(int position) {
        if (cells == MAX_CELLS) {
            cells--;
        } else if (first + cells == cellEnds.length) {
            int length = Math.max(Math.min(2 * cellEnds.length, LARGEST_PAGE), 2 * cells);
            cellEnds = Arrays.copyOfRange(cellEnds, first, first + length);
            first = 0;
        }
        cellEnds[first + cells++] = position;
    }
}
