package org.nifienrich.mongo;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** SQL's comparisons of a field with a value. */
enum Comparison {
    EQUAL("=", "$eq"),
    UNEQUAL("<>", "$ne"),
    LESS("<", "$lt"),
    AT_MOST("<=", "$lte"),
    GREATER(">", "$gt"),
    AT_LEAST(">=", "$gte");

    /** An ISO 8601 day with or without a time, or enough digits to be epoch milliseconds and not a count. */
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ].*)?|\\d{11,15}");

    private final String sql;
    private final String operator;

    Comparison(String sql, String operator) {
        this.sql = sql;
        this.operator = operator;
    }

    static Optional<Comparison> ofSql(String symbol) {
        return Stream.of(values())
                .filter(comparison -> comparison.sql.equals(symbol.replace("!=", "<>")))
                .findFirst();
    }

    String operator() {
        return operator;
    }

    Comparison negatedIf(boolean not) {
        if (!not) {
            return this;
        }
        return switch (this) {
            case EQUAL -> UNEQUAL;
            case UNEQUAL -> EQUAL;
            case LESS -> AT_LEAST;
            case AT_MOST -> GREATER;
            case GREATER -> AT_MOST;
            case AT_LEAST -> LESS;
        };
    }

    /** The same comparison with its sides swapped. */
    Comparison mirrored() {
        return switch (this) {
            case EQUAL, UNEQUAL -> this;
            case LESS -> GREATER;
            case AT_MOST -> AT_LEAST;
            case GREATER -> LESS;
            case AT_LEAST -> AT_MOST;
        };
    }

    BsonDocument filter(String path, @Nullable Object value) throws InvalidValueException {
        if (value == null) {
            return Operators.nothing();
        }
        if (this == EQUAL || this == UNEQUAL) {
            return among(path, BsonValues.spellings(value), this == UNEQUAL);
        }
        // A range matches only values of its bound's type, so each reading of the value is a branch of its own.
        List<BsonValue> bounds = new ArrayList<>(List.of(Operators.bound(operator, value)));
        if (value instanceof String && BsonValues.spellings(value).getLast() instanceof BsonObjectId id) {
            bounds.add(id);
        }
        asTime(value).ifPresent(bounds::add);
        return Operators.join(
                "$or",
                bounds.stream()
                        .map(bound -> new BsonDocument(path, new BsonDocument(operator, bound)))
                        .toList());
    }

    /** Under NOT, a field that is null or absent does not pass, as in SQL. */
    static BsonDocument among(String path, List<BsonValue> values, boolean not) {
        if (!not) {
            return new BsonDocument(path, Operators.anyOf(values));
        }
        BsonArray excluded = new BsonArray(values);
        excluded.add(BsonNull.VALUE);
        return new BsonDocument(path, new BsonDocument("$nin", excluded));
    }

    private static Optional<BsonValue> asTime(Object value) {
        try {
            return (value instanceof String || value instanceof Number)
                            && TIME.matcher(Values.text(value)).matches()
                    ? Optional.of(BsonValues.date(value))
                    : Optional.empty();
        } catch (InvalidValueException notATime) {
            return Optional.empty();
        }
    }
}
