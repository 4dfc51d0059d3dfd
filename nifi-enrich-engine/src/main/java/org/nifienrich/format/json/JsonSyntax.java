package org.nifienrich.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.google.common.base.Utf8;
import java.io.IOException;
import java.util.HexFormat;
import org.nifienrich.value.Json;
import org.nifienrich.value.Words;

/**
 * Passes over JSON and checks it, since those bytes go out as they are. Each method returns the position after what it
 * passed. None tests for the content's end: the zeros that follow it in an input window fit nowhere in JSON.
 */
final class JsonSyntax {
    private static final StreamReadConstraints LIMITS = Json.FACTORY.streamReadConstraints();
    private static final int MAX_DEPTH = LIMITS.getMaxNestingDepth();
    private static final int MAX_DIGITS = LIMITS.getMaxNumberLength();

    /** The bytes are not JSON, or are cut off here. It gives no reason, since Jackson words every error. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final int position;

        Refusal(int position) {
            super(null, null, false, false);
            this.position = position;
        }
    }

    private JsonSyntax() {}

    static int skipSpace(byte[] bytes, int from) {
        return bytes[from] > ' ' ? from : skipSomeSpace(bytes, from);
    }

    static int skip(byte[] bytes, int at, char symbol) {
        if (bytes[at] != symbol) {
            throw new Refusal(at);
        }
        return at + 1;
    }

    /** @param depth how many objects and arrays are around the value */
    static int skipValue(byte[] bytes, int at, int depth) {
        byte first = bytes[at];
        if (first == '"') {
            return skipString(bytes, at);
        }
        return first <= '9' ? skipNumber(bytes, at) : skipOther(bytes, at, depth);
    }

    static int skipString(byte[] bytes, int start) {
        long allBits = 0;
        int at = start + 1;
        while (true) {
            long word = Words.at(bytes, at);
            long stops = Words.stops(word, '\\');
            if (stops == 0) {
                allBits |= word;
                at += Long.BYTES;
                continue;
            }
            allBits |= word & (stops - 1) & ~stops;
            at += Words.before(stops);
            if (bytes[at] == '"') {
                boolean plain = (allBits & Words.HIGH_BITS) == 0 || Utf8.isWellFormed(bytes, start, at - start);
                return plain ? at + 1 : askJackson(bytes, start, at + 1);
            }
            at = skipEscape(bytes, at);
        }
    }

    static int skipName(byte[] bytes, int at) {
        skip(bytes, at, '"');
        return skipString(bytes, at);
    }

    /** Goes to the start of a field or an element. The first has no comma before it. */
    static int skipComma(byte[] bytes, int at, boolean first) {
        return first ? at : skipSpace(bytes, skip(bytes, at, ','));
    }

    static int skipColon(byte[] bytes, int from) {
        return skip(bytes, skipSpace(bytes, from), ':');
    }

    private static int skipSomeSpace(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] == ' ' || bytes[at] == '\n' || bytes[at] == '\r' || bytes[at] == '\t') {
            at++;
        }
        return at;
    }

    private static int skipEscape(byte[] bytes, int at) {
        if (bytes[skip(bytes, at, '\\')] != 'u') {
            if ("\"\\/bfnrt".indexOf(bytes[at + 1]) < 0) {
                throw new Refusal(at + 1);
            }
            return at + 2;
        }
        int end = at + "\\u0000".length();
        for (int digit = at + 2; digit < end; digit++) {
            if (!HexFormat.isHexDigit(bytes[digit])) {
                throw new Refusal(digit);
            }
        }
        return end;
    }

    private static int skipNumber(byte[] bytes, int start) {
        int at = bytes[start] == '-' ? start + 1 : start;
        at = bytes[at] == '0' ? at + 1 : skipDigits(bytes, at);
        if (bytes[at] == '.') {
            at = skipDigits(bytes, at + 1);
        }
        if (bytes[at] == 'e' || bytes[at] == 'E') {
            at = skipDigits(bytes, bytes[at + 1] == '+' || bytes[at + 1] == '-' ? at + 2 : at + 1);
        }
        return at - start <= MAX_DIGITS ? at : askJackson(bytes, start, at);
    }

    private static int skipDigits(byte[] bytes, int start) {
        int end = endOfDigits(bytes, start);
        if (end == start) {
            throw new Refusal(start);
        }
        return end;
    }

    static int endOfDigits(byte[] bytes, int start) {
        int at = start;
        int digits;
        do {
            digits = Words.before(Words.above(Words.at(bytes, at) ^ (Words.EACH_BYTE * '0'), 9));
            at += digits;
        } while (digits == Long.BYTES);

        return at;
    }

    private static int skipOther(byte[] bytes, int at, int depth) {
        return switch (bytes[at]) {
            case 't' -> skipWord(bytes, at, "true");
            case 'f' -> skipWord(bytes, at, "false");
            case 'n' -> skipWord(bytes, at, "null");
            case '{' -> skipNested(bytes, at, '}', depth + 1);
            case '[' -> skipNested(bytes, at, ']', depth + 1);
            default -> throw new Refusal(at);
        };
    }

    private static int skipWord(byte[] bytes, int start, String word) {
        for (int index = 1; index < word.length(); index++) {
            skip(bytes, start + index, word.charAt(index));
        }
        return start + word.length();
    }

    private static int skipNested(byte[] bytes, int start, char closing, int depth) {
        if (depth > MAX_DEPTH) {
            throw new Refusal(start);
        }
        int at = skipSpace(bytes, start + 1);
        for (boolean first = true; bytes[at] != closing; first = false) {
            at = skipComma(bytes, at, first);
            if (closing == '}') {
                at = skipSpace(bytes, skipColon(bytes, skipName(bytes, at)));
            }
            at = skipSpace(bytes, skipValue(bytes, at, depth));
        }
        return at + 1;
    }

    /** For the rare text and numbers on which only Jackson can decide. */
    private static int askJackson(byte[] bytes, int start, int end) {
        try (JsonParser parser = Json.FACTORY.createParser(bytes, start, end - start)) {
            parser.nextToken();
            parser.nextToken();
            return end;
        } catch (IOException e) {
            throw new Refusal(start);
        }
    }
}
