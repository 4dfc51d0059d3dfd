package org.nifienrich.jdbc.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.util.TablesNamesFinder;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.dialect.ValueBinding;
import org.nifienrich.jdbc.query.Parameter.Elements;
import org.nifienrich.template.SqlSyntax;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.template.Template;

/**
 * A query whose parameters know their columns.
 *
 * @param select empty where the parser does not know the syntax
 * @param probes the statements that described the compared columns, and what they gave
 */
public record Query(
        SqlTemplate sql,
        Optional<Select> select,
        List<Parameter> parameters,
        Map<BoundSql, List<ColumnInfo>> probes,
        Dialect dialect) {
    private static final Pattern COMMA = Pattern.compile(",\\s*$");

    /** The statement for one key. */
    public BoundSql statement(Key key) {
        return write(key, new BoundSql());
    }

    public BoundSql write(Key key, BoundSql out) {
        out.append(sql.fragments().getFirst());
        for (int position = 0; position < parameters.size(); position++) {
            Parameter parameter = parameters.get(position);
            String after = sql.fragments().get(position + 1);
            Object value = key.get(position);
            if (!(value instanceof Elements elements)) {
                out.bind(parameter.bindingOf(value, dialect), value);
            } else if (!elements.values().isEmpty()) {
                writeList(parameter, elements, out);
            } else if (after.stripLeading().startsWith(",")) {
                after = after.stripLeading().substring(1);
            } else if (!out.dropEnding(COMMA)) {
                dialect.writeEmptyList(parameter.bindingOf(null, dialect), out);
            }
            out.append(after);
        }
        return out;
    }

    /** Equal for keys whose statements have the same text and the same types. */
    public List<Object> shapeOf(Key key) {
        List<Object> shape = new ArrayList<>(parameters.size());
        for (int position = 0; position < parameters.size(); position++) {
            Parameter parameter = parameters.get(position);
            shape.add(
                    key.get(position) instanceof Elements elements
                            ? elements.values().stream()
                                    .map(element -> parameter.bindingOf(element, dialect))
                                    .toList()
                            : parameter.bindingOf(key.get(position), dialect));
        }
        return shape;
    }

    public ValueBinding bindingOf(Key key, int position) {
        return parameters.get(position).bindingOf(key.get(position), dialect);
    }

    /** The values that {@link #write} binds for the key, on a database that writes an empty list without a mark. */
    public List<@Nullable Object> boundValues(Key key) {
        List<@Nullable Object> bound = new ArrayList<>(parameters.size());
        for (int position = 0; position < parameters.size(); position++) {
            Object value = key.get(position);
            for (Object each :
                    value instanceof Elements elements ? elements.values() : Collections.singletonList(value)) {
                if (each != null
                        || !parameters.get(position).bindingOf(null, dialect).equals(ValueBinding.NULL_LITERAL)) {
                    bound.add(each);
                }
            }
        }
        return bound;
    }

    /** A placeholder to which the key gives a number or a flag, where nothing says that one is meant. */
    public Optional<Template> unexplainedNumberOf(Key key) {
        return firstUntyped(position -> (key.get(position) instanceof Number || key.get(position) instanceof Boolean)
                && !sql.isCastOrOperand(position));
    }

    /** A placeholder to which the key gives a number as text, as CSV does, where nothing turns it into a number. */
    public Optional<Template> numberAsTextOf(Key key) {
        return firstUntyped(position -> key.get(position) instanceof String text && NumberUtils.isParsable(text));
    }

    private Optional<Template> firstUntyped(IntPredicate wanted) {
        return IntStream.range(0, parameters.size())
                .filter(position -> parameters.get(position).type() == Scalar.ANY && wanted.test(position))
                .mapToObj(position -> parameters.get(position).template())
                .findFirst();
    }

    /** How many marks the key's statement has. */
    public int marksOf(Key key) {
        int marks = 0;
        for (int position = 0; position < parameters.size(); position++) {
            marks += key.get(position) instanceof Elements elements
                    ? elements.values().size()
                    : 1;
        }
        return marks;
    }

    /** A key to describe the query with: null for each column, and this where a value keeps its own type. */
    public Key standIn(@Nullable Object untyped) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Parameter parameter : parameters) {
            values.add(parameter.column() != null ? null : parameter.type() == Scalar.ANY ? untyped : (Object) 1L);
        }
        return new Key(values);
    }

    /** The tables and views that it reads, as it writes them. */
    public List<String> tables() {
        return select.stream()
                .flatMap(parsed -> new TablesNamesFinder<Void>().getTables((Statement) parsed).stream())
                .sorted()
                .toList();
    }

    /** The same parameters in SQL whose syntax is read again. */
    public Query rewritten(SqlTemplate edited) {
        return new Query(edited, SqlSyntax.parseSelect(edited), parameters, probes, dialect);
    }

    public Query with(SqlTemplate edited) {
        return new Query(edited, select, parameters, probes, dialect);
    }

    private void writeList(Parameter parameter, Elements elements, BoundSql out) {
        String separator = "";
        for (Object element : elements.values()) {
            out.append(separator).bind(parameter.bindingOf(element, dialect), element);
            separator = ", ";
        }
    }
}
