package org.nifienrich.harness;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** A FlowFile that was read from a queue. */
public record QueuedFile(Map<String, String> attributes, byte[] bytes) {
    public String content() {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** Its JSON records, each as compact JSON with its fields in their order. */
    public List<String> records() {
        try {
            return Rest.JSON
                    .readerFor(JsonNode.class)
                    .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .readValues(bytes)
                    .readAll()
                    .stream()
                    .map(Object::toString)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return attributes + " " + StringUtils.abbreviate(content(), 1000);
    }
}
