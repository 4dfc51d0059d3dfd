package org.nifienrich.condition;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** Gives each operator its meaning. Numbers are decimals throughout, so that 0.1 + 0.2 is 0.3 and nothing overflows. */
record Calculator(Terms terms) {
    /** A quotient has this many places, and no computed field has more. */
    static final int PLACES = 18;

    private static final BigDecimal MAX_ROUNDED_PLACES = BigDecimal.valueOf(100);

    @FunctionalInterface
    private interface Operation<T> {
        Object apply(T left, T right) throws InvalidValueException;
    }

    Term compile(Operand.Call call, boolean ordered) {
        Operand first = call.arguments().getFirst();
        return switch (call.operator()) {
            case ADD -> arithmetic(call, BigDecimal::add);
            case SUBTRACT -> arithmetic(call, BigDecimal::subtract);
            case MULTIPLY -> arithmetic(call, BigDecimal::multiply);
            case DIVIDE -> arithmetic(call, Calculator::divide);
            case ROUND -> arithmetic(call, Calculator::round);
            case ABS ->
                terms.typed(
                        call,
                        terms.of(first)
                                .converted(value -> numberOf(value) instanceof BigDecimal number ? number.abs() : null),
                        FieldType.Decimal.UNSIZED);
            case CONCATENATE ->
                terms.typed(call, applied(call, Calculator::textOf, String.class, String::concat), Scalar.TEXT);
            case IS_IP -> terms.typed(call, terms.of(first).converted(Calculator::isAddress), Scalar.BOOLEAN);
            case NULLIF -> {
                Term value = terms.of(first, ordered);
                Filter equal = Filter.of(
                        new Condition.Compared(
                                first, Comparison.EQUAL, call.arguments().getLast(), false),
                        terms);
                yield value.reading(
                        call, (row, values) -> equal.holds(row, values) ? null : value.valueIn(row, values));
            }
        };
    }

    private Term arithmetic(Operand.Call call, Operation<BigDecimal> operation) {
        return terms.typed(
                call, applied(call, Calculator::numberOf, BigDecimal.class, operation), FieldType.Decimal.UNSIZED);
    }

    private <T> Term.Reader applied(
            Operand.Call call, Term.Conversion conversion, Class<T> type, Operation<T> operation) {
        Term.Reader left = terms.of(call.arguments().getFirst()).converted(conversion);
        Term.Reader right = terms.of(call.arguments().getLast()).converted(conversion);
        return (row, values) -> {
            Object one = left.read(row, values);
            Object other = right.read(row, values);
            try {
                return one == null || other == null ? null : operation.apply(type.cast(one), type.cast(other));
            } catch (InvalidValueException e) {
                throw e.in(call);
            }
        };
    }

    private static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) throws InvalidValueException {
        if (divisor.signum() == 0) {
            throw new InvalidValueException("division by zero. To get null instead, divide by nullif(..., 0)");
        }
        return dividend.divide(divisor, PLACES, RoundingMode.HALF_UP);
    }

    private static BigDecimal round(BigDecimal number, BigDecimal places) throws InvalidValueException {
        if (places.abs().compareTo(MAX_ROUNDED_PLACES) > 0
                || places.stripTrailingZeros().scale() > 0) {
            throw InvalidValueException.isNot(places, "a whole number of places from -100 to 100");
        }
        return number.setScale(places.intValue(), RoundingMode.HALF_UP);
    }

    private static @Nullable Object numberOf(Object value) throws InvalidValueException {
        return value instanceof String text && text.isBlank() ? null : Values.convert(value, FieldType.Decimal.UNSIZED);
    }

    /** A decimal keeps its places, so that round(x, 2) || ' kr' shows two. */
    private static Object textOf(Object value) throws InvalidValueException {
        return value instanceof BigDecimal
                ? Values.text(value)
                : Objects.requireNonNull(Values.forComparison(value, Scalar.TEXT, EpochUnit.DETECT));
    }

    /** It is true of just what in_network can look up, so of a list only if every element is an address. */
    private static boolean isAddress(Object value) {
        if (value instanceof List<?> elements) {
            return !elements.isEmpty() && elements.stream().allMatch(each -> each != null && isAddress(each));
        }
        try {
            return Containment.IN_NETWORK.subjectOf(value) != null;
        } catch (InvalidValueException e) {
            return false;
        }
    }
}
