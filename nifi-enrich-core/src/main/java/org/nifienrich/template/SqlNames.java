package org.nifienrich.template;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;

/** Names as SQL writes them: bare, or in any database's quotes. */
public final class SqlNames {
    private static final String QUOTED = "\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|\\[(?:[^]]|]])++]";

    /** A regular expression for one name. */
    public static final String NAME = "[\\p{L}\\p{N}_$]++|" + QUOTED;

    private static final Pattern QUOTED_NAME = Pattern.compile(QUOTED);
    private static final Pattern PART = Pattern.compile(QUOTED + "|[^.]+");

    private SqlNames() {}

    public static String quote(String name, String mark) {
        return mark + name.replace(mark, mark + mark) + mark;
    }

    public static String unquote(String name) {
        if (!QUOTED_NAME.matcher(name).matches()) {
            return name;
        }
        String closing = name.substring(name.length() - 1);
        return name.substring(1, name.length() - 1).replace(closing + closing, closing);
    }

    /** The name of the column that an expression is. The parser takes a bare column named day or year for a unit of time. */
    public static Optional<String> ofColumn(Expression expression) {
        return switch (expression) {
            case Column column -> Optional.of(unquote(column.getColumnName()));
            case DateUnitExpression unit -> Optional.of(unit.toString().toLowerCase(Locale.ROOT));
            default -> Optional.empty();
        };
    }

    /** The unquoted parts of {@code schema.table}. */
    public static List<String> parts(String qualifiedName) {
        return PART.matcher(qualifiedName.strip())
                .results()
                .map(part -> unquote(part.group().strip()))
                .toList();
    }
}
