package org.nifienrich.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.Format;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Node;
import org.nifienrich.value.Json;

/** Scans an array of objects, or objects one after another, decoding only their field names and keys. */
final class JsonInput implements Format.Input {
    private final RetainingStream content;
    private final JsonParser parser;
    private final List<String> keyFields;
    /** Records mostly have the fields of the one before; sharing the list lets a plan be found by identity. */
    private List<String> names = List.of();

    private boolean array;

    JsonInput(RetainingStream content, List<String> keyFields) throws IOException {
        this.content = content;
        this.keyFields = keyFields;
        parser = Json.FACTORY.createParser(content);
    }

    @Override
    public @Nullable Node next() throws IOException {
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && parser.getParsingContext().getParent().inRoot())) {
                array = true;
                token = parser.nextToken();
            }
            if (token != null && token != JsonToken.START_OBJECT) {
                throw new IOException("It is not a JSON object (line "
                        + parser.currentTokenLocation().getLineNr() + ")");
            }
            return token == null ? null : scanObject();
        } catch (JsonProcessingException e) {
            throw new IOException(Json.describe(e), e);
        }
    }

    private Node scanObject() throws IOException {
        long start = parser.currentTokenLocation().getByteOffset();
        if (start < 0) {
            throw new IOException(
                    "The content is UTF-16 or UTF-32, and JSON must be UTF-8. Convert it with ConvertCharacterSet");
        }
        @Nullable Object[] keys = new @Nullable Object[keyFields.size()];
        List<String> different = null;
        int count = 0;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (different == null && (count == names.size() || !names.get(count).equals(name))) {
                different = new ArrayList<>(names.subList(0, count));
            }
            if (different != null) {
                different.add(name);
            }
            count++;
            parser.nextToken();
            int key = keyFields.indexOf(name);
            if (key >= 0) {
                keys[key] = Json.read(parser);
            } else {
                parser.skipChildren();
            }
        }
        if (different != null || count < names.size()) {
            names = List.copyOf(different == null ? names.subList(0, count) : different);
        }
        return new JsonRecord(content.take(start, parser.currentLocation().getByteOffset()), names, keyFields, keys);
    }

    boolean isArray() {
        return array;
    }

    boolean endsWithLineBreak() {
        return content.endsWithLineBreak();
    }

    @Override
    public Format.Output unchanged(Supplier<OutputStream> target) throws IOException {
        return new JsonOutput(this, null, target);
    }

    @Override
    public Format.Output joined(Joiner joiner, Supplier<OutputStream> target) throws IOException {
        return new JsonOutput(this, joiner.rules().root(), target);
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
