package org.nifienrich.jdbc.query;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.jdbc.dialect.Bytes;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.dialect.Trait;
import org.nifienrich.jdbc.dialect.ValueBinding;
import org.nifienrich.template.SqlComparison;
import org.nifienrich.template.SqlComparison.Operator;
import org.nifienrich.template.Template;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Types;
import org.nifienrich.value.Values;

/**
 * One placeholder of a query, and the rules that turn a record's value into the value that is bound.
 *
 * @param column what it is compared with directly, if anything
 * @param expected what the server says of its place, where it is compared with nothing directly
 * @param type what its values are converted to; ANY leaves each its own
 */
public record Parameter(
        Template template,
        @Nullable SqlComparison comparison,
        @Nullable ColumnInfo column,
        @Nullable ExpectedType expected,
        FieldType type,
        boolean inList,
        EpochUnit unit) {
    private static final int DECIMAL_DIGITS = 38;

    /** The values of {@code IN (...)}. */
    record Elements(List<@Nullable Object> values) {}

    /** True when the WHERE around it is false unless the column compares in one of these ways. */
    public boolean isRequired(Operator... operators) {
        return column != null
                && comparison != null
                && comparison.required()
                && Arrays.asList(operators).contains(comparison.operator());
    }

    boolean comparesWithColumn() {
        return comparison != null && comparison.columnName().isPresent();
    }

    /** The value for a key, with an equals that compares content. */
    @Nullable
    Object valueOf(@Nullable Object input, Dialect dialect) throws InvalidValueException {
        try {
            return inList ? elements(input, dialect) : single(input, dialect);
        } catch (InvalidValueException e) {
            throw e.in(template);
        }
    }

    ValueBinding bindingOf(@Nullable Object value, Dialect dialect) {
        FieldType sent = typeOf(value);
        if (sent == Scalar.ANY && dialect.has(Trait.REFUSES_UNTYPED_NULL)) {
            return ValueBinding.NULL_LITERAL;
        }
        if (expected != null && value instanceof String) {
            return new ValueBinding(expected.sqlType(), sent, dialect.castOf(expected.sqlType(), sent, value));
        }
        boolean isRowCount = column == null && type == Scalar.LONG;
        return new ValueBinding(
                column, sent, isRowCount || sent == Scalar.ANY ? null : dialect.castOf(column, sent, value));
    }

    private Elements elements(@Nullable Object input, Dialect dialect) throws InvalidValueException {
        Set<@Nullable Object> distinct = new LinkedHashSet<>();
        for (Object element : input instanceof List<?> list ? list : Collections.singletonList(input)) {
            distinct.add(single(element, dialect));
        }
        if (distinct.size() > dialect.maxListSize()) {
            throw new InvalidValueException("The list has %,d values, and this database takes at most %,d in IN"
                    .formatted(distinct.size(), dialect.maxListSize()));
        }
        // Few lengths make few statements.
        List<@Nullable Object> values = new ArrayList<>(distinct);
        while (Integer.bitCount(values.size()) > 1 && values.size() < dialect.maxListSize()) {
            values.add(values.getLast());
        }
        return new Elements(values);
    }

    private @Nullable Object single(@Nullable Object input, Dialect dialect) throws InvalidValueException {
        Object value = expected == null ? converted(input, dialect) : expected.valueOf(input, dialect, unit);
        if (value instanceof String text && column != null && !dialect.holdsAnyText(column)) {
            value = text.isBlank() ? null : column.isUuid() ? Values.uuid(text).toString() : text;
        }
        if (value != null && equalsNoRow(value, dialect)) {
            // Comparing it would cost the index, or have the database round it to another row's key.
            return null;
        }
        return switch (value) {
            case null -> null;
            case Long whole when type instanceof Decimal -> BigDecimal.valueOf(whole);
            case BigInteger whole -> new BigDecimal(whole);
            case byte[] bytes -> Bytes.of(bytes);
            case ZonedDateTime time -> dialect.sendable(time.toLocalDateTime());
            case Map<?, ?> fields -> Values.text(fields);
            default -> dialect.sendable(value);
        };
    }

    /** An expression's type can say less than a column's: MySQL gives COALESCE(day, '9999-12-31') as text, and a flag as a number. */
    private @Nullable Object converted(@Nullable Object input, Dialect dialect) throws InvalidValueException {
        if (comparison != null && comparison.columnName().isEmpty() && !dialect.has(Trait.INFERS_PARAMETER_TYPES)) {
            if (input instanceof Temporal && type == Scalar.TEXT) {
                return input;
            }
            if (input instanceof Boolean flag
                    && (type == Scalar.INT || type == Scalar.LONG || type instanceof Decimal)) {
                return flag ? 1L : 0L;
            }
        }
        return Values.forComparison(input, type, unit);
    }

    private boolean equalsNoRow(Object value, Dialect dialect) {
        return column != null
                && comparison != null
                && comparison.filters()
                && (comparison.operator() == Operator.EQUALS || comparison.operator() == Operator.IN)
                && ((value instanceof BigDecimal && (type == Scalar.INT || type == Scalar.LONG))
                        || dialect.wouldRound(column, value));
    }

    private static boolean fits(BigDecimal number, Decimal size) {
        return number.scale() <= size.scale()
                && (number.signum() == 0 || number.precision() - number.scale() <= size.precision() - size.scale());
    }

    private FieldType typeOf(@Nullable Object value) {
        if (value instanceof BigDecimal number && !(type instanceof Decimal size && fits(number, size))) {
            return new Decimal(Math.max(ValueBinding.digitsOf(number), DECIMAL_DIGITS), Math.max(number.scale(), 0));
        }
        return switch (type) {
            case Scalar.ANY -> ownType(value);
            case Scalar.TEXT -> value instanceof Temporal ? ownType(value) : type;
            case Scalar.INT -> Scalar.LONG;
            default -> type;
        };
    }

    private static FieldType ownType(@Nullable Object value) {
        return switch (value) {
            case BigDecimal number -> Decimal.UNSIZED;
            case Bytes bytes -> Scalar.BYTES;
            case List<?> elements -> new ListOf(commonType(elements));
            case Map<?, ?> fields -> Scalar.TEXT;
            case null, default -> Types.of(value);
        };
    }

    private static FieldType commonType(List<?> elements) {
        Set<FieldType> types = new HashSet<>();
        elements.forEach(element -> types.add(ownType(element)));
        types.remove(Scalar.ANY);
        if (types.size() <= 1) {
            return types.isEmpty() ? Scalar.ANY : types.iterator().next();
        }
        return elements.stream().allMatch(element -> element == null || element instanceof Number)
                ? Decimal.UNSIZED
                : Scalar.TEXT;
    }
}
