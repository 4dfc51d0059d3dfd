package org.nifienrich.pipeline;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.join.NoMatch;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Names;
import org.nifienrich.value.Types;

/** The type that holds all of a FlowFile's rows so far, and Default Values. */
final class InferredType {
    private final Map<String, FieldType> seen;
    private final Set<String> declared;
    private final @Nullable Object defaults;
    private final boolean open;

    InferredType(Struct source, JoinRules rules) {
        seen = new LinkedHashMap<>(source.fields());
        declared = source.fields().entrySet().stream()
                .filter(field -> field.getValue().isDeclared())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        open = source.open();
        defaults = rules.noMatch() == NoMatch.BLANK && rules.multipleMatches() != MultipleMatches.ARRAY
                ? rules.defaults()
                : null;
    }

    /** True when the type had to change to hold the row. */
    boolean widenFor(Row row) {
        List<String> names = row.names();
        boolean changed = false;
        for (int index = 0; index < names.size(); index++) {
            if (!declared.contains(names.get(index))) {
                changed |= widen(names.get(index), Types.inferred(row.value(index)));
            }
        }
        return changed;
    }

    private boolean widen(String name, FieldType given) {
        FieldType before = seen.get(name);
        FieldType after = before == null ? given : Types.widen(before, given);
        if (after.equals(before)) {
            return false;
        }
        seen.put(name, after);
        return true;
    }

    Struct current() throws InvalidValueException {
        Map<String, FieldType> types = new LinkedHashMap<>(seen);
        if (defaults instanceof Map<?, ?> given) {
            given.forEach((name, value) -> {
                List<String> names = List.copyOf(types.keySet());
                int index = Names.indexOf(names, String.valueOf(name));
                if (index >= 0 || (open && !types.containsKey(Row.VALUE))) {
                    types.merge(
                            index < 0 ? String.valueOf(name) : names.get(index),
                            Types.inferred(value),
                            InferredType::forDefault);
                }
            });
        } else if (defaults != null && (types.isEmpty() || types.containsKey(Row.VALUE))) {
            types.merge(Row.VALUE, Types.inferred(defaults), InferredType::forDefault);
        }
        types.replaceAll((name, type) -> Types.closed(type));
        return Struct.of(types);
    }

    /** A default is JSON, so text may be meant as one of the field's dates, and a fraction says nothing of its size. */
    private static FieldType forDefault(FieldType field, FieldType given) {
        boolean fits = (given == FieldType.Scalar.TEXT && Types.isTime(field))
                || (given instanceof Decimal && field instanceof Decimal);
        return fits ? field : Types.widen(field, given);
    }
}
