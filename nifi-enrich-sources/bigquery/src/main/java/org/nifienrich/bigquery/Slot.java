package org.nifienrich.bigquery;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.template.Template;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;

/**
 * A placeholder's place in the query.
 *
 * @param column the type that its place gives it, if any
 * @param decides whether it is in an equality that every row must pass, so that a value no row can have is a miss
 * @param cast the number or date type that the query casts it to, if any
 */
record Slot(
        Template input,
        @Nullable SqlType column,
        Form form,
        boolean decides,
        @Nullable SqlType cast) {
    private static final Pattern BEFORE_ARRAY = Pattern.compile("(?i)\\bUNNEST\\s*\\(\\s*$");
    private static final Pattern BEFORE_CAST = Pattern.compile("(?i)\\bCAST\\s*\\(\\s*$");
    private static final Pattern AFTER_CAST = Pattern.compile("(?i)\\s*AS\\s+(\\w+)\\s*\\)");

    enum Form {
        SCALAR,
        /** All that is in {@code IN (...)}. */
        IN_LIST,
        /** All that is in {@code UNNEST(...)}. */
        ARRAY
    }

    static Slot at(SqlTemplate sql, int position, @Nullable SqlType column, boolean decides) {
        String before = sql.fragments().get(position);
        String after = sql.fragments().get(position + 1);
        Form form = Form.SCALAR;
        if (before.stripTrailing().endsWith("(") && after.stripLeading().startsWith(")")) {
            form = sql.isInList(position)
                    ? Form.IN_LIST
                    : BEFORE_ARRAY.matcher(before).find() ? Form.ARRAY : form;
        }
        Matcher target = AFTER_CAST.matcher(after);
        SqlType cast = BEFORE_CAST.matcher(before).find() && target.lookingAt()
                ? SqlType.named(target.group(1).toUpperCase(Locale.ROOT))
                        .filter(type -> type.isNumber() || type == SqlType.DATE)
                        .orElse(null)
                : null;
        return new Slot(
                sql.parameters().get(position), sql.isRowCount(position) ? SqlType.INT64 : column, form, decides, cast);
    }

    /** The SQL for this place, given what names its value. */
    String sql(Argument argument, String reference) {
        if (argument.isUntypedNull()) {
            return " NULL ";
        }
        // A literal may touch a keyword where a name may not.
        return form == Form.IN_LIST ? "SELECT * FROM UNNEST(" + reference + ")" : " " + reference + " ";
    }

    /** For a dry run. */
    Argument standIn(@Nullable SqlType fallback) {
        SqlType type = column == null ? fallback : column;
        String value = switch (type) {
            case null -> null;
            case STRING, DATE, DATETIME, TIMESTAMP -> "2000-01-01";
            case TIME -> "00:00:00";
            case BOOL -> "true";
            case BYTES -> "AA==";
            default -> "1";
        };
        return new Argument(type, form != Form.SCALAR, value == null ? List.of() : List.of(value));
    }

    Argument argumentOf(@Nullable Object value, EpochUnit unit) throws InvalidValueException {
        try {
            return convert(value, unit);
        } catch (InvalidValueException e) {
            throw e.in(input);
        }
    }

    private Argument convert(@Nullable Object value, EpochUnit unit) throws InvalidValueException {
        boolean isList = form != Form.SCALAR;
        List<?> elements = isList && value instanceof List<?> list ? list : Collections.singletonList(value);
        SqlType type = column;
        for (Object element : elements) {
            if (element != null) {
                type = typeFor(element, type, unit);
            }
        }
        if (type == null || (decides && type != column)) {
            return new Argument(column, isList, List.of());
        }
        List<@Nullable String> texts = new ArrayList<>(elements.size());
        for (Object element : elements) {
            String text = element == null ? null : type.format(element, unit);
            if (text != null || isList) {
                texts.add(text);
            }
        }
        return new Argument(type, isList, texts);
    }

    /** The type that holds this element and those before it. */
    private SqlType typeFor(Object element, @Nullable SqlType soFar, EpochUnit unit) throws InvalidValueException {
        if (column != null && soFar != null) {
            return element instanceof String text && text.isBlank() ? soFar : soFar.widenedFor(element);
        }
        if (cast != null && element instanceof String text) {
            // BigQuery would fail the whole batch for one text that does not cast.
            if (text.isBlank()
                    || cast.widenedFor(text) != cast
                    || (cast == SqlType.DATE && !text.equals(cast.format(text, unit)))
                    || (cast == SqlType.INT64 && !text.matches("\\s*[+-]?\\d+\\s*"))) {
                throw InvalidValueException.isNot(text, "of type " + cast);
            }
            Objects.requireNonNull(cast.format(text, unit));
        }
        SqlType own = SqlType.of(element);
        if (soFar == null || soFar == own) {
            return own;
        }
        if (soFar.isNumber() && own.isNumber()) {
            return Collections.max(List.of(soFar, own));
        }
        throw InvalidValueException.isNot(element, "of type " + soFar + ", as the rest of its list is");
    }
}
