package org.nifienrich.pipeline;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.Node;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.template.Part;
import org.nifienrich.template.RecordPathOutline.Reference;
import org.nifienrich.template.RecordPathOutline.Start;
import org.nifienrich.template.Template;

/** Reads from a record the values that some templates ask for. */
final class Inputs {
    private final List<Template> templates;

    /** For each template that is one field and nothing more, as nearly all are, that field. */
    private final Part.@Nullable Field[] fields;

    /** For each of those fields that is one step away, its name. */
    private final @Nullable String[] topNames;

    private final JoinRules rules;
    private final Map<Part.Computed, ComputedValue> computedValues = new HashMap<>();
    private final List<Reference> references;

    /** A RecordPath that cannot be evaluated on a record, which fails that record alone. */
    static final class UncomputableException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        UncomputableException(String message) {
            super(message, null, false, false);
        }
    }

    Inputs(List<Template> templates, JoinRules rules) {
        this.templates = templates;
        this.rules = rules;
        fields = templates.stream()
                .<Part.@Nullable Field>map(
                        template -> template.lonePlaceholder().orElse(null) instanceof Part.Field field ? field : null)
                .toArray(Part.Field[]::new);
        topNames = new @Nullable String[fields.length];
        for (int index = 0; index < fields.length; index++) {
            Part.Field field = fields[index];
            topNames[index] = field == null ? null : field.path().onlyName();
        }
        List<Part> parts = templates.stream()
                .flatMap(template -> template.parts().stream())
                .toList();
        for (Part part : parts) {
            if (part instanceof Part.Computed computed) {
                computedValues.put(computed, new ComputedValue(computed.recordPath(), rules.root()));
            }
        }
        references = parts.stream().flatMap(this::referencesOf).distinct().toList();
    }

    /** @throws UncomputableException when a RecordPath's function refuses this record's value */
    List<@Nullable Object> read(Node record, Node child, Map<String, String> attributes) {
        if (fields.length == 1) {
            return Collections.singletonList(read(0, record, child, attributes));
        }
        @Nullable Object[] values = new @Nullable Object[fields.length];
        for (int index = 0; index < values.length; index++) {
            values[index] = read(index, record, child, attributes);
        }
        return Arrays.asList(values);
    }

    int count() {
        return fields.length;
    }

    /** Has the record at this index in the block ask with the values that {@link #read} gives. */
    void readKey(Node record, Node child, Map<String, String> attributes, KeyBlock keys, int asker) {
        for (int index = 0; index < fields.length; index++) {
            Part.Field field = fields[index];
            String name = topNames[index];
            if (field == null
                    || name == null
                    || !(field.fromTop() ? record : child).spell(name, keys.spellings(), keys.placeOf(asker, index))) {
                keys.set(asker, index, read(index, record, child, attributes));
            }
        }
        keys.setAsks(asker, true);
    }

    private @Nullable Object read(int index, Node record, Node child, Map<String, String> attributes) {
        Part.Field field = fields[index];
        return field != null
                ? select(field, record, child)
                : templates.get(index).fill(placeholder -> read(placeholder, record, child, attributes));
    }

    private static @Nullable Object select(Part.Field field, Node record, Node child) {
        return (field.fromTop() ? record : child).select(field.path());
    }

    private @Nullable Object read(Part part, Node record, Node child, Map<String, String> attributes) {
        return switch (part) {
            case Part.Field field -> select(field, record, child);
            case Part.Computed computed -> compute(computed, record, child);
            case Part.Attribute attribute -> attributes.get(attribute.name());
            case Part.Literal literal -> literal.text();
        };
    }

    private @Nullable Object compute(Part.Computed computed, Node record, Node child) {
        try {
            return valueOf(computed).read(record, child);
        } catch (RuntimeException e) {
            // A function's own message can quote the value.
            String reason = isSecret(computed)
                    ? "its reason is withheld, since it reads a field of Remove Fields"
                    : ExceptionUtils.getRootCauseMessage(e);
            throw new UncomputableException("{{" + computed + "}} cannot be computed: " + reason);
        }
    }

    /** The fields that a format may decode ahead. It must still give any other on demand. */
    Set<String> topLevelFields() {
        return references.stream()
                .filter(reference -> !reference.names().isEmpty()
                        && (reference.start() == Start.TOP || rules.root().isTop()))
                .map(reference -> reference.names().getFirst())
                .collect(Collectors.toSet());
    }

    /** The inputs that hold, are part of, or are computed from a field of Remove Fields. */
    List<Integer> secretPositions() {
        return IntStream.range(0, templates.size())
                .filter(index -> templates.get(index).parts().stream().anyMatch(this::isSecret))
                .boxed()
                .toList();
    }

    /** Whether these nested names from the top are those of a field of Remove Fields, or lead into one. */
    boolean isRemoved(List<String> path) {
        return rules.inputEdits().removals().stream()
                .map(this::underRoot)
                .anyMatch(removed -> removed.size() <= path.size() && overlap(path, removed));
    }

    private boolean isSecret(Part part) {
        if (rules.flat()) {
            // Attributes do not nest, so card.no and 'card.no' are one name. No name at all is the whole record.
            Stream<String> names = part instanceof Part.Attribute attribute
                    ? Stream.of(attribute.name())
                    : referencesOf(part).map(reference -> String.join(".", fromTop(reference)));
            return names.anyMatch(name -> rules.inputEdits().removals().stream()
                    .anyMatch(removed -> name.isEmpty() || name.equals(String.join(".", removed))));
        }
        return referencesOf(part)
                .map(this::fromTop)
                .anyMatch(path -> rules.inputEdits().removals().stream()
                        .map(this::underRoot)
                        .anyMatch(removed -> overlap(path, removed)));
    }

    /** The fields that the joining rules name, as nested names from the top, each with the warning for a FlowFile without it. */
    Map<List<String>, String> pathsOfRules() {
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
        return expected;
    }

    /** The same for the fields that these inputs read. The warnings start with the name of their user. */
    Map<List<String>, String> pathsRead(String user) {
        Map<List<String>, String> expected = new LinkedHashMap<>();
        references.stream()
                .map(this::fromTop)
                .filter(path -> !path.isEmpty())
                .forEach(path -> expected.put(path, lacking(user, path) + ", so it is taken as null"));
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

    /** What lies behind {@code ..} could be anything, so it counts as the whole record. */
    private List<String> fromTop(Reference reference) {
        return switch (reference.start()) {
            case TOP -> reference.names();
            case CHILD -> underRoot(reference.names());
            case PARENT -> List.of();
        };
    }

    private List<String> underRoot(List<String> path) {
        return Stream.concat(rules.root().names().stream(), path.stream()).toList();
    }

    private static boolean overlap(List<String> left, List<String> right) {
        int shared = Math.min(left.size(), right.size());
        return left.subList(0, shared).equals(right.subList(0, shared));
    }

    private Stream<Reference> referencesOf(Part part) {
        return switch (part) {
            case Part.Field field ->
                Stream.of(new Reference(
                        field.fromTop() ? Start.TOP : Start.CHILD, field.path().names()));
            case Part.Computed computed -> valueOf(computed).references().stream();
            default -> Stream.empty();
        };
    }

    private ComputedValue valueOf(Part.Computed computed) {
        return Objects.requireNonNull(computedValues.get(computed));
    }
}
