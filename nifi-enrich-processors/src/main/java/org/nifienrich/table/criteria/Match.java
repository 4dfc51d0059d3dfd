package org.nifienrich.table.criteria;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.FieldPath;
import org.nifienrich.template.MatchCriteria;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;

/**
 * What one processor asks of a table.
 *
 * @param sharedColumns the columns that a merged result does not repeat
 */
public record Match(
        List<Template> inputs,
        List<Condition> conditions,
        Set<String> sharedColumns,
        List<Ordering> order,
        Wanted wanted) {

    /** Which of the matching rows the processor will use, so that a table need not find the others. */
    public enum Wanted {
        FIRST,
        /** Every row, but of nested networks only the narrowest. */
        NARROWEST,
        ALL
    }

    public Match {
        inputs = List.copyOf(inputs);
        conditions = List.copyOf(conditions);
        sharedColumns = Set.copyOf(sharedColumns);
        order = List.copyOf(order);
    }

    /** Throws IllegalArgumentException for a shape that tables do not match on. */
    public static Match parse(String criteria, @Nullable String orderBy, Wanted wanted) {
        MatchCriteria parsed = MatchCriteria.parse(criteria);
        List<Condition> conditions = new ConditionReader(parsed).conditions();
        Set<String> shared = parsed.sharedColumns().stream()
                .filter(name ->
                        conditions.stream().anyMatch(each -> each.column().equals(ColumnPath.of(name))))
                .collect(Collectors.toSet());
        return new Match(parsed.sql().parameters(), conditions, shared, Ordering.parseAll(orderBy), wanted);
    }

    /** The first row whose columns equal the inputs, one for one. */
    public static Match ofCoordinates(List<String> columns) {
        return new Match(
                columns.stream()
                        .map(name -> Template.of(new Part.Field(FieldPath.of(name), false)))
                        .toList(),
                IntStream.range(0, columns.size())
                        .<Condition>mapToObj(position -> new Condition.Compared(
                                ColumnPath.of(columns.get(position)),
                                Fold.NONE,
                                Comparison.EQUAL,
                                new Operand.Input(position, Fold.NONE)))
                        .toList(),
                Set.of(),
                List.of(),
                Wanted.FIRST);
    }

    /** Any row that passes the conditions on these columns; empty when they alone cannot find a record's rows. */
    public Optional<Match> restrictedTo(List<ColumnPath> columns) {
        List<Condition> kept = conditions.stream()
                .filter(condition -> columns.stream().anyMatch(condition.column()::isSameAs))
                .toList();
        return kept.stream().anyMatch(Condition::isIndexable)
                ? Optional.of(new Match(inputs, kept, Set.of(), List.of(), Wanted.FIRST))
                : Optional.empty();
    }

    /** What the column, as it stands, must equal. */
    public Operand requireEquality(String column) throws LookupException {
        for (Condition condition : conditions) {
            if (condition.isEquality()
                    && condition instanceof Condition.Compared compared
                    && compared.column().isSameAs(ColumnPath.parse(column))
                    && compared.columnFold().equals(Fold.NONE)) {
                return compared.operand();
            }
        }
        throw new LookupException(
                LookupException.Kind.REJECTED,
                ("The table is partitioned by %1$s, so Match Criteria must have an equality such as table.%1$s = event.id,"
                                + " with no lower, upper or trim around the column")
                        .formatted(column));
    }

    /** The name of an operand, for a message about its value. */
    public String nameOf(Operand operand) {
        return operand instanceof Operand.Input input
                ? inputs.get(input.position()).toString()
                : "Match Criteria";
    }
}
