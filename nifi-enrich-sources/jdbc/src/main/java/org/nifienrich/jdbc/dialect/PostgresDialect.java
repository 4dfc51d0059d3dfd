package org.nifienrich.jdbc.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** PostgreSQL through its own driver. */
public final class PostgresDialect extends Dialect {
    /** What -infinity and infinity become: the ends of what formats and other databases hold. */
    private static final LocalDateTime FIRST = LocalDateTime.of(1, 1, 1, 0, 0);

    private static final LocalDateTime LAST = LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000);
    private static final Map<Object, Object> INFINITIES = Map.of(
            LocalDate.MIN,
            FIRST.toLocalDate(),
            LocalDate.MAX,
            LAST.toLocalDate(),
            LocalDateTime.MIN,
            FIRST,
            LocalDateTime.MAX,
            LAST,
            OffsetDateTime.MIN.toInstant(),
            FIRST.toInstant(ZoneOffset.UTC),
            OffsetDateTime.MAX.toInstant(),
            LAST.toInstant(ZoneOffset.UTC));

    private static final Pattern IN = Pattern.compile("(?i)\\bIN\\s*\\(\\s*$");
    private static final Pattern NOT_IN = Pattern.compile("(?i)\\bNOT\\s+" + IN.pattern());

    private static final Set<String> TEXT_TYPES = Set.of("text", "varchar", "bpchar", "name", "char", "citext");

    /** PostgreSQL's versions have had two numbers since 10. CockroachDB and others that borrow its protocol give three. */
    private static final Pattern LOOKALIKE = Pattern.compile("\\d+\\.\\d+\\.\\d");

    PostgresDialect(String version) {
        // Only PostgreSQL's own planner is known to keep the order of a query that is wrapped in another.
        super(
                SqlStyle.STANDARD,
                LOOKALIKE.matcher(version).lookingAt() ? BatchSyntax.STATEMENTS : BatchSyntax.ARRAYS,
                FROM_VALUES,
                32_767,
                Trait.NETWORK_TIMEOUT,
                Trait.INFERS_PARAMETER_TYPES,
                Trait.REFUSES_UNTYPED_NULL);
    }

    @Override
    public ColumnReader reader(ColumnInfo column) {
        return column.jdbcType() == Types.ARRAY
                ? scalarReader(StringUtils.stripStart(column.typeName(), "_"), column)
                        .inArray()
                : scalarReader(column.typeName(), column);
    }

    private static ColumnReader scalarReader(String typeName, ColumnInfo column) {
        return switch (typeName) {
            case "bool" -> ColumnReader.BOOLEAN;
            case "int2", "int4", "smallserial", "serial" -> ColumnReader.INT;
            case "int8", "bigserial", "oid" -> ColumnReader.LONG;
            case "float4" -> ColumnReader.FLOAT;
            case "float8" -> ColumnReader.DOUBLE;
            case "numeric" -> ColumnReader.decimal(column.precision(), column.scale());
            case "bytea" -> ColumnReader.BYTES;
            case "time" -> ColumnReader.TIME;
            case "date" -> finite(ColumnReader.DATE);
            case "timestamp" -> finite(ColumnReader.TIMESTAMP);
            case "timestamptz" -> finite(ColumnReader.INSTANT);
            // Their getString changes once the driver has prepared the statement and reads them in binary.
            case "point", "box" -> ColumnReader.converting(Scalar.TEXT, ResultSet::getObject);
            case "timetz" ->
                new ColumnReader(Scalar.TEXT, (result, index) -> result.getObject(index, OffsetTime.class))
                        .then(time -> DateTimeFormatter.ISO_OFFSET_TIME.format((OffsetTime) time));
            default -> ColumnReader.TEXT;
        };
    }

    private static ColumnReader finite(ColumnReader reader) {
        return reader.then(time -> INFINITIES.getOrDefault(time, time));
    }

    @Override
    public boolean holdsAnyText(ColumnInfo column) {
        return TEXT_TYPES.contains(column.typeName()) || column.typeName().endsWith(".\"citext\"");
    }

    /** The driver and the server round nanoseconds differently, and one NUL would fail a whole batch. */
    @Override
    public Object sendable(Object value) throws InvalidValueException {
        return switch (value) {
            case String text
            when text.indexOf('\0') >= 0 ->
                throw InvalidValueException.isNot(text, "text that PostgreSQL can hold, as it has a NUL character");
            case LocalTime time -> time.truncatedTo(ChronoUnit.MICROS);
            case LocalDateTime time -> time.truncatedTo(ChronoUnit.MICROS);
            case Instant time -> time.truncatedTo(ChronoUnit.MICROS);
            default -> value;
        };
    }

    /** Text takes the column's own type, unsized so that nothing is cut: citext, char(n) and uuid compare as they do. */
    @Override
    public @Nullable String castOf(@Nullable ColumnInfo column, FieldType type, @Nullable Object value) {
        if (column != null && (type == Scalar.TEXT || type instanceof ListOf)) {
            return column.typeName().startsWith("\"") ? column.typeName() : '"' + column.typeName() + '"';
        }
        return nameOf(type);
    }

    private static @Nullable String nameOf(FieldType type) {
        return switch (type) {
            case ListOf list -> list.element() == Scalar.ANY ? null : nameOf(list.element()) + "[]";
            case Decimal decimal -> "numeric";
            case Scalar.BOOLEAN -> "bool";
            case Scalar.INT -> "int4";
            case Scalar.LONG -> "int8";
            case Scalar.FLOAT -> "float4";
            case Scalar.DOUBLE -> "float8";
            case Scalar.BYTES -> "bytea";
            case Scalar.DATE -> "date";
            case Scalar.TIME -> "time";
            case Scalar.TIMESTAMP -> "timestamp";
            case Scalar.INSTANT -> "timestamptz";
            default -> "text";
        };
    }

    @Override
    public void bind(PreparedStatement statement, int index, ValueBinding binding, @Nullable Object value)
            throws SQLException {
        if (!(value instanceof List<?> elements)) {
            super.bind(statement, index, binding, value);
        } else if (binding.type().equals(new ListOf(Scalar.LONG))) {
            statement.setObject(index, elements.toArray(Long[]::new));
        } else {
            // With no type of its own, the server reads the text as the array that it is cast to or compared with.
            statement.setObject(index, literal(elements), Types.OTHER);
        }
    }

    /** A value as the server reads it from a quoted literal. */
    public static String literal(Object value) {
        return switch (value) {
            case List<?> elements ->
                elements.stream()
                        .map(element -> element == null
                                ? "NULL"
                                : element instanceof List ? literal(element) : quoted(literal(element)))
                        .collect(Collectors.joining(",", "{", "}"));
            case Bytes bytes -> "\\x" + bytes.hex();
            case byte[] bytes -> literal(Bytes.of(bytes));
            default -> Values.text(value);
        };
    }

    private static String quoted(String element) {
        return '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    /** An empty array takes any type, which a subquery does not. */
    @Override
    public void writeEmptyList(ValueBinding element, BoundSql sql) {
        boolean negated = sql.dropEnding(NOT_IN);
        sql.dropEnding(IN);
        sql.append(negated ? "<> ALL ('{}'" : "= ANY ('{}'");
    }

    @Override
    public boolean testsRowWidths() {
        return batchSyntax() == BatchSyntax.ARRAYS;
    }

    /** Under readOnlyMode=ignore, the driver does not pass setReadOnly on. */
    @Override
    public String readOnlyPrefix(int maxRows) {
        return "SET TRANSACTION READ ONLY; ";
    }

    /** The driver sends the transaction's start with the first statement. It streams rows only in a transaction. */
    @Override
    public Ending beginReadOnly(Connection connection, boolean procedure) throws SQLException {
        boolean readOnly = connection.isReadOnly();
        Ending transaction = beginTransaction(connection);
        connection.setReadOnly(true);
        return () -> {
            transaction.end();
            connection.setReadOnly(readOnly);
        };
    }

    /** The driver prepares again by itself only outside a transaction. */
    @Override
    public boolean isStalePlan(SQLException failure) {
        return Strings.CS.equalsAny(failure.getSQLState(), "0A000", "26000");
    }

    @Override
    public Fault classify(SQLException failure) {
        String state = Fault.stateOf(failure);
        if (state.startsWith("57P")) {
            return Fault.CONNECTION;
        }
        if (state.equals("57014")) {
            return Fault.TIMEOUT;
        }
        if (Strings.CS.startsWithAny(state, "53", "57", "58", "55P03", "55006", "72000")) {
            return Fault.TRANSIENT;
        }
        return Strings.CS.equalsAny(state, "42501", "55000") ? Fault.REFUSED : super.classify(failure);
    }
}
