package org.nifienrich.jdbc.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;

/** Oracle through its thin driver, 12.2 or later. */
final class OracleDialect extends Dialect {
    // The driver's own codes, from oracle.jdbc.OracleTypes.
    private static final int BINARY_FLOAT = 100;
    private static final int BINARY_DOUBLE = 101;
    private static final int TIMESTAMP_WITH_TIME_ZONE = -101;
    private static final int TIMESTAMP_WITH_LOCAL_TIME_ZONE = -102;

    private static final int MAX_CHAR_BYTES = 2000;
    private static final int MAX_BYTES_PER_CHARACTER = 4;

    /** By the number of ORA-nnnnn, as most share a few SQLSTATEs. */
    private static final Map<Fault, Set<Integer>> ERRORS = Map.of(
            // A killed or idle session, start-up and shutdown, and a broken socket.
            Fault.CONNECTION,
            Set.of(
                    22, 28, 31, 45, 378, 602, 603, 609, 1012, 1014, 1033, 1034, 1041, 1043, 1089, 1090, 1092, 2396,
                    3106, 3113, 3114, 3122, 3135, 12_153, 12_537, 12_547, 12_570, 12_583, 17_002, 17_008, 17_401,
                    17_410, 17_447, 27_146, 28_511, 56_600),
            // Locks, deadlock, an old snapshot, lack of space or memory, and a changed object.
            Fault.TRANSIENT,
            Set.of(51, 54, 60, 1555, 1652, 4020, 4021, 4030, 4031, 4036, 4061, 4068, 8103, 8176),
            // Cancellation, and the limits of the Resource Manager and of a profile on a call.
            Fault.TIMEOUT,
            Set.of(40, 1013, 2393, 2395, 56_735),
            Fault.REFUSED,
            Set.of(34, 1017, 1031, 1456),
            // Overflow, a subquery with several rows, division by zero, and a bad number, date or length.
            Fault.VALUE,
            Set.of(1426, 1427, 1460, 1476, 1722, 1830, 1841, 1843, 1847, 1858, 1861, 6502));

    OracleDialect() {
        super(SqlStyle.STANDARD, BatchSyntax.SELECTS, FROM_DUAL, 32_767, Trait.NETWORK_TIMEOUT);
    }

    @Override
    public ColumnReader reader(ColumnInfo column) {
        return switch (column.jdbcType()) {
            case BINARY_FLOAT -> ColumnReader.FLOAT;
            case BINARY_DOUBLE -> ColumnReader.DOUBLE;
            case TIMESTAMP_WITH_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> ColumnReader.INSTANT;
            // A DATE has a time of day, and a FLOAT is a NUMBER.
            case Types.DATE -> ColumnReader.TIMESTAMP;
            case Types.FLOAT -> ColumnReader.decimal(0, 0);
            default -> super.reader(column);
        };
    }

    /**
     * Oracle ignores padding only between two CHAR values. It compares a DATE column with a TIMESTAMP by converting the
     * column, which loses its index. A value that a cast would cut goes without one.
     */
    @Override
    public @Nullable String castOf(@Nullable ColumnInfo column, FieldType type, @Nullable Object value) {
        if (column == null) {
            return null;
        }
        boolean tooLong = value instanceof String text && text.length() > MAX_CHAR_BYTES / MAX_BYTES_PER_CHARACTER;
        if (column.isPadded()) {
            return tooLong ? null : column.isNational() ? "NCHAR(1000)" : "CHAR(2000)";
        }
        boolean hasFraction = value instanceof LocalDateTime time && !time.equals(time.withNano(0));
        return switch (type) {
            case Scalar.TIMESTAMP -> column.typeName().equals("DATE") && !hasFraction ? "DATE" : "TIMESTAMP(9)";
            case Scalar.TEXT -> tooLong || column.isNational() ? null : "VARCHAR2(4000)";
            case Decimal decimal -> "NUMBER";
            case Scalar.LONG -> "NUMBER";
            case Scalar.FLOAT -> "BINARY_FLOAT";
            case Scalar.DOUBLE -> "BINARY_DOUBLE";
            default -> null;
        };
    }

    @Override
    public void bind(PreparedStatement statement, int index, ValueBinding binding, @Nullable Object value)
            throws SQLException {
        ColumnInfo column = binding.column();
        if (column != null && column.isNational()) {
            // Nulls too, as the branches of a UNION must agree on the character set.
            statement.setNString(index, (String) value);
        } else {
            super.bind(statement, index, binding, value);
        }
    }

    @Override
    public int maxListSize() {
        return 1000;
    }

    /** Oracle itself refuses a function that writes in a SELECT, so only a procedure needs the round trips. */
    @Override
    public Ending beginReadOnly(Connection connection, boolean procedure) throws SQLException {
        if (!procedure) {
            return super.beginReadOnly(connection, false);
        }
        Ending transaction = beginTransaction(connection);
        Ending ending = () -> {
            transaction.end();
            run(connection, "ALTER SESSION ENABLE COMMIT IN PROCEDURE");
        };
        try {
            // A procedure that committed would go on outside the read-only transaction.
            run(connection, "ALTER SESSION DISABLE COMMIT IN PROCEDURE");
            run(connection, "SET TRANSACTION READ ONLY");
        } catch (SQLException e) {
            ending.end();
            throw e;
        }
        return ending;
    }

    @Override
    public Fault classify(SQLException failure) {
        return Fault.byNumber(failure, ERRORS).orElseGet(() -> super.classify(failure));
    }

    @Override
    public Optional<SqlTemplate> limitToOneRow(SqlTemplate query) {
        return Optional.of(query.between("", " FETCH FIRST 1 ROWS ONLY"));
    }
}
