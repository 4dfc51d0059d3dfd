package org.nifienrich.table.criteria;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Expression;
import org.jspecify.annotations.Nullable;
import org.nifienrich.condition.Comparison;
import org.nifienrich.condition.Condition;
import org.nifienrich.condition.ConditionParser;
import org.nifienrich.condition.Operand;
import org.nifienrich.condition.OperandParser;
import org.nifienrich.condition.Term;
import org.nifienrich.condition.Terms;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.FieldPath;
import org.nifienrich.template.KeyInputs;
import org.nifienrich.template.MatchCriteria;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;
import org.nifienrich.value.EpochUnit;

/**
 * What one processor asks of a table.
 *
 * @param conditions those that an index can answer, in the order in which they were written
 * @param filters the other conditions that AND joins
 * @param sharedColumns the columns that a merged result does not repeat
 */
public record TableMatch(
        List<Template> inputs,
        List<ColumnCondition> conditions,
        List<Condition> filters,
        Set<String> sharedColumns,
        List<Ordering> order,
        Wanted wanted,
        EpochUnit unit) {
    /** Which of the matching rows the processor will use, so that a table need not find the others. */
    public enum Wanted {
        FIRST,
        /** Every row, but of networks, prefixes, domains or patterns only the narrowest. */
        NARROWEST,
        ALL
    }

    public TableMatch {
        inputs = List.copyOf(inputs);
        conditions = List.copyOf(conditions);
        filters = List.copyOf(filters);
        sharedColumns = Set.copyOf(sharedColumns);
        order = List.copyOf(order);
    }

    /** Reads Match Criteria and Order By. Throws IllegalArgumentException for what tables do not match on. */
    public static TableMatch parse(String criteria, @Nullable String orderBy, Wanted wanted, EpochUnit unit) {
        MatchCriteria parsed = MatchCriteria.parse(criteria);
        Expression written = parsed.condition()
                .orElseThrow(() -> new IllegalArgumentException(
                        "It is not a condition. Quote an unusual column name, as in table.\"Order ID\". "
                                + ConditionParser.SYNTAX));
        List<Template> inputs = parsed.sql().parameters().stream().distinct().toList();
        OperandParser operands = new OperandParser(
                parsed.sql().parameters(),
                inputs,
                names -> new Operand.Column(
                        names.size() > 1 && names.getFirst().equals(MatchCriteria.TABLE_ALIAS)
                                ? names.subList(1, names.size())
                                : names),
                sql -> "A table cannot match on " + sql + ". " + ConditionParser.SYNTAX);
        TableMatch match =
                of(new ConditionParser(operands).parse(written), inputs, Ordering.parseAll(orderBy), wanted, unit);
        Set<String> shared = parsed.sharedColumns().stream()
                .filter(name ->
                        match.conditions.stream().anyMatch(each -> each.column().equals(ColumnPath.of(name))))
                .collect(Collectors.toSet());
        return new TableMatch(inputs, match.conditions, match.filters, shared, match.order, wanted, unit);
    }

    /** Throws IllegalArgumentException for a condition that would have each record scan the table. */
    public static TableMatch of(
            Condition condition, List<Template> inputs, List<Ordering> order, Wanted wanted, EpochUnit unit) {
        List<ColumnCondition> conditions = new ArrayList<>();
        List<Condition> filters = new ArrayList<>();
        for (Condition conjunct : condition.conjuncts()) {
            ColumnCondition.of(conjunct).ifPresentOrElse(conditions::add, () -> filters.add(conjunct));
        }
        if (conditions.stream().noneMatch(ColumnCondition::usesInput)) {
            throw new IllegalArgumentException(
                    "It needs a condition that finds a record's rows by an index, joined to the rest with AND: an equality, a range,"
                            + " table.id IN (event.ids), or as_of, in_network, starts_with, in_domain or matches_wildcard of a field and then a column");
        }
        return new TableMatch(inputs, conditions, filters, Set.of(), order, wanted, unit);
    }

    /** The first row whose columns equal the inputs, one for one. */
    public static TableMatch ofCoordinates(List<String> columns) {
        List<Condition> equalities = IntStream.range(0, columns.size())
                .<Condition>mapToObj(position -> new Condition.Compared(
                        new Operand.Column(List.of(columns.get(position))),
                        Comparison.EQUAL,
                        new Operand.Input(position, columns.get(position)),
                        false))
                .toList();
        List<Template> inputs = columns.stream()
                .map(name -> Template.of(new Part.Field(FieldPath.of(name), false)))
                .toList();
        return of(new Condition.And(equalities), inputs, List.of(), Wanted.FIRST, EpochUnit.DETECT);
    }

    /** Any row that passes the conditions on these columns; empty when they alone cannot find a record's rows. */
    public Optional<TableMatch> restrictedTo(List<ColumnPath> columns) {
        List<ColumnCondition> kept = conditions.stream()
                .filter(condition -> columns.stream().anyMatch(condition.column()::isWithin))
                .toList();
        return kept.stream().anyMatch(ColumnCondition::usesInput)
                ? Optional.of(new TableMatch(inputs, kept, List.of(), Set.of(), List.of(), Wanted.FIRST, unit))
                : Optional.empty();
    }

    /** What the column, as it stands, must equal. */
    public Term requireEquality(String column) throws LookupException {
        for (ColumnCondition condition : conditions) {
            if (condition.isPlainEquality() && condition.column().isSameAs(ColumnPath.parse(column))) {
                return termsOf(condition).getFirst();
            }
        }
        throw LookupException.rejected(
                ("The table is partitioned by %1$s, so Match Criteria must have an equality such as table.%1$s = event.id,"
                                + " with no lower, upper or trim around the column")
                        .formatted(column));
    }

    /** The values that the condition compares its column with. */
    public List<Term> termsOf(ColumnCondition condition) throws LookupException {
        try {
            return condition.operands().stream()
                    .map(Terms.withoutColumns(unit)::of)
                    .toList();
        } catch (IllegalArgumentException e) {
            throw LookupException.rejected(String.valueOf(e.getMessage()));
        }
    }

    public KeyInputs keys() {
        List<Operand> operands = conditions.stream()
                .flatMap(condition -> condition.operands().stream())
                .toList();
        if (operands.stream().anyMatch(Operand::handlesNull)) {
            return KeyInputs.NONE;
        }
        List<Integer> positions = operands.stream()
                .flatMap(Operand::leaves)
                .filter(Operand.Input.class::isInstance)
                .map(input -> ((Operand.Input) input).position())
                .toList();
        return KeyInputs.among(positions, inputs);
    }
}
