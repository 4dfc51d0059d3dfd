package org.nifienrich.pipeline;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.Node;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;
import org.nifienrich.value.Values;

/** Reads from a record the values that the source asks for. */
final class Inputs {
    private final List<Template> templates;
    private final JoinRules rules;
    private final List<Part.Field> fields;

    Inputs(List<Template> templates, JoinRules rules) {
        this.templates = templates;
        this.rules = rules;
        fields = templates.stream().flatMap(Inputs::fieldsOf).distinct().toList();
    }

    List<@Nullable Object> read(Node record, Node child, Map<String, String> attributes) {
        @Nullable Object[] values = new @Nullable Object[templates.size()];
        for (int index = 0; index < values.length; index++) {
            List<Part> parts = templates.get(index).parts();
            values[index] = parts.size() == 1
                    ? read(parts.getFirst(), record, child, attributes)
                    : concatenate(parts, record, child, attributes);
        }
        return Arrays.asList(values);
    }

    private static @Nullable Object read(Part part, Node record, Node child, Map<String, String> attributes) {
        return switch (part) {
            case Part.Field field -> (field.fromTop() ? record : child).select(field.path());
            case Part.Computed computed -> throw new IllegalStateException();
            case Part.Attribute attribute -> attributes.get(attribute.name());
            case Part.Literal literal -> literal.text();
        };
    }

    private static @Nullable String concatenate(
            List<Part> parts, Node record, Node child, Map<String, String> attributes) {
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            Object value = read(part, record, child, attributes);
            if (value == null) {
                return null;
            }
            // 42.0 must read the same whether a reader gave it as a double or JSON as a decimal.
            text.append(Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value));
        }
        return text.toString();
    }

    Set<String> topLevelFields() {
        return fields.stream()
                .filter(field -> !field.path().isRoot()
                        && (field.fromTop() || rules.root().isTop()))
                .map(field -> field.path().names().getFirst())
                .collect(Collectors.toSet());
    }

    /** The inputs that hold, or are part of, a field of Remove Fields. */
    List<Integer> secretPositions() {
        return IntStream.range(0, templates.size())
                .filter(index -> fieldsOf(templates.get(index))
                        .map(this::fromTop)
                        .anyMatch(path -> rules.inputEdits().removals().stream()
                                .map(this::underRoot)
                                .anyMatch(removed -> overlap(path, removed))))
                .boxed()
                .toList();
    }

    /** What each record should have, as nested names from the top, each with the warning for a FlowFile where none does. */
    Map<List<String>, String> expectedPaths() {
        Map<List<String>, String> expected = new LinkedHashMap<>();
        if (!rules.root().isTop()) {
            expected.put(
                    rules.root().names(),
                    "Root Record Path selects nothing in a FlowFile: no record has "
                            + String.join(".", rules.root().names()));
        }
        rules.inputEdits()
                .removals()
                .forEach(path -> expected.putIfAbsent(underRoot(path), lacking("Remove Fields", path)));
        rules.inputEdits()
                .renames()
                .keySet()
                .forEach(path -> expected.putIfAbsent(underRoot(path), lacking("Rename Fields", path)));
        fields.forEach(field ->
                expected.put(fromTop(field), lacking("The lookup", field.path().names()) + ", so it is taken as null"));
        return expected;
    }

    List<String> attributeNames() {
        return templates.stream()
                .flatMap(template -> template.parts().stream())
                .filter(Part.Attribute.class::isInstance)
                .map(part -> ((Part.Attribute) part).name())
                .toList();
    }

    private static String lacking(String user, List<String> path) {
        return user + " names the field " + String.join(".", path) + ", which no record of a FlowFile has";
    }

    private List<String> fromTop(Part.Field field) {
        return field.fromTop() ? field.path().names() : underRoot(field.path().names());
    }

    private List<String> underRoot(List<String> path) {
        return Stream.concat(rules.root().names().stream(), path.stream()).toList();
    }

    private static boolean overlap(List<String> left, List<String> right) {
        int shared = Math.min(left.size(), right.size());
        return left.subList(0, shared).equals(right.subList(0, shared));
    }

    private static Stream<Part.Field> fieldsOf(Template template) {
        return template.parts().stream().filter(Part.Field.class::isInstance).map(Part.Field.class::cast);
    }
}
