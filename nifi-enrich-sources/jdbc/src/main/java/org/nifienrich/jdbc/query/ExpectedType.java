package org.nifienrich.jdbc.query;

import java.time.temporal.Temporal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.dialect.PostgresDialect;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Types;
import org.nifienrich.value.Values;

/**
 * The type that PostgreSQL gives a quoted literal in a placeholder's place, as in {@code f(?)} or {@code net >>= ?}.
 *
 * @param takesNumbers whether a number of any type may stand there too, as in {@code price * ?} or {@code doc -> ?}; a
 *     value that is not text then keeps its own type
 */
record ExpectedType(ColumnInfo sqlType, FieldType type, boolean takesNumbers) {
    private static final Set<FieldType> NUMBERS = Set.of(Scalar.INT, Scalar.LONG, Scalar.FLOAT, Scalar.DOUBLE);

    /** Empty where the server cannot tell, as in {@code ? IS NULL}. The other placeholders are NULL meanwhile. */
    static Optional<ExpectedType> ask(SqlTemplate sql, int position, Database database, Cancellation cancellation)
            throws LookupException {
        Optional<ColumnInfo> inferred = describe(sql, position, "?", database, cancellation);
        if (inferred.isEmpty()) {
            return Optional.empty();
        }
        FieldType type = database.dialect().reader(inferred.get()).type();
        boolean isList = type instanceof ListOf;
        String number = isNumber(type instanceof ListOf list ? list.element() : type) ? "numeric" : "int4";
        String cast = "CAST(? AS " + number + (isList ? "[])" : ")");
        return Optional.of(new ExpectedType(
                inferred.get(),
                type,
                describe(sql, position, cast, database, cancellation).isPresent()));
    }

    /** A value that keeps its own type, or else the text of a literal. */
    @Nullable
    Object valueOf(@Nullable Object input, Dialect dialect, EpochUnit unit) throws InvalidValueException {
        if (input == null || keepsOwnType(input, dialect)) {
            return input;
        }
        if (input instanceof String text) {
            try {
                return type == Scalar.TEXT ? text : converted(text, dialect, unit);
            } catch (InvalidValueException e) {
                // The server reads more spellings than we do, such as 'today', 'yes' and '{1,2}'.
                return text;
            }
        }
        return converted(input, dialect, unit);
    }

    private @Nullable Object converted(Object input, Dialect dialect, EpochUnit unit) throws InvalidValueException {
        if (type == Scalar.TEXT) {
            return input instanceof Number ? Values.forComparison(input, type, unit) : Values.text(input);
        }
        Object compared = Values.forComparison(
                input,
                takesNumbers && type instanceof ListOf list && isNumber(list.element())
                        ? new ListOf(Decimal.UNSIZED)
                        : type,
                unit);
        if (compared == null
                || (takesNumbers
                        && (compared instanceof Number
                                || (compared instanceof List<?> elements && !hasText(elements))))) {
            return compared;
        }
        return PostgresDialect.literal(dialect.sendable(Objects.requireNonNull(Values.convert(compared, type, unit))));
    }

    private boolean keepsOwnType(Object input, Dialect dialect) {
        return switch (input) {
            case String text -> false;
            case byte[] bytes -> true;
            case List<?> elements -> takesNumbers && !(type instanceof ListOf && hasText(elements));
            // In "? - INTERVAL '1 day'" the server would take a literal for another interval.
            case Temporal time -> takesNumbers || !(Types.isTime(type) || dialect.holdsAnyText(sqlType));
            default -> takesNumbers;
        };
    }

    private static boolean hasText(List<?> elements) {
        return elements.stream().anyMatch(String.class::isInstance);
    }

    private static boolean isNumber(FieldType type) {
        return NUMBERS.contains(type) || type instanceof Decimal;
    }

    private static Optional<ColumnInfo> describe(
            SqlTemplate sql, int position, String marker, Database database, Cancellation cancellation)
            throws LookupException {
        BoundSql probe = new BoundSql().append(sql.text(other -> other == position ? marker : " NULL "));
        return OpeningCache.attempt(() -> database.remember(
                "mark", probe.text(), () -> database.call(cancellation, session -> session.describeMark(probe))));
    }
}
