package org.nifienrich.format.json;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.Json;
import org.nifienrich.value.Spellings;

/** Decodes checked JSON as {@link Json#read} does. Starting a parser would cost a plain key more than its whole lookup. */
final class JsonValues {

    private JsonValues() {}

    static @Nullable Object read(byte[] bytes, int start, int end) {
        return switch (bytes[start]) {
            case '"' -> text(bytes, start, end);
            case 'n' -> null;
            case 't' -> true;
            case 'f' -> false;
            case '{', '[' -> parse(bytes, start, end);
            default -> number(bytes, start, end);
        };
    }

    /** False for a value that has no spelling. */
    static boolean spell(byte[] bytes, int start, int end, Spellings into, int place) {
        if (bytes[start] == '"') {
            return into.setText(place, bytes, start + 1, end - 1);
        }
        boolean digits = end - start <= Spellings.MAX_DIGITS && JsonSyntax.endOfDigits(bytes, start) == end;
        if (digits) {
            into.setNumber(place, bytes, start, end);
        }
        return digits;
    }

    static String text(byte[] bytes, int start, int end) {
        String text = new String(bytes, start + 1, end - start - 2, StandardCharsets.UTF_8);
        return text.indexOf('\\') < 0 && text.indexOf('\uFFFD') < 0 ? text : (String) parse(bytes, start, end);
    }

    private static Object number(byte[] bytes, int start, int end) {
        if (end - start > Spellings.MAX_DIGITS) {
            return parse(bytes, start, end);
        }
        return JsonSyntax.endOfDigits(bytes, start + 1) == end
                ? Spellings.numberOf(bytes, start, end)
                : new BigDecimal(new String(bytes, start, end - start, StandardCharsets.US_ASCII));
    }

    private static Object parse(byte[] bytes, int start, int end) {
        try (JsonParser parser = Json.FACTORY.createParser(bytes, start, end - start)) {
            parser.nextToken();
            return Objects.requireNonNull(Json.read(parser));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
