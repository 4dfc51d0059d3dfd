package org.nifienrich.join;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.Names;

/** Applies Result Fields to a source's rows and to their type. Names match exactly, else ignoring case. For one thread. */
public final class Projection {
    private final ResultFields fields;
    private final boolean keepsAll;
    private List<String> plannedFor = List.of();
    private List<String> names = List.of();
    private List<Pick> picks;

    /** The source column, or -1; the path below it; and the nested names to leave out of it. */
    private record Pick(int column, FieldPath path, List<List<String>> exclusions) {}

    public Projection(ResultFields fields) {
        this.fields = fields;
        keepsAll = fields.selections().isEmpty() && fields.exclusions().isEmpty();
        picks = plan(plannedFor);
    }

    public Row apply(Row row) {
        if (keepsAll) {
            return row;
        }
        if (!row.names().equals(plannedFor)) {
            picks = plan(row.names());
        }
        // The next row will most likely share this very list, which is quick to compare.
        plannedFor = row.names();
        @Nullable Object[] values = new @Nullable Object[picks.size()];
        for (int index = 0; index < values.length; index++) {
            Pick pick = picks.get(index);
            values[index] = pick.column() < 0
                    ? null
                    : exclude(pick.path().select(row.value(pick.column()), 1), pick.exclusions());
        }
        return Row.of(names, values);
    }

    public Struct apply(Struct source) {
        picks = plan(source.names());
        Map<String, FieldType> types = new LinkedHashMap<>();
        for (int index = 0; index < picks.size(); index++) {
            Pick pick = picks.get(index);
            types.put(names.get(index), exclude(typeAt(source, pick.path()).orElse(Scalar.TEXT), pick.exclusions()));
        }
        return new Struct(types, source.open() && fields.starAt() >= 0);
    }

    /** Empty when rows of this type have no such field; ANY when only the rows can tell. */
    public static Optional<FieldType> typeAt(Struct source, FieldPath path) {
        FieldType type = source;
        boolean many = false;
        for (int at = 0; at < path.steps().size() && type != Scalar.ANY; at++) {
            FieldPath.Step step = path.steps().get(at);
            if (step instanceof FieldPath.Name name && type instanceof Struct struct) {
                int index = at == 0
                        ? Names.indexOf(struct.names(), name.name())
                        : struct.names().indexOf(name.name());
                if (index < 0 && !struct.open()) {
                    return Optional.empty();
                }
                type = index < 0
                        ? Scalar.ANY
                        : List.copyOf(struct.fields().values()).get(index);
            } else if (!(step instanceof FieldPath.Name) && type instanceof ListOf list) {
                many |= step instanceof FieldPath.Each;
                type = list.element();
            } else if (type instanceof FieldType.OneOf) {
                type = Scalar.ANY;
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(many && type != Scalar.ANY ? new ListOf(type) : type);
    }

    private List<Pick> plan(List<String> columns) {
        List<Map.Entry<String, Pick>> planned = new ArrayList<>();
        Set<Integer> renamed = new HashSet<>();
        fields.selections().forEach((name, path) -> {
            int column = Names.indexOf(columns, path.names().getFirst());
            planned.add(Map.entry(name, new Pick(column, path, exclusionsBelow(path.names()))));
            if (path.steps().size() == 1) {
                renamed.add(column);
            }
        });
        int starAt = fields.starAt();
        for (int column = 0; starAt >= 0 && column < columns.size(); column++) {
            String name = columns.get(column);
            boolean excluded = fields.exclusions().stream()
                    .anyMatch(path -> path.size() == 1 && path.getFirst().equalsIgnoreCase(name));
            if (!excluded && !renamed.contains(column) && !fields.selections().containsKey(name)) {
                planned.add(
                        starAt++,
                        Map.entry(name, new Pick(column, FieldPath.of(name), exclusionsBelow(List.of(name)))));
            }
        }
        plannedFor = columns;
        names = planned.stream().map(Map.Entry::getKey).toList();
        return planned.stream().map(Map.Entry::getValue).toList();
    }

    private List<List<String>> exclusionsBelow(List<String> path) {
        List<List<String>> below = fields.exclusions();
        for (String name : path) {
            below = inside(below, name).stream().filter(rest -> !rest.isEmpty()).toList();
        }
        return below;
    }

    private static List<List<String>> inside(List<List<String>> paths, String name) {
        return paths.stream()
                .filter(path -> path.getFirst().equalsIgnoreCase(name))
                .map(path -> path.subList(1, path.size()))
                .toList();
    }

    /** Copies named things, without those that an exclusion ends at. */
    private static <T extends @Nullable Object> Map<String, T> excludeIn(
            Map<?, ? extends T> named, List<List<String>> exclusions, BiFunction<T, List<List<String>>, T> deeper) {
        Map<String, T> kept = new LinkedHashMap<>();
        named.forEach((key, value) -> {
            List<List<String>> below = inside(exclusions, String.valueOf(key));
            if (!below.contains(List.of())) {
                kept.put(String.valueOf(key), deeper.apply(value, below));
            }
        });
        return kept;
    }

    private static @Nullable Object exclude(@Nullable Object value, List<List<String>> exclusions) {
        if (exclusions.isEmpty()) {
            return value;
        }
        if (value instanceof List<?> elements) {
            List<@Nullable Object> kept = new ArrayList<>();
            elements.forEach(element -> kept.add(exclude(element, exclusions)));
            return kept;
        }
        return value instanceof Map<?, ?> nested
                ? Projection.<@Nullable Object>excludeIn(nested, exclusions, Projection::exclude)
                : value;
    }

    private static FieldType exclude(FieldType type, List<List<String>> exclusions) {
        return switch (type) {
            case ListOf list -> new ListOf(exclude(list.element(), exclusions));
            case Struct struct ->
                new Struct(
                        Projection.<FieldType>excludeIn(struct.fields(), exclusions, Projection::exclude),
                        struct.open());
            default -> type;
        };
    }
}
