package org.nifienrich.join;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.value.IdMaps;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Names;
import org.nifienrich.value.NestedNames;
import org.nifienrich.value.RowBlock;
import org.nifienrich.value.Values;

/**
 * Turns a record's rows, or its miss, into matches. For one thread.
 *
 * <p>A result that is not a record is handled as a record with one field, named by the end of Output Path and added to
 * that field's parent. So one set of rules covers records, text and arrays.
 */
public final class Joiner {
    private static final String DEFAULT_FIELD = "enrichment";
    private static final int MAX_SHAPES = 256;

    private final JoinRules rules;
    private final Struct rowType;
    private final boolean declared;
    private final NestedNames nested;
    private final Map<List<String>, Edits> editsByNames = new HashMap<>();
    private final List<String> resultNames;
    private final Edits edits;
    private final Edits editsFromTop;
    private final List<Match> miss;
    private final List<Match> untouched;
    private List<String> rowNames;

    /**
     * Rows of an open type each bring their own fields; any other row is given exactly the type's.
     *
     * @param declared false when a record may get only some of the fields, or none: the type was inferred, or Only If
     *     may skip the record
     */
    public Joiner(JoinRules rules, Struct rowType, boolean declared) throws InvalidValueException {
        this.declared = declared;
        this.rules = rules;
        this.rowType = rowType;
        nested = rules.resultFields().nested();
        rowNames = rowType.names();
        try {
            nested.requireRoomAmong(rowNames);
        } catch (IllegalArgumentException e) {
            throw new InvalidValueException(String.valueOf(e.getMessage()));
        }
        resultNames = resultNames(rowNames);
        edits = editsFor(rowNames);
        editsFromTop = wayTo(edits, rules);
        untouched = List.of(new Match(
                edits, Row.of(resultNames, new @Nullable Object[resultNames.size()]), Match.Kind.PASS_THROUGH));
        miss = rules.noMatch() == NoMatch.BLANK ? miss(rules.defaults()) : untouched;
    }

    public JoinRules rules() {
        return rules;
    }

    public Edits edits() {
        return edits;
    }

    /** The same edits from the top of a record, by way of Root Record Path. A format applies these to its schema. */
    public Edits editsFromTop() {
        return editsFromTop;
    }

    /** A failed record has its reason at its top, whatever Root Record Path is. */
    private static Edits wayTo(Edits ofChild, JoinRules rules) {
        Edits level = ofChild;
        List<String> way = rules.root().names();
        for (int depth = way.size() - 1; depth >= 0; depth--) {
            level = level.under(way.get(depth), depth == 0 ? rules.inputEdits().onlyErrorField() : InputEdits.NONE);
        }
        return level;
    }

    public FieldType typeOf(Step.ResultField field) {
        return field.isReason() ? FieldType.Scalar.TEXT : resultTypes().get(field.index());
    }

    /** The type of each {@link Step.ResultField}, by its index. */
    public List<FieldType> resultTypes() {
        if (rules.multipleMatches() != MultipleMatches.ARRAY) {
            return List.copyOf(rowType.fields().values());
        }
        Map<String, FieldType> fields = new LinkedHashMap<>();
        rowType.fields().forEach((name, type) -> fields.put(shown(name), type));
        return List.of(new ListOf(
                isValue(rowNames) ? fields.values().iterator().next() : Struct.of(nested.nest(fields, Struct::of))));
    }

    public List<String> resultNames() {
        return resultNames;
    }

    /** Whether every record that is not a miss is sure to get every result field. */
    public boolean hasEveryField() {
        return declared;
    }

    /** Whether no input value survives a clash, so that the field needs only the result's type. */
    public boolean alwaysOverwrites() {
        return declared
                && rules.nameClash() == NameClash.OVERWRITE
                && !rules.noMatch().keepsMisses();
    }

    public List<Match> miss() {
        return miss;
    }

    /** For a record that was not looked up. */
    public List<Match> untouched() {
        return untouched;
    }

    public List<Match> found(List<Row> rows) {
        if (rules.multipleMatches() == MultipleMatches.ARRAY) {
            List<@Nullable Object> elements = new ArrayList<>(rows.size());
            rows.forEach(row -> elements.add(element(fitted(row))));
            return List.of(new Match(edits, Row.ofValue(elements), Match.Kind.FOUND));
        }
        return rows.size() == 1
                ? List.of(match(fitted(rows.getFirst())))
                : rows.stream().map(row -> match(fitted(row))).toList();
    }

    /** Null where the rows must be changed one by one before they are joined. */
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Run runOf(Node[] records, RowBlock rows, int index) {
        Row sample = rows.cursorAt(index);
        Match match = found(List.of(sample)).getFirst();
        return match.row() == sample ? new Run(records, rows, match.edits()) : null;
    }

    /** Why some of Default Values can have no effect, a sentence each. */
    public List<String> unusedDefaults() {
        if (isOneMap() || !(rules.defaults() instanceof Map<?, ?> given)) {
            return List.of();
        }
        return given.keySet().stream()
                .map(String::valueOf)
                .filter(name -> Names.indexOf(resultNames, name) < 0)
                .map(name -> rules.multipleMatches() == MultipleMatches.ARRAY
                        ? "Under Multiple Matches Array a miss gets an empty list. To give it a row, write Default Values as a list: [{\""
                                + name + "\": ...}]"
                        : "Default Values names " + name + ", which is not a result field. They are: "
                                + String.join(", ", resultNames))
                .toList();
    }

