package org.nifienrich.table.stock;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.nifi.lookup.LookupService;
import org.jspecify.annotations.Nullable;
import org.nifienrich.condition.Term;
import org.nifienrich.records.RowRecords;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.criteria.ColumnCondition;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.template.KeyInputs;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Names;
import org.nifienrich.value.Types;

/** The equalities of a match, under the names that a lookup service knows them by. */
public record Coordinates(Map<String, Term> operands, KeyInputs keys) {
    /** Refuses whatever only our own tables can do, and a match that lacks a coordinate that the service requires. */
    public static Coordinates of(TableMatch match, LookupService<?> service) throws LookupException {
        if (!match.order().isEmpty()) {
            throw LookupException.rejected("This Lookup Service gives one row for a key, so leave Order By empty");
        }
        List<String> required = Stream.ofNullable(service.getRequiredKeys())
                .flatMap(Set::stream)
                .sorted()
                .toList();
        Map<String, Term> operands = new LinkedHashMap<>();
        for (ColumnCondition condition : match.conditions()) {
            String written = condition.column().toString();
            int known = Names.indexOf(required, written);
            if (!condition.isPlainEquality()
                    || !match.filters().isEmpty()
                    || operands.put(
                                    known < 0 ? written : required.get(known),
                                    match.termsOf(condition).getFirst())
                            != null) {
                throw LookupException.rejected(
                        ("This Lookup Service takes only one plain equality for each coordinate, such as table.%s ="
                                        + " event.code. For any other condition, use a table such as CsvLookupTable")
                                .formatted(written));
            }
        }
        for (String name : required) {
            if (!operands.containsKey(name)) {
                throw LookupException.rejected(
                        "This Lookup Service needs the coordinates %s. Add an equality such as table.%s = event.code"
                                .formatted(
                                        String.join(", ", required), name.matches("\\w+") ? name : '"' + name + '"'));
            }
        }
        return new Coordinates(operands, match.keys());
    }

    /** In the classes that LookupRecord would pass; empty when one of them is null, or all are blank. */
    Optional<Map<String, Object>> valuesIn(List<@Nullable Object> inputs) throws InvalidValueException {
        if (keys.areBlank(inputs)) {
            return Optional.empty();
        }
        Map<String, Object> values = HashMap.newHashMap(operands.size());
        for (Map.Entry<String, Term> coordinate : operands.entrySet()) {
            Object value = coordinate.getValue().valueIn(Term.NO_ROW, inputs);
            if (value == null) {
                return Optional.empty();
            }
            values.put(coordinate.getKey(), nifiValue(value));
        }
        return Optional.of(values);
    }

    private static Object nifiValue(Object value) {
        return value instanceof String || value instanceof Number
                ? value
                : Objects.requireNonNull(RowRecords.nifiValue(value, RowRecords.dataTypeOf(Types.of(value))));
    }
}
