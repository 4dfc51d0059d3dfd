package org.nifienrich.mongo;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression.KeyWord;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import org.apache.commons.lang3.Strings;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;
import org.nifienrich.mongo.SqlOperands.Field;
import org.nifienrich.template.SqlSyntax;

/**
 * Compiles a SQL condition to a filter. NOT is pushed down to the comparisons, so that one with null passes neither way,
 * as in SQL.
 */
final class SqlFilter {
    private final SqlOperands operands;
    private final KeyFields keyFields;

    SqlFilter(SqlOperands operands, KeyFields keyFields) {
        this.operands = operands;
        this.keyFields = keyFields;
    }

    Binder<BsonDocument> compile(Expression condition) {
        for (Expression conjunct : SqlSyntax.conjuncts(condition)) {
            if (conjunct instanceof EqualsTo equality) {
                List<Field> fields = Stream.of(equality.getLeftExpression(), equality.getRightExpression())
                        .flatMap(side -> operands.field(side).stream())
                        .toList();
                if (fields.size() == 1 && fields.getFirst().functions().isEmpty()) {
                    keyFields.pin(fields.getFirst().path());
                }
            }
        }
        return compile(condition, false);
    }

    private Binder<BsonDocument> compile(Expression written, boolean not) {
        Expression condition = SqlSyntax.withoutParentheses(written);
        return switch (condition) {
            case NotExpression negation -> compile(negation.getExpression(), !not);
            case AndExpression and ->
                both(!not, compile(and.getLeftExpression(), not), compile(and.getRightExpression(), not));
            case OrExpression or ->
                both(not, compile(or.getLeftExpression(), not), compile(or.getRightExpression(), not));
            case ComparisonOperator comparison ->
                compare(
                        comparison.getLeftExpression(),
                        Comparison.ofSql(comparison.getStringExpression())
                                .orElseThrow(() -> operands.unsupported(comparison))
                                .negatedIf(not),
                        comparison.getRightExpression());
            case Between range
            when !range.isUsingSymmetric() -> {
                boolean outside = not != range.isNot();
                yield both(
                        !outside,
                        compare(
                                range.getLeftExpression(),
                                Comparison.AT_LEAST.negatedIf(outside),
                                range.getBetweenExpressionStart()),
                        compare(
                                range.getLeftExpression(),
                                Comparison.AT_MOST.negatedIf(outside),
                                range.getBetweenExpressionEnd()));
            }
            case InExpression in -> in(in, not != in.isNot());
            case LikeExpression like -> like(like, not != like.isNot());
            case IsNullExpression test ->
                is(test.getLeftExpression(), BsonNull.VALUE, not != (test.isNot() || test.isUseNotNull()));
            case IsBooleanExpression test ->
                is(test.getLeftExpression(), BsonBoolean.valueOf(test.isTrue()), not != test.isNot());
            default -> compare(condition, Comparison.EQUAL, new BooleanValue(!not));
        };
    }

    private static Binder<BsonDocument> both(boolean and, Binder<BsonDocument> left, Binder<BsonDocument> right) {
        return values -> Operators.join(and ? "$and" : "$or", List.of(left.bind(values), right.bind(values)));
    }

    private Binder<BsonDocument> compare(Expression left, Comparison comparison, Expression right) {
        Optional<Field> field = operands.field(left);
        boolean againstField = operands.field(right).isPresent();
        if (field.isEmpty() && againstField) {
            return compare(right, comparison.mirrored(), left);
        }
        if (field.isEmpty() || againstField || isNow(right)) {
            return expression(left, comparison, right);
        }
        Binder<@Nullable Object> value = operands.value(right);
        if (!field.get().functions().isEmpty()
                && (comparison == Comparison.EQUAL || comparison == Comparison.UNEQUAL)) {
            return new TextMatch(field.get(), comparison == Comparison.UNEQUAL).equalTo(value);
        }
        String path = compared(left, right);
        return values -> comparison.filter(path, value.bind(values));
    }

