package org.nifienrich.pipeline;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.join.NoMatch;
import org.nifienrich.value.Names;
import org.nifienrich.value.Types;

/** The type that holds all of a FlowFile's rows so far, and Default Values. */
final class InferredType {
    private final Map<String, FieldType> seen;
    private final @Nullable Object defaults;
    private final boolean open;

    InferredType(Struct declared, JoinRules rules) {
        seen = new LinkedHashMap<>(declared.fields());
        open = declared.open();
        defaults = rules.noMatch() == NoMatch.BLANK && rules.multipleMatches() != MultipleMatches.ARRAY
                ? rules.defaults()
                : null;
    }

    /** True when the type had to change to hold the row. */
    boolean widenFor(Row row) {
        boolean changed = false;
        for (int index = 0; index < row.names().size(); index++) {
            FieldType before = seen.get(row.names().get(index));
            FieldType given = Types.of(row.value(index));
            FieldType after = before == null ? given : Types.widen(before, given);
            if (!after.equals(before)) {
                seen.put(row.names().get(index), after);
                changed = true;
            }
        }
        return changed;
    }

    Struct current() {
        Map<String, FieldType> types = new LinkedHashMap<>(seen);
        if (defaults instanceof Map<?, ?> given) {
            given.forEach((name, value) -> {
                List<String> names = List.copyOf(types.keySet());
                int index = Names.indexOf(names, String.valueOf(name));
                if (index >= 0 || (open && !types.containsKey(Row.VALUE))) {
                    types.merge(
                            index < 0 ? String.valueOf(name) : names.get(index),
                            Types.of(value),
                            InferredType::forDefault);
                }
            });
        } else if (defaults != null && (types.isEmpty() || types.containsKey(Row.VALUE))) {
            types.merge(Row.VALUE, Types.of(defaults), InferredType::forDefault);
        }
        types.replaceAll((name, type) -> Types.closed(type));
        return Struct.of(types);
    }

    /** A default is JSON, so text may be meant as one of the field's dates. */
    private static FieldType forDefault(FieldType field, FieldType given) {
        return given == FieldType.Scalar.TEXT && Types.isTime(field) ? field : Types.widen(field, given);
    }
}
