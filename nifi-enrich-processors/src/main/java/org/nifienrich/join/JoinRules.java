package org.nifienrich.join;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;

/**
 * The joining properties, parsed.
 *
 * @param defaults Default Values as a plain value
 * @param outputPath nested field names; empty merges
 */
public record JoinRules(
        NoMatch noMatch,
        @Nullable Object defaults,
        MultipleMatches multipleMatches,
        List<String> outputPath,
        ResultFields resultFields,
        NameClash nameClash,
        InputEdits inputEdits,
        RootPath root) {

    public static List<String> parseOutputPath(String text) {
        FieldPath path = text.isBlank() ? FieldPath.ROOT : FieldPath.parse(text);
        if (path.names().size() != path.steps().size()) {
            throw new IllegalArgumentException(
                    "It takes field names only, such as /customer/details. To enrich each element of an array, set Root Record Path");
        }
        return path.names();
    }

    public static @Nullable Object parseDefaults(String text) {
        try {
            return text.isBlank() ? null : Json.parse(text);
        } catch (InvalidValueException e) {
            throw new IllegalArgumentException(e.getMessage() + ". Write it like {\"tier\": \"standard\"}", e);
        }
    }

    /** Whether the result fields land beside the input's. */
    public boolean merges() {
        return outputPath.isEmpty() && multipleMatches != MultipleMatches.ARRAY;
    }
}
