package org.nifienrich.condition;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.schema.Column;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.math.NumberUtils;
import org.nifienrich.template.MatchCriteria;
import org.nifienrich.template.Part;
import org.nifienrich.template.SqlNames;
import org.nifienrich.template.SqlSyntax;
import org.nifienrich.template.Template;

/**
 * Reads operands from JSqlParser's tree.
 *
 * @param parameters the placeholders of the SQL, in order
 * @param inputs the same in the order of a record's values, in which one that is repeated may stand once
 * @param refusal gives the message for a piece of SQL that the tree has no place for
 */
public record OperandParser(
        List<Template> parameters, List<Template> inputs, ColumnReader columns, UnaryOperator<String> refusal) {
    private static final Pattern NAME = Pattern.compile("\"((?:[^\"]|\"\")*)\"|`([^`]*)`|([^.\\[\\]]+)");
    private static final Pattern SIZE = Pattern.compile("(?<=[(, ])\\d{1,9}");
    private static final Pattern MARKER = Pattern.compile("\\?(\\d+)");

    @FunctionalInterface
    public interface ColumnReader {
        /** What a dotted name stands for, given its unquoted parts. It may throw IllegalArgumentException. */
        Operand read(List<String> names);
    }

    public Operand parse(Expression written) {
        Expression expression = SqlSyntax.withoutParentheses(written);
        return switch (expression) {
            case Column column -> columns.read(namesOf(column));
            case DateUnitExpression unit ->
                columns.read(List.of(SqlNames.ofColumn(unit).orElseThrow()));
            case JdbcParameter parameter -> {
                Template input = parameters.get(SqlSyntax.positionOf(parameter));
                yield new Operand.Input(inputs.indexOf(input), input.toString());
            }
            case NullValue none -> Operand.Literal.NULL;
            case StringValue text
            when "E".equalsIgnoreCase(text.getPrefix()) && text.getValue().contains("\\") -> throw unsupported(text);
            case StringValue text -> new Operand.Literal(text.getValue().replace("''", "'"));
            case BooleanValue flag -> new Operand.Literal(flag.getValue());
            case Expression number when isNumber(number) -> new Operand.Literal(new BigDecimal(number.toString()));
            case DateTimeLiteralExpression time ->
                cast(
                        new Operand.Literal(StringUtils.strip(time.getValue(), "'")),
                        time.getType().name());
            case CastExpression cast ->
                cast(parse(cast.getLeftExpression()), cast.getColDataType().toString());
            case TrimFunction trim
            when trim.getTrimSpecification() == null
                    && trim.getFromExpression() == null
                    && trim.getExpression() != null -> folded(trim.getExpression(), Fold::trimmed);
            case Function call
            when isCall(call, "lower", 1) ->
                folded(call.getParameters().getFirst(), fold -> fold.in(Fold.LetterCase.LOWER));
            case Function call
            when isCall(call, "upper", 1) ->
                folded(call.getParameters().getFirst(), fold -> fold.in(Fold.LetterCase.UPPER));
            case Function call
            when "coalesce".equalsIgnoreCase(call.getName()) && call.getParameters() != null ->
                new Operand.Coalesce(
                        call.getParameters().stream().map(this::parse).toList());
            case Expression now
            when Strings.CI.equalsAny(now.toString(), "CURRENT_TIMESTAMP", "CURRENT_TIMESTAMP()", "NOW()") ->
                new Operand.Now();
            default ->
                new CallParser(this)
                        .parse(expression)
                        .or(() -> new ConditionParser(this).truthOf(expression))
                        .orElseThrow(() -> unsupported(expression));
        };
    }

    /** Refuses a piece of SQL, which the message shows as the user wrote it. */
    public IllegalArgumentException unsupported(Object sql) {
        return new IllegalArgumentException(refusal.apply(shown(sql)));
    }

    String shown(Object sql) {
        return MARKER.matcher(sql.toString().replace(MatchCriteria.TABLE_ALIAS + ".", "table."))
                .replaceAll(marker -> {
                    int position = NumberUtils.toInt(marker.group(1)) - 1;
                    boolean known = position >= 0 && position < parameters.size();
                    return Matcher.quoteReplacement(known ? shown(parameters.get(position)) : marker.group());
                });
    }

    static boolean isCall(Function function, String name, int arguments) {
        return name.equalsIgnoreCase(function.getName())
                && function.getParameters() != null
                && function.getParameters().size() == arguments;
    }

    private static String shown(Template input) {
        return input.lonePlaceholder().orElse(null) instanceof Part.Field ? "event." + input : input.toString();
    }

    private Operand folded(Expression argument, UnaryOperator<Fold> function) {
        Operand inner = parse(argument);
        return new Operand.Folded(inner.unfolded(), function.apply(inner.fold()));
    }

    private static Operand cast(Operand operand, String type) {
        String name = type.toUpperCase(Locale.ROOT);
        return new Operand.Cast(
                operand,
                name.replaceFirst("[ (].*", ""),
                SIZE.matcher(name)
                        .results()
                        .map(size -> Integer.valueOf(size.group()))
                        .toList());
    }

    private static boolean isNumber(Expression expression) {
        Expression unsigned = expression instanceof SignedExpression signed && signed.getSign() != '~'
                ? signed.getExpression()
                : expression;
        return unsigned instanceof LongValue || unsigned instanceof DoubleValue;
    }

    /** From the tokens, because the parser splits a quoted name such as "Order No." at its dots. */
    private List<String> namesOf(Column column) {
        String index = column.getArrayConstructor() == null
                ? ""
                : column.getArrayConstructor().toString();
        if (!index.matches("(\\[\\d+])?")) {
            throw unsupported(column);
        }
        Token last = column.getASTNode().jjtGetLastToken();
        String written = Stream.iterate(
                        column.getASTNode().jjtGetFirstToken(),
                        token -> token != null
                                && token.kind != CCJSqlParserConstants.EOF
                                && token.absoluteBegin <= last.absoluteBegin
                                && !token.image.equals("["),
                        token -> token.next)
                .map(token -> token.image)
                .collect(Collectors.joining());
        return NAME.matcher(written + index)
                .results()
                .map(name -> name.group(1) == null
                        ? Objects.requireNonNullElse(name.group(2), name.group(3))
                        : name.group(1).replace("\"\"", "\""))
                .toList();
    }
}
