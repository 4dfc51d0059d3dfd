package org.nifienrich.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.Node;
import org.nifienrich.value.Json;

/** A JSON value as the bytes that spell it. They are known to be valid, and are parsed one level at a time, on demand. */
sealed class JsonSlice implements Node, Json.Verbatim permits JsonRecord {
    private static final JsonSlice NOT_THERE = new JsonSlice(new byte[] {'?'}, 0, 1);

    final byte[] bytes;
    private final int start;
    private final int end;
    private @Nullable Map<String, Node> fields;
    private @Nullable List<Node> elements;

    JsonSlice(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
    }

    @Override
    public @Nullable Object raw() {
        return switch (bytes[start]) {
            case '?' -> ABSENT;
            case 'n' -> null;
            default -> this;
        };
    }

    @Override
    public String json() {
        return new String(bytes, start, end - start, StandardCharsets.UTF_8);
    }

    @Override
    public @Nullable Object plain() {
        if (raw() == ABSENT) {
            return null;
        }
        try (JsonParser parser = open()) {
            return Json.read(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isRecord() {
        return bytes[start] == '{';
    }

    @Override
    public @Nullable List<Node> elements() {
        if (elements == null && bytes[start] == '[') {
            List<Node> found = new ArrayList<>();
            split((name, element) -> found.add(element));
            elements = found;
        }
        return elements;
    }

    @Override
    public Node field(String name) {
        return fields().getOrDefault(name, NOT_THERE);
    }

    @Override
    public List<String> names() {
        return List.copyOf(fields().keySet());
    }

    @Override
    public boolean holdsRecord(String name) {
        Node field = field(name);
        return field.isRecord() || field.raw() == null;
    }

    @Override
    public long weight() {
        return 200L + (end - start) * (fields == null ? 1L : 12L);
    }

    private Map<String, Node> fields() {
        if (!isRecord()) {
            return Map.of();
        }
        if (fields == null) {
            Map<String, Node> found = new LinkedHashMap<>();
            split(found::put);
            fields = found;
        }
        return fields;
    }

    private void split(BiConsumer<String, Node> receiver) {
        try (JsonParser parser = open()) {
            for (JsonToken token = parser.nextToken(); !token.isStructEnd(); token = parser.nextToken()) {
                if (token != JsonToken.FIELD_NAME) {
                    String name = isRecord() ? parser.currentName() : "";
                    int from = start + (int) parser.currentTokenLocation().getByteOffset();
                    parser.skipChildren().finishToken();
                    receiver.accept(
                            name,
                            new JsonSlice(
                                    bytes,
                                    from,
                                    start + (int) parser.currentLocation().getByteOffset()));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private JsonParser open() throws IOException {
        JsonParser parser = Json.FACTORY.createParser(bytes, start, end - start);
        parser.nextToken();
        return parser;
    }
}
