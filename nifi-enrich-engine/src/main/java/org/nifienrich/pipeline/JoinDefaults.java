package org.nifienrich.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.join.DefaultValues;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.NoMatch;
import org.nifienrich.source.Answer;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Names;
import org.nifienrich.value.Values;

/**
 * Puts Default Values in the fields that are null because a LEFT JOIN found no row. A null in a row that was found stays.
 *
 * @param rowType that of the rows after Result Fields
 */
record JoinDefaults(JoinRules rules, FieldType.Struct rowType) {
    boolean areGiven() {
        return rules.noMatch() == NoMatch.BLANK && !rules.defaultValues().equals(DefaultValues.NONE);
    }

    boolean applyTo(Answer.Partial partial) {
        return partial.gaps().length > 0 && areGiven();
    }

    /** The rows are those of the answer, and the defaults those of its record. */
    List<Row> fill(List<Row> rows, Answer.Partial partial, @Nullable Object defaults) throws InvalidValueException {
        Map<String, @Nullable Object> given = fieldsOf(defaults);
        List<Row> filled = new ArrayList<>(rows.size());
        for (Row row : rows) {
            long gaps = partial.gaps()[filled.size()];
            filled.add(
                    gaps == 0
                            ? row
                            : fill(
                                    row,
                                    given,
                                    column -> (partial.joinsOfColumn().applyAsLong(column) & gaps) != 0));
        }
        return filled;
    }

    private Row fill(Row row, Map<String, @Nullable Object> given, Predicate<String> isGap)
            throws InvalidValueException {
        Map<String, @Nullable Object> fields = row.toMap();
        for (Map.Entry<String, @Nullable Object> entry : given.entrySet()) {
            int index = Names.indexOf(row.names(), entry.getKey());
            String name = index < 0 ? entry.getKey() : row.names().get(index);
            FieldPath selected = rules.resultFields().selections().get(name);
            boolean vacant = index < 0 ? rowType.open() : row.value(index) == null;
            if (vacant && isGap.test(selected == null ? name : selected.names().getFirst())) {
                try {
                    FieldType type = rowType.fields().getOrDefault(name, FieldType.Scalar.ANY);
                    fields.put(name, Values.convert(entry.getValue(), type, rules.epochUnit()));
                } catch (InvalidValueException e) {
                    throw e.in("Default Values: " + name);
                }
            }
        }
        return Row.of(fields);
    }

    /** Under Multiple Matches Array, Default Values are a list, whose first row serves. */
    private Map<String, @Nullable Object> fieldsOf(@Nullable Object defaults) {
        Object row = defaults instanceof List<?> list && !list.isEmpty() ? list.getFirst() : defaults;
        return row instanceof Map<?, ?> named ? rules.resultFields().nested().flatten(named) : Map.of();
    }
}
