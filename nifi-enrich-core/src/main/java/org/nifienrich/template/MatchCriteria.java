package org.nifienrich.template;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * A SQL condition between a record and a table.
 *
 * @param sql the condition, in which {@code table.} reads {@link #TABLE_ALIAS}
 * @param condition the same parsed, or empty when the parser does not know the syntax
 */
public record MatchCriteria(SqlTemplate sql, Optional<Expression> condition, KeyInputs keys) {
    public static final String TABLE_ALIAS = "enrich_table";

    /** In a SQL outline: a parameter whose null the criteria handle themselves. */
    private static final Pattern HANDLES_NULL = Pattern.compile(
            "(?i)\\b(?:COALESCE|IFNULL|ISNULL|NVL)\\s*\\([^,]*\\?|\\?[\\s)]*IS\\s+NULL|\\bDISTINCT\\s+FROM\\b|<=>");

    public static MatchCriteria parse(String text) {
        return parse(text, SqlStyle.STANDARD);
    }

    static MatchCriteria parse(String text, SqlStyle style) {
        SqlTemplate sql = SqlScanner.scanCriteria(text, style);

        return new MatchCriteria(
                sql,
                SqlSyntax.parseSelect("SELECT 1 WHERE (" + sql.text(SqlSyntax::marker) + ")", style)
                        .map(select -> select instanceof PlainSelect plain ? plain.getWhere() : null),
                HANDLES_NULL.matcher(sql.outline()).find()
                        ? KeyInputs.NONE
                        : KeyInputs.among(
                                IntStream.range(0, sql.parameters().size())
                                        .boxed()
                                        .toList(),
                                sql.parameters()));
    }

    /** Whether a record with these values for the parameters is a miss, with no lookup. */
    public boolean keysAreBlank(List<?> values) {
        return keys.areBlank(values);
    }

    /** The columns that are equated with an input field of their own name, which a merged result does not repeat. */
    public Set<String> sharedColumns() {
        Set<String> shared = new HashSet<>();
        for (Expression conjunct : condition.map(SqlSyntax::conjuncts).orElse(List.of())) {
            if (conjunct instanceof EqualsTo equality) {
                sharedColumn(equality.getLeftExpression(), equality.getRightExpression())
                        .ifPresent(shared::add);
                sharedColumn(equality.getRightExpression(), equality.getLeftExpression())
                        .ifPresent(shared::add);
            }
        }
        return shared;
    }

    private Optional<String> sharedColumn(Expression left, Expression right) {
        if (!(left instanceof Column column && right instanceof JdbcParameter parameter)) {
            return Optional.empty();
        }
        // table.customer.id is a field inside a column.
        if (column.getFullyQualifiedName().matches(TABLE_ALIAS + "\\.(?:" + SqlNames.NAME + ")\\..+")) {
            return Optional.empty();
        }
        String name = column.getUnquotedColumnName();
        return sql.parameters()
                .get(SqlSyntax.positionOf(parameter))
                .lonePlaceholder()
                .filter(placeholder -> placeholder instanceof Part.Field field
                        && name.equalsIgnoreCase(field.path().onlyName()))
                .map(placeholder -> name);
    }
}
