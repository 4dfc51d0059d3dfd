package org.nifienrich.http.request;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.Part;
import org.nifienrich.template.Part.Placeholder;
import org.nifienrich.template.Template;

/** The placeholders of a request, each with its position among the values that the engine reads from a record. */
public final class Slots {
    private final List<Placeholder> placeholders;
    private final int[] keys;

    public Slots(Collection<Template> templates) {
        placeholders = templates.stream()
                .flatMap(template -> template.placeholders().stream())
                .filter(placeholder -> !placeholder.equals(BatchItem.ALL))
                .distinct()
                .toList();
        boolean usesRecord = templates.stream().anyMatch(Template::usesRecord);
        keys = IntStream.range(0, placeholders.size())
                .filter(slot -> !usesRecord || !(placeholders.get(slot) instanceof Part.Attribute))
                .toArray();
    }

    public List<Template> inputs() {
        return placeholders.stream().map(Template::of).toList();
    }

    /** The items of a batch come after the record's values. */
    public int of(Placeholder placeholder) {
        return placeholder.equals(BatchItem.ALL) ? placeholders.size() : placeholders.indexOf(placeholder);
    }

    /** @param values a record's, or none where the request takes nothing but the items */
    List<@Nullable Object> withBatch(List<@Nullable Object> values, Filler.Escaped items) {
        List<@Nullable Object> all = new ArrayList<>(values);
        all.addAll(Collections.<@Nullable Object>nCopies(placeholders.size() - values.size(), null));
        all.add(items);
        return all;
    }

    int[] positionsIn(Slots all) {
        return placeholders.stream().mapToInt(all::of).toArray();
    }

    int[] keyPositionsIn(Slots all) {
        return Arrays.stream(keys).map(slot -> all.of(placeholders.get(slot))).toArray();
    }

    /** Whether it holds what is looked up: a field, or an attribute where the request uses no field. */
    public boolean holdsKey(Template template) {
        return template.parts().contains(BatchItem.ALL)
                || Arrays.stream(keys).anyMatch(slot -> template.parts().contains(placeholders.get(slot)));
    }

    /** Whether the record gives nothing to look up, so that a request would ask for everything. */
    public boolean lacksKey(List<@Nullable Object> values) {
        return keys.length > 0 && areEmpty(keys, values);
    }

    static boolean areEmpty(int[] slots, List<@Nullable Object> values) {
        for (int slot : slots) {
            if (!isEmpty(values.get(slot))) {
                return false;
            }
        }
        return true;
    }

    /** Values for a request that only tries the connection. */
    public List<@Nullable Object> madeUp(Map<String, String> attributes) {
        List<@Nullable Object> values = new ArrayList<>();
        placeholders.forEach(placeholder -> values.add(
                placeholder instanceof Part.Attribute attribute
                        ? attributes.getOrDefault(attribute.name(), "1")
                        : "1"));
        return values;
    }

    /** The names of the attributes among these placeholders. */
    public static List<String> attributesIn(List<Template> templates) {
        return templates.stream()
                .flatMap(template -> template.placeholders().stream())
                .filter(placeholder -> placeholder instanceof Part.Attribute && !placeholder.equals(BatchItem.ALL))
                .map(attribute -> ((Part.Attribute) attribute).name())
                .distinct()
                .toList();
    }

    /** A list with no value in it says as little as null does. */
    static boolean isNull(@Nullable Object value) {
        return value == null
                || (value instanceof List<?> elements && elements.stream().allMatch(Objects::isNull));
    }

    public static boolean isEmpty(@Nullable Object value) {
        return switch (value) {
            case null -> true;
            case String text -> text.isBlank();
            case byte[] bytes -> bytes.length == 0;
            case Collection<?> elements -> elements.stream().allMatch(Slots::isEmpty);
            case Map<?, ?> fields -> isEmpty(fields.values());
            default -> false;
        };
    }
}
