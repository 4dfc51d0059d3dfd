package org.nifienrich.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.spi.json.JacksonJsonProvider;
import com.jayway.jsonpath.spi.mapper.JacksonMappingProvider;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Warnings;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;
import org.nifienrich.value.Values;

/** Finds the rows in a JSON reply, and gives them their type. */
public final class JsonRows {
    /** Low enough that every writer can still write the record, and Avro its schema. */
    private static final int MAX_DEPTH = 200;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();
    private static final Configuration PLAIN_VALUES = Configuration.builder()
            .jsonProvider(new JacksonJsonProvider())
            .mappingProvider(new JacksonMappingProvider())
            .build();

    private final @Nullable JsonPath path;
    private final FieldType type;
    private final FieldType.Struct rowType;
    private final List<String> names;
    private final Warnings warnings;
    private volatile boolean pathWasFound;

    /** @param type of one row; {@code ANY} where nothing declares it */
    JsonRows(@Nullable String path, FieldType type, Warnings warnings) {
        this.path = compile(path);
        this.type = type;
        this.warnings = warnings;
        if (type instanceof FieldType.Struct struct) {
            this.rowType = struct;
        } else {
            this.rowType = type == FieldType.Scalar.ANY ? FieldType.Struct.FREE_FORM : FieldType.Struct.ofValue(type);
        }
        this.names = rowType.names();
    }

    static @Nullable JsonPath compile(@Nullable String path) {
        try {
            return path == null || path.isBlank() ? null : JsonPath.compile(path.strip());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("it is not a JSONPath, such as $.data or $[?(@.valid == true)]", e);
        }
    }

    /** The path in bracket notation, such as {@code $['data'][*][?]}. */
    public static String normalized(@Nullable String path) {
        JsonPath compiled = compile(path);
        return compiled == null ? "$" : compiled.getPath();
    }

    FieldType.Struct rowType() {
        return rowType;
    }

    Page select(Reply reply) throws InvalidValueException {
        Object document = parse(reply);
        return new Page(rowsIn(document), document, reply.joined("Link"));
    }

    private List<Object> rowsIn(@Nullable Object document) throws InvalidValueException {
        List<Object> rows = new ArrayList<>();
        if (path == null || isNothing(document)) {
            addRows(document, rows);
            return rows;
        }
        try {
            Object selected = path.read(document, PLAIN_VALUES);
            pathWasFound = true;
            if (!path.isDefinite() && selected instanceof List<?> matches) {
                matches.forEach(match -> addRows(match, rows));
            } else {
                addRows(selected, rows);
            }
        } catch (PathNotFoundException e) {
            if (!pathWasFound) {
                warnings.warn("Response Path " + path.getPath()
                        + " has not been found in any reply, so those records are misses");
            }
        } catch (JsonPathException | ClassCastException e) {
            // A server may write an empty list as null, which JsonPath refuses to filter.
            if (Strings.CS.endsWith(e.getMessage(), "Current context is: null")) {
                return List.of();
            }
            throw new InvalidValueException("Response Path cannot be applied to the reply: " + e.getMessage());
        }
        return rows;
    }

    public Answer answer(List<Object> selected) {
        List<Row> rows = new ArrayList<>(selected.size());
        try {
            for (Object row : selected) {
                rows.add(rowOf(row));
            }
        } catch (InvalidValueException e) {
            return Answer.Failed.permanently("The reply does not fit the document's schema. " + e.getMessage());
        }
        return Answer.of(rows);
    }

    @SuppressWarnings("unchecked") // The keys of a JSON object are strings.
    private Row rowOf(Object selected) throws InvalidValueException {
        Object value = Values.convert(selected, type);
        if (!(value instanceof Map<?, ?> fields)) {
            return Row.ofValue(value);
        }
        if (rowType.open()) {
            return Row.of((Map<String, @Nullable Object>) fields);
        }
        @Nullable Object[] values = new Object[names.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = fields.get(names.get(index));
        }
        return Row.of(names, values);
    }

    private static void addRows(@Nullable Object selected, List<Object> rows) {
        if (selected instanceof List<?> elements) {
            elements.stream().filter(Objects::nonNull).forEach(rows::add);
        } else if (selected != null && !isNothing(selected)) {
            rows.add(selected);
        }
    }

    private static boolean isNothing(@Nullable Object value) {
        return value == null || Map.of().equals(value) || List.of().equals(value);
    }

    private static @Nullable Object parse(Reply reply) throws InvalidValueException {
        try (JsonParser parser = FACTORY.createParser(
                ResponseFormat.decode(reply, reply.charset().orElse(StandardCharsets.UTF_8)))) {
            Object document = parser.nextToken() == null ? null : Json.read(parser);
            if (parser.nextToken() == null) {
                return document;
            }
        } catch (StreamConstraintsException e) {
            throw new InvalidValueException("The reply is nested deeper than " + MAX_DEPTH
                    + " levels, or has a number or a name of absurd length");
        } catch (IOException | NumberFormatException e) {
            throw notJson(reply);
        }
        throw notJson(reply);
    }

    /** The parser's own message is left out, as it may quote a piece of a secret that could not then be hidden. */
    private static InvalidValueException notJson(Reply reply) {
        return new InvalidValueException("The reply (" + reply.mediaType() + ") is not JSON: " + reply.excerpt());
    }
}
