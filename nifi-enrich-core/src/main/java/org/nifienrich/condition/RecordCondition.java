package org.nifienrich.condition;

import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.MatchCriteria;
import org.nifienrich.template.Template;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;

/**
 * A condition on a record alone, as Only If is. Threads may share it.
 *
 * @param inputs what the condition needs of each record
 */
public record RecordCondition(List<Template> inputs, Filter filter) {

    /** Throws IllegalArgumentException with a message for the user. */
    public static RecordCondition parse(String text, EpochUnit unit) {
        MatchCriteria criteria = MatchCriteria.parse(text);
        Expression written = criteria.condition()
                .orElseThrow(() -> new IllegalArgumentException(
                        "It is not a condition such as event.total > 100. " + ConditionParser.SYNTAX));
        List<Template> parameters = criteria.sql().parameters();
        List<Template> inputs = parameters.stream().distinct().toList();
        OperandParser operands = new OperandParser(
                parameters,
                inputs,
                Operand.Column::new,
                sql -> "It cannot evaluate " + sql + ". " + ConditionParser.SYNTAX);
        return new RecordCondition(
                inputs, Filter.of(new ConditionParser(operands).parse(written), Terms.withoutColumns(unit)));
    }

    /** Whether it is true, rather than false or unknown, of a record's values for {@link #inputs}. */
    public boolean holds(List<? extends @Nullable Object> values) throws InvalidValueException {
        return filter.holds(Term.NO_ROW, values);
    }
}
