package org.nifienrich.table.criteria;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.schema.Column;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.math.NumberUtils;
import org.nifienrich.table.criteria.Fold.LetterCase;
import org.nifienrich.template.MatchCriteria;
import org.nifienrich.template.SqlSyntax;
import org.nifienrich.template.Template;

/** Recognises the shapes that tables match on in parsed Match Criteria, and refuses any other. */
final class ConditionReader {
    private static final String SHAPES = "Join with AND: comparisons (=, <>, <, <=, >, >=, BETWEEN) of a column with"
            + " a field or a constant, which may be inside lower, upper or trim; and in_network(event.ip, table.cidr)";
    private static final Map<String, Comparison> OPERATORS = Map.of(
            "=", Comparison.EQUAL,
            "<>", Comparison.NOT_EQUAL,
            "!=", Comparison.NOT_EQUAL,
            "<", Comparison.LESS,
            "<=", Comparison.AT_MOST,
            ">", Comparison.GREATER,
            ">=", Comparison.AT_LEAST);
    private static final Pattern NAME = Pattern.compile("\"([^\"]*)\"|`([^`]*)`|([^.]+)");
    private static final Pattern MARKER = Pattern.compile("\\?(\\d+)");

    private final MatchCriteria criteria;

    /** An expression, out of the functions around it. */
    private record Side(Expression core, Fold fold) {}

    ConditionReader(MatchCriteria criteria) {
        this.criteria = criteria;
    }

    List<Condition> conditions() {
        Expression whole = criteria.condition()
                .orElseThrow(() -> new IllegalArgumentException(
                        "It is not a condition. Quote an unusual column name, as in table.\"Order ID\". " + SHAPES));
        List<Condition> conditions = SqlSyntax.conjuncts(whole).stream()
                .flatMap(conjunct -> read(conjunct).stream())
                .toList();
        if (conditions.stream().noneMatch(Condition::isIndexable)) {
            throw new IllegalArgumentException("It needs an equality, a range or a network to find a record's rows by");
        }
        return conditions;
    }

    private List<Condition> read(Expression conjunct) {
        if (conjunct instanceof ComparisonOperator operator && OPERATORS.containsKey(operator.getStringExpression())) {
            Comparison comparison = OPERATORS.get(operator.getStringExpression());
            return List.of(compared(operator.getLeftExpression(), comparison, operator.getRightExpression(), conjunct));
        }
        if (conjunct instanceof Between between && !between.isNot() && !between.isUsingSymmetric()) {
            Expression tested = between.getLeftExpression();
            return List.of(
                    compared(tested, Comparison.AT_LEAST, between.getBetweenExpressionStart(), conjunct),
                    compared(tested, Comparison.AT_MOST, between.getBetweenExpressionEnd(), conjunct));
        }
        if (conjunct instanceof Function function
                && isCall(function, "in_network", 2)
                && sideOf(function.getParameters().get(1)).core() instanceof Column column) {
            Side address = sideOf(function.getParameters().getFirst());
            return List.of(new Condition.InNetwork(pathOf(column), operandOf(address, conjunct)));
        }
        throw unsupported(conjunct);
    }

    private Condition compared(Expression left, Comparison comparison, Expression right, Expression conjunct) {
        Side first = sideOf(left);
        Side second = sideOf(right);
        if (first.core() instanceof Column column) {
            return new Condition.Compared(pathOf(column), first.fold(), comparison, operandOf(second, conjunct));
        }
        if (second.core() instanceof Column column) {
            return new Condition.Compared(
                    pathOf(column), second.fold(), comparison.mirrored(), operandOf(first, conjunct));
        }
        throw unsupported(conjunct);
    }

    private static Side sideOf(Expression written) {
        Expression expression = SqlSyntax.withoutParentheses(written);
        if (expression instanceof TrimFunction trim
                && trim.getTrimSpecification() == null
                && trim.getFromExpression() == null
                && trim.getExpression() != null) {
            Side inner = sideOf(trim.getExpression());
            return new Side(inner.core(), inner.fold().trimmed());
        }
        for (LetterCase letterCase : List.of(LetterCase.LOWER, LetterCase.UPPER)) {
            if (expression instanceof Function function && isCall(function, letterCase.name(), 1)) {
                Side inner = sideOf(function.getParameters().getFirst());
                return new Side(inner.core(), inner.fold().in(letterCase));
            }
        }
        return new Side(expression, Fold.NONE);
    }

    private static boolean isCall(Function function, String name, int arguments) {
        return name.equalsIgnoreCase(function.getName())
                && function.getParameters() != null
                && function.getParameters().size() == arguments;
    }

    private Operand operandOf(Side side, Expression conjunct) {
        return switch (side.core()) {
            case JdbcParameter parameter -> new Operand.Input(SqlSyntax.positionOf(parameter), side.fold());
            case StringValue text -> new Operand.Constant(text.getValue().replace("''", "'"), side.fold());
            case BooleanValue flag -> new Operand.Constant(flag.getValue(), side.fold());
            case Expression number
            when isNumber(number) -> new Operand.Constant(new BigDecimal(number.toString()), side.fold());
            default -> throw unsupported(conjunct);
        };
    }

    private static boolean isNumber(Expression expression) {
        Expression unsigned = expression instanceof SignedExpression signed && signed.getSign() != '~'
                ? signed.getExpression()
                : expression;
        return unsigned instanceof LongValue || unsigned instanceof DoubleValue;
    }

    /** From the tokens, because the parser splits a quoted name such as "Order No." at its dots. */
    private static ColumnPath pathOf(Column column) {
        Token last = column.getASTNode().jjtGetLastToken();
        String tokens = Stream.iterate(
                        column.getASTNode().jjtGetFirstToken(),
                        token -> token != null && token.absoluteBegin <= last.absoluteBegin,
                        token -> token.next)
                .map(token -> token.image)
                .collect(Collectors.joining());
        String written = Strings.CS.removeStart(tokens, MatchCriteria.TABLE_ALIAS + ".");
        return new ColumnPath(NAME.matcher(written)
                .results()
                .map(name -> ObjectUtils.firstNonNull(name.group(1), name.group(2), name.group(3)))
                .toList());
    }

    private IllegalArgumentException unsupported(Expression conjunct) {
        List<Template> inputs = criteria.sql().parameters();
        String shown = MARKER.matcher(conjunct.toString().replace(MatchCriteria.TABLE_ALIAS, "table"))
                .replaceAll(marker -> {
                    int position = NumberUtils.toInt(marker.group(1)) - 1;
                    boolean known = position >= 0 && position < inputs.size();
                    return Matcher.quoteReplacement(known ? "event." + inputs.get(position) : marker.group());
                });
        return new IllegalArgumentException("A table cannot match on " + shown + ". " + SHAPES);
    }
}
