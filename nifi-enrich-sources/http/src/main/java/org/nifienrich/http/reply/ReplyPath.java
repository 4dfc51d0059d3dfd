package org.nifienrich.http.reply;

import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.spi.json.JacksonJsonProvider;
import com.jayway.jsonpath.spi.mapper.JacksonMappingProvider;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.InvalidValueException;

/** A JSONPath of a property, applied to plain values. */
public final class ReplyPath {
    private static final Configuration PLAIN_VALUES = Configuration.builder()
            .jsonProvider(new JacksonJsonProvider())
            .mappingProvider(new JacksonMappingProvider())
            .build();

    private final String property;
    private final JsonPath path;

    /** Empty text is the whole document. */
    public ReplyPath(String property, @Nullable String text) {
        this.property = property;
        try {
            path = JsonPath.compile(text == null || text.isBlank() ? "$" : text.strip());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("it is not a JSONPath, such as $.data or $[?(@.valid == true)]", e);
        }
    }

    /** For a property's validation, where NiFi names the property. */
    public static void check(String text) {
        new ReplyPath("It", text);
    }

    /** The values that it selects, which may be null. Empty when the document has no such place. */
    Optional<List<@Nullable Object>> matchesIn(Object document) throws InvalidValueException {
        try {
            Object selected = path.read(document, PLAIN_VALUES);
            return Optional.of(
                    !path.isDefinite() && selected instanceof List<?> matches
                            ? Collections.<@Nullable Object>unmodifiableList(matches)
                            : Collections.<@Nullable Object>singletonList(selected));
        } catch (PathNotFoundException e) {
            return Optional.empty();
        } catch (JsonPathException | ClassCastException e) {
            // A server may write an empty list as null, which JsonPath refuses to filter.
            if (Strings.CS.endsWith(e.getMessage(), "Current context is: null")) {
                return Optional.of(List.of());
            }
            throw new InvalidValueException(property + " cannot be applied to the reply: " + e.getMessage());
        }
    }

    /** Whether it names one place, and has no wildcard, filter or search. */
    public boolean isDefinite() {
        return path.isDefinite();
    }

    boolean isRoot() {
        return path.getPath().equals("$");
    }

    /** In bracket notation, such as {@code $['data'][*][?]}. */
    @Override
    public String toString() {
        return path.getPath();
    }
}
