package org.nifienrich.openapi;

import io.swagger.v3.oas.models.media.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.function.FailableFunction;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.http.request.Slots;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** Converts a value to what a schema declares, or says why it cannot be sent. Several threads may use it. */
final class Conformer {
    private static final Pattern RFC_3339 =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[+-]\\d\\d:\\d\\d)");

    private final Schemas schemas;
    private final EpochUnit epochUnit;
    private final Constraints constraints = new Constraints();
    private final Map<Schema<?>, Set<String>> requiredNames = Collections.synchronizedMap(new IdentityHashMap<>());

    /** The schemas that are being applied to one value, which must not be entered again. */
    private record Trail(Schema<?> schema, @Nullable Trail outer) {
        @SuppressWarnings("ReferenceEquality") // Equal schemas in two places are not a circle.
        boolean has(Schema<?> other) {
            return schema == other || (outer != null && outer.has(other));
        }
    }

    Conformer(Schemas schemas, EpochUnit epochUnit) {
        this.epochUnit = epochUnit;
        this.schemas = schemas;
    }

    /** Null for null, and for blank text where text is not wanted. */
    @Nullable
    Object conform(@Nullable Object value, Schema<?> schema) throws InvalidValueException {
        return conform(value, schema, null);
    }

    private @Nullable Object conform(@Nullable Object given, Schema<?> schema, @Nullable Trail outer)
            throws InvalidValueException {
        if (given == null || (outer != null && outer.has(schema))) {
            return given;
        }
        Trail trail = new Trail(schema, outer);
        Object value = toOwnType(given, schema);
        for (Schema<?> part : schemas.resolveAll(schema.getAllOf())) {
            value = conform(value, part, trail);
        }
        for (List<Schema<?>> branches : schemas.choices(schema)) {
            if (value != null) {
                Object unbranched = value;
                value = firstThatFits(
                        value, branches, schemas::possibleTypes, branch -> conform(unbranched, branch, trail));
            }
        }
        if (value != null) {
            constraints.check(value, schema);
        }
        checkRequired(value, schema);
        return value;
    }

    private void checkRequired(@Nullable Object value, Schema<?> schema) throws InvalidValueException {
        if (value instanceof Map<?, ?> fields) {
            for (String name : requiredNames.computeIfAbsent(schema, schemas::requiredNames)) {
                if (!fields.containsKey(name)) {
                    throw new InvalidValueException("the required field " + name + " is missing");
                }
            }
        }
    }

    private @Nullable Object toOwnType(Object value, Schema<?> schema) throws InvalidValueException {
        Set<String> types = Schemas.typesOf(schema);
        if (types.size() <= 1) {
            return types.isEmpty() ? value : toType(value, types.iterator().next(), schema);
        }
        return firstThatFits(value, List.copyOf(types), Set::of, type -> toType(value, type, schema));
    }

    /** The options of the value's own kind come first, so that 42 stays a number where text would do too. */
    private static <T> @Nullable Object firstThatFits(
            Object value,
            List<T> options,
            Function<T, Set<String>> typesOf,
            FailableFunction<T, @Nullable Object, InvalidValueException> attempt)
            throws InvalidValueException {
        Set<String> kinds = kindsOf(value);
        List<T> ordered = new ArrayList<>(options);
        ordered.sort(Comparator.comparing(option -> Collections.disjoint(typesOf.apply(option), kinds)));
        Set<String> reasons = new LinkedHashSet<>();
        for (T option : ordered) {
            try {
                return attempt.apply(option);
            } catch (InvalidValueException e) {
                reasons.add(String.valueOf(e.getMessage()));
            }
        }
        throw new InvalidValueException(reasons.stream().limit(3).collect(Collectors.joining(", and ")));
    }

    private static Set<String> kindsOf(Object value) {
        return switch (value) {
            case Number number -> Set.of("integer", "number");
            case Boolean flag -> Set.of("boolean");
            case List<?> elements -> Set.of("array");
            case Map<?, ?> fields -> Set.of("object");
            default -> Set.of("string");
        };
    }

    private @Nullable Object toType(Object value, String type, Schema<?> schema) throws InvalidValueException {
        String format = Objects.toString(schema.getFormat(), "");
        if (type.equals("string")) {
            return toText(value, format);
        }
        if (value instanceof String text && text.isBlank()) {
            return null;
        }
        return switch (type) {
            case "boolean" -> Values.convert(value, Scalar.BOOLEAN, epochUnit);
            case "integer" -> toInteger(value, format);
            case "number" -> Values.forComparison(value, Decimal.UNSIZED, epochUnit);
            case "array" -> toList(value, schemas.resolve(schema.getItems()));
            case "object" -> toObject(value, schema);
            case "null" -> throw InvalidValueException.isNot(value, "null");
            default -> value;
        };
    }

    private @Nullable Object toText(Object value, String format) throws InvalidValueException {
        Object typed = switch (format) {
            // The day is the one that was written, whatever the offset.
            case "date" ->
                Values.forComparison(
                        isRfc3339(value) ? ((String) value).substring(0, 10) : value, Scalar.DATE, epochUnit);
            case "date-time" -> {
                Object instant = Values.forComparison(value, Scalar.INSTANT, epochUnit);
                yield isRfc3339(value) ? value : instant;
            }
            case "uuid" -> Slots.isEmpty(value) ? null : Values.uuid(value);
            default -> value;
        };
        return Values.forComparison(typed, Scalar.TEXT, epochUnit);
    }

    private static boolean isRfc3339(Object value) {
        return value instanceof String text && RFC_3339.matcher(text).matches();
    }

    private @Nullable Object toInteger(Object value, String format) throws InvalidValueException {
        Object number = Values.forComparison(value, Decimal.UNSIZED, epochUnit);
        if (number instanceof BigDecimal decimal && decimal.scale() > 0) {
            throw InvalidValueException.isNot(value, "a whole number");
        }
        return switch (format) {
            case "int32" -> Values.convert(number, Scalar.INT, epochUnit);
            case "int64" -> Values.convert(number, Scalar.LONG, epochUnit);
            default -> number;
        };
    }

    /** One value is a list of one. */
    private List<@Nullable Object> toList(Object value, Schema<?> items) throws InvalidValueException {
        List<@Nullable Object> converted = new ArrayList<>();
        for (Object element : value instanceof List<?> elements ? elements : List.of(value)) {
            converted.add(conform(element, items));
        }
        return converted;
    }

    /** A null field is left out, as a null input is, unless the schema requires the name. */
    private Map<String, @Nullable Object> toObject(Object value, Schema<?> schema) throws InvalidValueException {
        if (!(value instanceof Map<?, ?> fields)) {
            throw InvalidValueException.isNot(value, "an object");
        }
        Schema<?> others = schema.getAdditionalProperties() instanceof Schema<?> declared
                ? schemas.resolve(declared)
                : Schemas.ANYTHING;
        Map<String, Schema<?>> properties = schemas.ownProperties(schema);
        Map<String, @Nullable Object> converted = new LinkedHashMap<>();
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            String name = String.valueOf(field.getKey());
            try {
                Object conformed = conform(field.getValue(), properties.getOrDefault(name, others));
                if (conformed != null || Schemas.orEmpty(schema.getRequired()).contains(name)) {
                    converted.put(name, conformed);
                }
            } catch (InvalidValueException e) {
                throw e.in(name);
            }
        }
        return converted;
    }
}
