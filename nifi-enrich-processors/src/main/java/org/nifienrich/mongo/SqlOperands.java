package org.nifienrich.mongo;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.schema.Column;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.MatchCriteria;
import org.nifienrich.template.SqlNames;
import org.nifienrich.template.SqlSyntax;
import org.nifienrich.template.Template;

/** The sides of a SQL comparison: a document's field, or a value that is known before the query is sent. */
final class SqlOperands {
    private static final Pattern MARKER = Pattern.compile("\\?(\\d+)");

    /** A field, and the text functions around it, outermost first. */
    record Field(String path, List<String> functions) {}

    private record Call(String name, Expression argument) {}

    private final Set<String> qualifiers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Template> inputs;

    /** The qualifiers are the names that stand for the collection before a field's. */
    SqlOperands(Collection<String> qualifiers, List<Template> inputs) {
        this.qualifiers.addAll(qualifiers);
        this.inputs = inputs;
    }

    Optional<Field> field(Expression written) {
        Expression expression = SqlSyntax.withoutParentheses(written);
        if (expression instanceof Column column) {
            return Optional.of(new Field(path(column), List.of()));
        }
        return textCall(expression)
                .flatMap(call -> field(call.argument())
                        .map(inner -> new Field(
                                inner.path(),
                                Stream.concat(Stream.of(call.name()), inner.functions().stream())
                                        .toList())));
    }

    /** A field with no function around it. */
    String path(Expression expression) {
        if (!(SqlSyntax.withoutParentheses(expression) instanceof Column column)) {
            throw unsupported(expression);
        }
        List<String> names = new ArrayList<>();
        if (column.getTable() != null) {
            column.getTable().getNameParts().reversed().forEach(part -> names.add(SqlNames.unquote(part)));
        }
        names.add(column.getUnquotedColumnName());
        if (column.getArrayConstructor() != null) {
            String index = StringUtils.strip(column.getArrayConstructor().toString(), "[]");
            if (!StringUtils.isNumeric(index)) {
                throw unsupported(expression);
            }
            names.add(index);
        }
        return path(names);
    }

    String path(List<String> names) {
        boolean qualified = names.size() > 1 && qualifiers.contains(names.getFirst());
        String path = String.join(".", names.subList(qualified ? 1 : 0, names.size()));
        if (path.startsWith("$")) {
            throw unsupported(path);
        }
        return path;
    }

    Binder<@Nullable Object> value(Expression written) {
        Expression expression = SqlSyntax.withoutParentheses(written);
        return switch (expression) {
            case JdbcParameter parameter -> {
                int position = SqlSyntax.positionOf(parameter);
                yield values -> values.get(position);
            }
            case NullValue none -> values -> null;
            case StringValue text -> constant(text.getNotExcapedValue());
            case BooleanValue flag -> constant(flag.getValue());
            case LongValue number -> constant(new BigDecimal(number.toString()));
            case DoubleValue number -> constant(new BigDecimal(number.toString()));
            case SignedExpression signed
            when signed.getSign() != '~'
                    && (signed.getExpression() instanceof LongValue || signed.getExpression() instanceof DoubleValue) ->
                constant(new BigDecimal(signed.toString()));
            case DateTimeLiteralExpression time ->
                cast(time.getType().name(), constant(StringUtils.strip(time.getValue(), "'")), time);
            case CastExpression cast ->
                cast(cast.getColDataType().getDataType(), value(cast.getLeftExpression()), cast);
            case Function call
            when "COALESCE".equalsIgnoreCase(call.getName()) && call.getParameters() != null -> {
                Binder<List<@Nullable Object>> choices = Binder.<@Nullable Object>all(
                        call.getParameters().stream().map(this::value).toList());
                yield values -> choices.bind(values).stream()
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
            }
            default -> {
                Call call = textCall(expression).orElseThrow(() -> unsupported(expression));
                Binder<@Nullable Object> text = Cast.TEXT.of(value(call.argument()));
                yield values -> text.bind(values) instanceof String value ? apply(call.name(), value) : null;
            }
        };
    }

    static String apply(String function, String text) {
        return switch (function) {
            case "LOWER" -> text.toLowerCase(Locale.ROOT);
            case "UPPER" -> text.toUpperCase(Locale.ROOT);
            default -> StringUtils.strip(text, " ");
        };
    }

    static boolean hasPlaceholder(Expression expression) {
        return MARKER.matcher(expression.toString()).find();
    }

    IllegalArgumentException unsupported(Object sql) {
        String shown = MARKER.matcher(sql.toString().replace(MatchCriteria.TABLE_ALIAS + ".", "table."))
                .replaceAll(marker -> {
                    int position = Integer.parseInt(marker.group(1)) - 1;
                    return position >= 0 && position < inputs.size()
                            ? Matcher.quoteReplacement("@data." + inputs.get(position))
                            : "$0";
                });
        return new IllegalArgumentException("MongoDB cannot run '" + shown
                + "'. It takes a plain SELECT of fields from one collection, with comparisons, IN, BETWEEN, LIKE, IS NULL,"
                + " AND, OR and NOT. For anything more, write Query as a JSON pipeline");
    }

    private Binder<@Nullable Object> cast(String type, Binder<@Nullable Object> operand, Expression whole) {
        return Cast.named(type.replaceFirst("[ (].*", ""))
                .orElseThrow(() -> unsupported(whole))
                .of(operand);
    }

    private static Binder<@Nullable Object> constant(Object value) {
        return values -> value;
    }

    private static Optional<Call> textCall(Expression expression) {
        if (expression instanceof TrimFunction trim
                && trim.getTrimSpecification() == null
                && trim.getFromExpression() == null) {
            return Optional.of(new Call("TRIM", trim.getExpression()));
        }
        if (expression instanceof Function call
                && call.getParameters() != null
                && call.getParameters().size() == 1
                && Strings.CI.equalsAny(call.getName(), "LOWER", "UPPER")) {
            return Optional.of(new Call(
                    call.getName().toUpperCase(Locale.ROOT),
                    call.getParameters().getFirst()));
        }
        return Optional.empty();
    }
}
