package org.nifienrich.value;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.OneOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.FieldType.Struct;

/** Infers types from values. Here ANY means that only nulls have been seen. */
public final class Types {
    private static final Decimal INT_DIGITS = new Decimal(10, 0);
    private static final Decimal LONG_DIGITS = new Decimal(19, 0);

    private Types() {}

    public static FieldType of(@Nullable Object value) {
        return switch (value) {
            case null -> Scalar.ANY;
            case String text -> Scalar.TEXT;
            case Integer number -> Scalar.INT;
            case Long number -> Scalar.LONG;
            case Boolean flag -> Scalar.BOOLEAN;
            case Double number -> Scalar.DOUBLE;
            case Float number -> Scalar.FLOAT;
            case BigDecimal number ->
                Numbers.isHuge(number) ? Scalar.TEXT : sized(number.precision() - number.scale(), number.scale());
            case byte[] bytes -> Scalar.BYTES;
            case LocalDate day -> Scalar.DATE;
            case LocalTime time -> Scalar.TIME;
            case LocalDateTime time -> Scalar.TIMESTAMP;
            case ZonedDateTime time -> Scalar.TIMESTAMP;
            case Instant time -> Scalar.INSTANT;
            case List<?> elements -> {
                FieldType element = Scalar.ANY;
                for (Object each : elements) {
                    element = widen(element, of(each));
                }
                yield new ListOf(element);
            }
            case Map<?, ?> fields -> {
                Map<String, FieldType> types = new LinkedHashMap<>();
                fields.forEach((name, field) -> types.put(String.valueOf(name), of(field)));
                yield Struct.of(types);
            }
            default -> Scalar.TEXT;
        };
    }

    /** A type that holds every value of both without loss. */
    public static FieldType widen(FieldType left, FieldType right) {
        if (right == Scalar.ANY || left.equals(right)) {
            return left;
        }
        if (left == Scalar.ANY) {
            return right;
        }
        List<FieldType> branches = new ArrayList<>(branchesOf(left));
        for (FieldType added : branchesOf(right)) {
            addBranch(branches, added);
        }
        if (branches.size() == 1) {
            return branches.getFirst();
        }
        // Avro stores times as numbers and decimals as bytes, so it could not tell such branches apart.
        boolean alikeInAvro = branches.stream()
                        .filter(branch -> isNumber(branch) || isTime(branch) || branch == Scalar.BYTES)
                        .count()
                > 1;
        return alikeInAvro ? Scalar.TEXT : new OneOf(branches);
    }

    /** The same type once all values have been seen, so that no struct in it can gain a field. */
    public static FieldType closed(FieldType type) {
        return switch (type) {
            case ListOf list -> new ListOf(closed(list.element()));
            case OneOf oneOf ->
                new OneOf(oneOf.branches().stream().map(Types::closed).toList());
            case Struct struct -> {
                Map<String, FieldType> fields = new LinkedHashMap<>(struct.fields());
                fields.replaceAll((name, field) -> closed(field));
                yield Struct.of(fields);
            }
            default -> type;
        };
    }

    private static List<FieldType> branchesOf(FieldType type) {
        return type instanceof OneOf oneOf ? oneOf.branches() : List.of(type);
    }

    private static void addBranch(List<FieldType> branches, FieldType added) {
        for (int index = 0; index < branches.size(); index++) {
            FieldType merged = mergeAlike(branches.get(index), added);
            if (merged != null) {
                branches.set(index, merged);
                return;
            }
        }
        branches.add(added);
    }

    private static @Nullable FieldType mergeAlike(FieldType left, FieldType right) {
        if (left.equals(right)) {
            return left;
        }
        if (left instanceof ListOf first && right instanceof ListOf second) {
            return new ListOf(widen(first.element(), second.element()));
        }
        if (left instanceof Struct first && right instanceof Struct second) {
            Map<String, FieldType> fields = new LinkedHashMap<>(first.fields());
            second.fields().forEach((name, type) -> fields.merge(name, type, Types::widen));
            return Struct.of(fields);
        }
        return isNumber(left) && isNumber(right) ? widenNumbers(left, right) : null;
    }

    private static FieldType widenNumbers(FieldType left, FieldType right) {
        Set<FieldType> both = Set.of(left, right);
        if (both.equals(Set.of(Scalar.INT, Scalar.LONG))) {
            return Scalar.LONG;
        }
        if (Set.of(Scalar.INT, Scalar.FLOAT, Scalar.DOUBLE).containsAll(both)) {
            return Scalar.DOUBLE;
        }
        Decimal first = digitsOf(left);
        Decimal second = digitsOf(right);
        return sized(
                Math.max(first.precision() - first.scale(), second.precision() - second.scale()),
                Math.max(first.scale(), second.scale()));
    }

    private static Decimal digitsOf(FieldType number) {
        return switch (number) {
            case Decimal decimal -> decimal;
            case Scalar.INT -> INT_DIGITS;
            case Scalar.LONG -> LONG_DIGITS;
            default -> Decimal.UNSIZED;
        };
    }

    private static Decimal sized(int wholeDigits, int fractionDigits) {
        int scale = Math.max(fractionDigits, 0);
        return new Decimal(Math.max(wholeDigits, 1) + scale, scale);
    }

    private static boolean isNumber(FieldType type) {
        return type instanceof Decimal
                || type == Scalar.INT
                || type == Scalar.LONG
                || type == Scalar.FLOAT
                || type == Scalar.DOUBLE;
    }

    public static boolean isTime(FieldType type) {
        return type == Scalar.DATE || type == Scalar.TIME || type == Scalar.TIMESTAMP || type == Scalar.INSTANT;
    }
}
