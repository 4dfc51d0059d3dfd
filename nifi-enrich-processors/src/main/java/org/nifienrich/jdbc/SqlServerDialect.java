package org.nifienrich.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.source.Cancellation;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.value.Values;

/** SQL Server and Azure SQL through Microsoft's driver. Times travel as ISO 8601 text, which no setting reads otherwise. */
final class SqlServerDialect extends Dialect {
    /** From microsoft.sql.Types. */
    private static final int DATETIMEOFFSET = -155;

    private static final int MAX_VARCHAR = 8000;
    private static final int FIRST_DATETIME_YEAR = 1753;

    @Override
    SqlStyle style() {
        return SqlStyle.BRACKETS;
    }

    @Override
    String fromNothing() {
        return "";
    }

    @Override
    ColumnReader reader(ColumnInfo column) {
        return column.jdbcType() == DATETIMEOFFSET ? ColumnReader.INSTANT : super.reader(column);
    }

    @Override
    @Nullable
    String castOf(@Nullable ColumnInfo column, FieldType type, @Nullable Object value) {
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

    /** DATETIME counts 300ths of a second, so its .003 equals no DATETIME2. */
    private static boolean isDatetime(@Nullable ColumnInfo column, @Nullable Object value) {
        return column != null
                && column.typeName().equalsIgnoreCase("datetime")
                && (!(value instanceof LocalDateTime time)
                        || (time.equals(time.truncatedTo(ChronoUnit.MILLIS)) && time.getYear() >= FIRST_DATETIME_YEAR));
    }

    @Override
    void bind(PreparedStatement statement, int index, Binding binding, @Nullable Object value) throws SQLException {
        switch (value) {
            // Unicode whatever sendStringParametersAsUnicode says.
            case String text -> statement.setNString(index, text);
            case Temporal time -> statement.setString(index, Values.text(time));
            case null, default -> super.bind(statement, index, binding, value);
        }
    }

    @Override
    boolean hasNetworkTimeout() {
        return true;
    }

    @Override
    List<BatchForm> batchForms(Query query, Database database, Cancellation cancellation) {
        return BoundKeyTable.formsFor(query, BoundKeyTable.Syntax.VALUES);
    }

    /** By error number, as the driver gives most errors no standard SQLSTATE. */
    @Override
    Fault classify(SQLException failure) {
        return switch (failure.getErrorCode()) {
            // A killed session, shutdown, and a database that is recovering, failing over or moving.
            case 64,
                    233,
                    596,
                    922,
                    927,
                    976,
                    978,
                    983,
                    4060,
                    4221,
                    6005,
                    10_053,
                    10_054,
                    40_020,
                    40_143,
                    40_166,
                    40_197,
                    42_108,
                    42_109,
                    40_540,
                    40_613 -> Fault.CONNECTION;
            // Deadlock, lock timeout, lack of memory, and Azure's limits on resources.
            case 601, 701, 1204, 1205, 1222, 8645, 8651, 10_928, 10_929, 40_501, 49_918, 49_919, 49_920 ->
                Fault.TRANSIENT;
            case 229, 230, 262, 297, 300, 916, 18_456 -> Fault.REFUSED;
            // Failed conversions, overflow, a subquery with several rows, and division by zero.
            case 220, 232, 235, 241, 242, 244, 245, 248, 295, 512, 8114, 8115, 8134, 8169 -> Fault.VALUE;
            // Bad syntax, an unknown or ambiguous name, and a conflict of collations.
            case 102, 156, 207, 208, 209, 468, 1011, 1013, 4104 -> Fault.STATEMENT;
            default -> super.classify(failure);
        };
    }
}