    private Row fitted(Row row) {
        return declared ? row : IdMaps.fitted(row, rowType);
    }

    private Match match(Row row) {
        if (row.names().equals(rowNames)) {
            // The next row will most likely share this very list, which is quick to compare.
            rowNames = row.names();
            return new Match(edits, row, Match.Kind.FOUND);
        }
        if (rowType.open()) {
            return new Match(editsFor(row.names()), row, Match.Kind.FOUND);
        }
        Map<String, @Nullable Object> fields = row.toMap();
        @Nullable Object[] values = new @Nullable Object[rowNames.size()];
        Arrays.setAll(values, index -> fields.getOrDefault(rowNames.get(index), Node.ABSENT));
        return new Match(edits, Row.of(rowNames, values), Match.Kind.FOUND);
    }

    private @Nullable Object element(Row row) {
        if (isValue(rowType.open() ? row.names() : rowNames)) {
            return row.names().isEmpty() ? null : row.value(0);
        }
        Map<String, @Nullable Object> fields = row.toMap();
        if (fields.containsKey(Row.VALUE)) {
            fields.put(DEFAULT_FIELD, fields.remove(Row.VALUE));
        }
        return nested.<@Nullable Object>nest(fields, object -> object);
    }

    /** A miss that gets these Default Values. */
    public List<Match> miss(@Nullable Object defaults) throws InvalidValueException {
        List<FieldType> types = resultTypes();
        @Nullable Object[] values = new @Nullable Object[resultNames.size()];
        if (rules.multipleMatches() == MultipleMatches.ARRAY) {
            values[0] = List.of();
        }
        Map<?, ?> given = switch (defaults) {
            case null -> Map.of();
            case Map<?, ?> whole when isOneMap() -> Map.of(resultNames.getFirst(), whole);
            case Map<?, ?> named -> named;
            case Object value when isSingleField(rowNames) -> Map.of(resultNames.getFirst(), value);
            default ->
                throw new InvalidValueException("Default Values must be a JSON object with some of the result fields: "
                        + String.join(", ", resultNames));
        };
        for (Map.Entry<?, ?> entry : given.entrySet()) {
            int index = Names.indexOf(resultNames, String.valueOf(entry.getKey()));
            try {
                if (index >= 0) {
                    values[index] = Values.convert(entry.getValue(), types.get(index), rules.epochUnit());
                }
            } catch (InvalidValueException e) {
                throw e.in("Default Values: " + entry.getKey());
            }
        }
        return List.of(new Match(
                edits, Row.of(resultNames, values), given.isEmpty() ? Match.Kind.BLANK : Match.Kind.DEFAULTS));
    }

    private Edits editsFor(List<String> names) {
        if (editsByNames.size() == MAX_SHAPES) {
            editsByNames.clear();
        }
        return editsByNames.computeIfAbsent(names, key -> {
            List<String> path = rules.outputPath();
            boolean single = isSingleField(names);
            List<String> parent = single && !path.isEmpty() ? path.subList(0, path.size() - 1) : path;
            List<Insertion.Target> targets = new ArrayList<>();
            for (String name : resultNames(names)) {
                List<String> place = Stream.concat(
                                parent.stream(), (single ? List.of(name) : nested.pathOf(name)).stream())
                        .toList();
                targets.add(targetAt(place, new Step.ResultField(targets.size()), parent.isEmpty()));
            }
            if (rules.continues()) {
                targets.add(targetAt(rules.errorField(), Step.ResultField.REASON, false));
            }
            return new Edits(
                    rules.flat() ? rules.inputEdits().flattened(List.of()) : rules.inputEdits(),
                    new Insertion(targets, rules.nameClash(), single || rules.flat() ? -1 : parent.size()));
        });
    }

    private Insertion.Target targetAt(List<String> path, Step.ResultField field, boolean dotted) {
        return new Insertion.Target(rules.flat() ? List.of(String.join(".", path)) : path, field, dotted);
    }

    private List<String> resultNames(List<String> names) {
        if (isSingleField(names)) {
            return List.of(
                    rules.outputPath().isEmpty()
                            ? DEFAULT_FIELD
                            : rules.outputPath().getLast());
        }
        return names.stream().map(Joiner::shown).toList();
    }

    /** Whether the result is one object keyed by id, so that an object in Default Values is the whole of it. */
    private boolean isOneMap() {
        return IdMaps.isMap(rowType) && rules.multipleMatches() != MultipleMatches.ARRAY;
    }

    private boolean isSingleField(List<String> names) {
        return rules.multipleMatches() == MultipleMatches.ARRAY || isValue(names);
    }

    private static boolean isValue(List<String> names) {
        return names.size() == 1 && names.getFirst().equals(Row.VALUE);
    }

    /** A free-form source can give records for some keys and bare values for others. */
    private static String shown(String name) {
        return name.equals(Row.VALUE) ? DEFAULT_FIELD : name;
    }
}
