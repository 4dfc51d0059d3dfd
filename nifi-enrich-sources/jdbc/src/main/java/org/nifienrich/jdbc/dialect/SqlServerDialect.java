package org.nifienrich.jdbc.dialect;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** SQL Server and Azure SQL through Microsoft's driver. Times travel as ISO 8601 text, which no setting reads otherwise. */
final class SqlServerDialect extends Dialect {
    /** From microsoft.sql.Types. */
    private static final int DATETIMEOFFSET = -155;

    private static final int MAX_VARCHAR = 8000;
    private static final int FIRST_DATETIME_YEAR = 1753;
    private static final int NANOS_PER_HUNDREDTH = 10_000_000;
    private static final Set<Integer> DATETIME_TICKS = Set.of(0, 3_000_000, 7_000_000);
    private static final int FINEST_NANOS = 100;
    private static final int MAX_DIGITS = 38;

    private static final Pattern SELECT = Pattern.compile("(?i)\\s*SELECT\\b(?:\\s+(?:DISTINCT|ALL)\\b)?");
    private static final Pattern OUTPUT = Pattern.compile("(?i)\\?(\\s*OUT(?:PUT)?)\\b");

    /** By error number, as the driver gives most errors no standard SQLSTATE. */
    private static final Map<Fault, Set<Integer>> ERRORS = Map.of(
            // A killed session, shutdown, and a database that is offline, recovering, failing over or moving.
            Fault.CONNECTION,
            Set.of(
                    64, 233, 596, 615, 913, 921, 922, 927, 941, 942, 952, 954, 955, 956, 976, 978, 982, 983, 988, 1219,
                    4060, 4221, 6005, 10_053, 10_054, 40_020, 40_143, 40_166, 40_197, 40_540, 40_613, 42_108, 42_109),
            // Deadlock, lock timeout, lack of memory or space, and Azure's limits on resources.
            Fault.TRANSIENT,
            Set.of(
                    601, 614, 701, 802, 845, 1101, 1104, 1105, 1204, 1205, 1222, 8645, 8651, 10_928, 10_929, 40_501,
                    49_918, 49_919, 49_920),
            // The query governor's limit on a statement's cost.
            Fault.TOO_LARGE,
            Set.of(8649),
            Fault.REFUSED,
            Set.of(229, 230, 262, 297, 300, 916, 923, 924, 18_456),
            // Failed conversions, overflow, a bad date or length, a subquery with several rows, and division by zero.
            Fault.VALUE,
            Set.of(
                    220, 232, 235, 241, 242, 244, 245, 248, 289, 295, 296, 512, 517, 535, 536, 537, 8114, 8115, 8134,
                    8169),
            // Bad syntax, an unknown or ambiguous name, and a conflict of types or collations.
            Fault.STATEMENT,
            Set.of(
                    102, 105, 107, 137, 145, 156, 195, 206, 207, 208, 209, 306, 402, 468, 1011, 1013, 1033, 4104, 8116,
                    8117, 8120, 8155, 8156));

    SqlServerDialect() {
        super(SqlStyle.BRACKETS, BatchSyntax.VALUES, "", FEW_PARAMETERS, Trait.NETWORK_TIMEOUT);
    }

    /** The driver writes OUT after each parameter that returns, so the call's own word would stand twice. */
    @Override
    public SqlTemplate adapt(SqlTemplate sql) {
        Matcher output = OUTPUT.matcher(sql.outline());
        return sql.isCall() && output.find() ? adapt(sql.replace(output.start(1), output.end(1), "")) : sql;
    }

    @Override
    public ColumnReader reader(ColumnInfo column) {
        return column.jdbcType() == DATETIMEOFFSET ? ColumnReader.INSTANT : super.reader(column);
    }

    @Override
    public @Nullable String castOf(@Nullable ColumnInfo column, FieldType type, @Nullable Object value) {
        return switch (type) {
            case Scalar.TEXT -> column == null ? null : textCast(column, value);
            // Otherwise VALUES could round one key's fraction to make room for another's digits.
            case Decimal size -> "DECIMAL(" + size.precision() + ", " + size.scale() + ")";
            case Scalar.INT -> "INT";
            case Scalar.LONG -> "BIGINT";
            case Scalar.BOOLEAN -> "BIT";
            case Scalar.DATE -> "DATE";
            case Scalar.TIME -> "TIME(7)";
            case Scalar.TIMESTAMP -> isDatetime(column, value) ? "DATETIME" : "DATETIME2(7)";
            case Scalar.INSTANT -> "DATETIMEOFFSET(7)";
            default -> null;
        };
    }

    /** Against NVARCHAR the server converts a VARCHAR column and may scan it. Only ASCII is sure to survive a cast. */
    private static @Nullable String textCast(ColumnInfo column, @Nullable Object value) {
        if (column.isUuid()) {
            return "UNIQUEIDENTIFIER";
        }
        boolean survives = !(value instanceof String text)
                || (text.length() <= MAX_VARCHAR && text.chars().allMatch(character -> character < 0x80));
        return survives && (column.jdbcType() == Types.CHAR || column.jdbcType() == Types.VARCHAR)
                ? "VARCHAR(8000)"
                : null;
    }

    /** DATETIME counts 300ths of a second, so its .003 equals no DATETIME2. A cast to it rounds any other time. */
    private static boolean isDatetime(@Nullable ColumnInfo column, @Nullable Object value) {
        return column != null
                && column.typeName().equalsIgnoreCase("datetime")
                && (!(value instanceof LocalDateTime time)
                        || (DATETIME_TICKS.contains(time.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_HUNDREDTH)
                                && time.getYear() >= FIRST_DATETIME_YEAR));
    }

    @Override
    public Object sendable(Object value) throws InvalidValueException {
        if (value instanceof BigDecimal number && ValueBinding.digitsOf(number) > MAX_DIGITS) {
            throw InvalidValueException.isNot(value, "a number that SQL Server can hold");
        }
        return value instanceof Temporal time && time.isSupported(ChronoField.NANO_OF_SECOND)
                ? time.minus(time.get(ChronoField.NANO_OF_SECOND) % FINEST_NANOS, ChronoUnit.NANOS)
                : value;
    }

    @Override
    public void bind(PreparedStatement statement, int index, ValueBinding binding, @Nullable Object value)
            throws SQLException {
        switch (value) {
            // Unicode whatever sendStringParametersAsUnicode says.
            case String text -> statement.setNString(index, text);
            case Temporal time -> statement.setString(index, Values.text(time));
            case null, default -> super.bind(statement, index, binding, value);
        }
    }

    /** The driver puts SET FMTONLY ON before the text with no semicolon, which a query that starts with WITH needs. */
    @Override
    public String forDescribing(String sql) {
        return super.forDescribing(Strings.CI.startsWith(sql, "WITH") ? ";" + sql : sql);
    }

    @Override
    public Fault classify(SQLException failure) {
        return Fault.byNumber(failure, ERRORS).orElseGet(() -> super.classify(failure));
    }

    /** One row is distinct as it is. */
    @Override
    public Optional<SqlTemplate> limitToOneRow(SqlTemplate query) {
        Matcher select = SELECT.matcher(query.outline());
        return select.lookingAt() ? Optional.of(query.replace(0, select.end(), "SELECT TOP 1 ")) : Optional.empty();
    }
}