    /** Two fields, two values, or the server's clock. */
    private Binder<BsonDocument> expression(Expression left, Comparison comparison, Expression right) {
        Binder<List<BsonValue>> sides = Binder.all(List.of(side(left), side(right)));
        return values -> {
            List<BsonValue> bound = sides.bind(values);
            if (bound.contains(BsonNull.VALUE)) {
                return Operators.nothing();
            }
            List<BsonDocument> filters = new ArrayList<>();
            filters.add(new BsonDocument("$expr", new BsonDocument(comparison.operator(), new BsonArray(bound))));
            for (BsonValue side : bound) {
                if (side instanceof BsonString path && !path.getValue().startsWith("$$")) {
                    filters.add(
                            new BsonDocument(path.getValue().substring(1), new BsonDocument("$ne", BsonNull.VALUE)));
                }
            }
            return Operators.join("$and", filters);
        };
    }

    private Binder<BsonValue> side(Expression expression) {
        if (isNow(expression) || operands.field(expression).isPresent()) {
            BsonString reference = new BsonString(isNow(expression) ? "$$NOW" : "$" + operands.path(expression));
            return values -> reference;
        }
        Binder<@Nullable Object> value = operands.value(expression);
        return values -> {
            BsonValue bound = BsonValues.of(value.bind(values));
            return bound.isNull() ? bound : Operators.literal(bound);
        };
    }

    private static boolean isNow(Expression expression) {
        return Strings.CI.equalsAny(expression.toString(), "CURRENT_TIMESTAMP", "CURRENT_TIMESTAMP()", "NOW()");
    }

    private Binder<BsonDocument> in(InExpression in, boolean not) {
        Expression left = in.getLeftExpression();
        List<? extends Expression> written = in.getRightExpression() instanceof ParenthesedExpressionList<?> list
                ? list
                : List.of(in.getRightExpression());
        if (!(SqlSyntax.withoutParentheses(left) instanceof Column)) {
            Binder<List<BsonDocument>> each = Binder.all(written.stream()
                    .map(element -> compare(left, Comparison.EQUAL.negatedIf(not), element))
                    .toList());
            return values -> Operators.join(not ? "$and" : "$or", each.bind(values));
        }
        String path = compared(left, in.getRightExpression());
        Binder<List<@Nullable Object>> elements = Binder.<@Nullable Object>all(
                written.stream().map(operands::value).toList());
        return values -> {
            List<BsonValue> spellings = new ArrayList<>();
            for (Object element : elements.bind(values)) {
                if (not
                        && (element == null
                                || (element instanceof List<?> list
                                        && list.stream().anyMatch(Objects::isNull)))) {
                    return Operators.nothing();
                }
                spellings.addAll(Operators.elements(element));
            }
            return Comparison.among(path, spellings, not);
        };
    }

    private Binder<BsonDocument> like(LikeExpression like, boolean not) {
        Optional<Field> field = operands.field(like.getLeftExpression());
        boolean ignoresCase = like.getLikeKeyWord() == KeyWord.ILIKE;
        String escape = like.getEscape() instanceof StringValue text ? text.getValue() : "\\";
        if (field.isEmpty()
                || (!ignoresCase && like.getLikeKeyWord() != KeyWord.LIKE)
                || escape.length() != 1
                || (like.getEscape() != null && !(like.getEscape() instanceof StringValue))) {
            throw operands.unsupported(like);
        }
        keyFields.add(field.get().path(), SqlOperands.hasPlaceholder(like.getRightExpression()));
        return new TextMatch(field.get(), not)
                .like(operands.value(like.getRightExpression()), escape.charAt(0), ignoresCase);
    }

    private Binder<BsonDocument> is(Expression subject, BsonValue wanted, boolean not) {
        if (operands.field(subject).isPresent()) {
            String path = operands.path(subject);
            keyFields.add(path, false);
            return values -> new BsonDocument(path, new BsonDocument(not ? "$ne" : "$eq", wanted));
        }
        Binder<@Nullable Object> value = operands.value(subject);
        return values ->
                BsonValues.of(value.bind(values)).equals(wanted) != not ? new BsonDocument() : Operators.nothing();
    }

    private String compared(Expression field, Expression value) {
        String path = operands.path(field);
        keyFields.add(path, SqlOperands.hasPlaceholder(value));
        return path;
    }
}
