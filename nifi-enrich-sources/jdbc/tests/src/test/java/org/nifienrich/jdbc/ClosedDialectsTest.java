package org.nifienrich.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.dialect.Fault;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.TestPool;
import org.nifienrich.value.InvalidValueException;

/** What the Oracle and SQL Server dialects make of their own drivers' codes, which no stand-in gives. */
class ClosedDialectsTest {
    private final Dialect oracle = dialectOf("Oracle");
    private final Dialect sqlServer = dialectOf("Microsoft SQL Server");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2    | NUMBER                         | 0   | -127 | DECIMAL
            2    | NUMBER                         | 126 | -127 | DECIMAL
            2    | NUMBER                         | 5   | -2   | DECIMAL(7, 0)
            2    | NUMBER                         | 2   | 5    | DECIMAL(5, 5)
            100  | BINARY_FLOAT                   | 0   | 0    | FLOAT
            101  | BINARY_DOUBLE                  | 0   | 0    | DOUBLE
            91   | DATE                           | 7   | 0    | TIMESTAMP
            -101 | TIMESTAMP WITH TIME ZONE       | 0   | 6    | INSTANT
            -102 | TIMESTAMP WITH LOCAL TIME ZONE | 0   | 6    | INSTANT
            -104 | INTERVALDS                     | 2   | 6    | TEXT
            """)
    void oracleTypes(int code, String name, int precision, int scale, String type) {
        assertThat(oracle.reader(new ColumnInfo("c", code, name, precision, scale))
                        .type())
                .hasToString(type);
    }

    @Test
    void sqlServerTypes() {
        assertThat(sqlServer
                        .reader(new ColumnInfo("c", -155, "datetimeoffset", 34, 7))
                        .type())
                .isEqualTo(Scalar.INSTANT);
        assertThat(sqlServer.reader(new ColumnInfo("c", Types.BIT, "bit", 1, 0)).type())
                .isEqualTo(Scalar.BOOLEAN);
    }

    @Test
    void aCastKeepsTheIndexOnlyWhereItCannotChangeTheValue() {
        ColumnInfo varchar = new ColumnInfo("c", Types.VARCHAR, "varchar", 9, 0);
        assertThat(sqlServer.castOf(varchar, Scalar.TEXT, "Lodz")).isEqualTo("VARCHAR(8000)");
        assertThat(sqlServer.castOf(varchar, Scalar.TEXT, "Łódź")).isNull();
        assertThat(sqlServer.castOf(varchar, Scalar.TEXT, "a".repeat(8001))).isNull();
        ColumnInfo date = new ColumnInfo("c", Types.TIMESTAMP, "DATE", 7, 0);
        LocalDateTime noon = LocalDateTime.of(2024, 3, 10, 12, 0);
        assertThat(oracle.castOf(date, Scalar.TIMESTAMP, noon)).isEqualTo("DATE");
        assertThat(oracle.castOf(date, Scalar.TIMESTAMP, noon.plusNanos(1000))).isEqualTo("TIMESTAMP(9)");
    }

    @ParameterizedTest
    @CsvSource({
        "000, DATETIME",
        "013, DATETIME",
        "997, DATETIME",
        "001, DATETIME2(7)",
        "999, DATETIME2(7)",
        "0031, DATETIME2(7)"
    })
    void aKeyIsNeverRoundedToADatetime(String fraction, String cast) {
        ColumnInfo datetime = new ColumnInfo("c", Types.TIMESTAMP, "datetime", 23, 3);
        LocalDateTime key = LocalDateTime.parse("2024-03-10T23:59:59." + fraction);
        assertThat(sqlServer.castOf(datetime, Scalar.TIMESTAMP, key)).isEqualTo(cast);
    }

    @Test
    void sqlServerGetsNoMoreDigitsThanItHolds() throws InvalidValueException {
        assertThat(sqlServer.sendable(LocalDateTime.parse("2024-03-10T12:00:00.123456789")))
                .hasToString("2024-03-10T12:00:00.123456700");
        assertThat(sqlServer.sendable(new BigDecimal("1e37"))).isEqualTo(new BigDecimal("1e37"));
        for (String number : List.of("1e38", "1e-39", "1." + "1".repeat(38))) {
            assertThatThrownBy(() -> sqlServer.sendable(new BigDecimal(number)))
                    .hasMessageContaining("a number that SQL Server can hold");
        }
    }

    @Test
    void errorsAreClassifiedByNumber() {
        assertThat(sqlServer.classify(new SQLException("offline", "S0004", 942)))
                .isEqualTo(Fault.CONNECTION);
        assertThat(sqlServer.classify(new SQLException("tempdb is full", "S0002", 1105)))
                .isEqualTo(Fault.TRANSIENT);
        assertThat(oracle.classify(new SQLException("deadlock", "61000", 60))).isEqualTo(Fault.TRANSIENT);
        assertThat(oracle.classify(new SQLException("invalid number", "42000", 1722)))
                .isEqualTo(Fault.VALUE);
        assertThat(oracle.classify(new SQLException("no table", "42000", 942))).isEqualTo(Fault.STATEMENT);
        assertThat(oracle.classify(new SQLRecoverableException("closed", null, 17_999)))
                .isEqualTo(Fault.CONNECTION);
        assertThat(sqlServer.classify(new SQLException("no conversion", "S0001", 245)))
                .isEqualTo(Fault.VALUE);
        assertThat(sqlServer.classify(new SQLException("collation conflict", "S0009", 468)))
                .isEqualTo(Fault.STATEMENT);
        assertThat(sqlServer.classify(new SQLException("unavailable", "S0001", 40_613)))
                .isEqualTo(Fault.CONNECTION);
    }

    @ParameterizedTest
    @CsvSource({"Oracle, Oracle, 1000", "Microsoft SQL Server, MSSQLServer, 2000"})
    void aListPastTheLimitFailsItsRecord(String product, String mode, int limit) {
        try (TestPool pool = new TestPool("jdbc:h2:mem:lists" + mode + ";MODE=" + mode)
                        .execute("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (7)");
                MockFlow flow =
                        Flows.query(new DisguisedPool(pool, product), "SELECT id FROM t WHERE id IN (@data.k)")) {
            assertThat(Flows.answers(flow, Flows.keyed(upTo(limit), upTo(limit + 1))))
                    .containsExactly("[[7]]");
            assertThat(flow.errors()).contains("this database takes at most");
        }
    }

    private static Dialect dialectOf(String product) {
        try (TestPool pool = TestPool.h2();
                Connection connection = new DisguisedPool(pool, product).getConnection()) {
            return Dialect.of(connection.getMetaData());
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private static String upTo(int count) {
        return IntStream.range(0, count).boxed().toList().toString();
    }

    /** H2 refuses Oracle's ALTER SESSION. */
    @Test
    void aConnectionThatCannotBeMadeReadOnlyGetsItsAutoCommitBack() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
            assertThatThrownBy(() -> oracle.beginReadOnly(connection, true)).hasMessageContaining("ALTER SESSION");

            assertThat(connection.getAutoCommit()).isTrue();
        }
    }

    @Test
    void sqlServersDriverWritesOutItself() {
        SqlTemplate call = new DatabaseRequest.Query("EXEC p @data.id, ? OUTPUT, @n = ? out, '? OUT'", List.of())
                .sqlOrCall(sqlServer.style());

        assertThat(sqlServer.adapt(call).text(position -> "?")).isEqualTo("EXEC p ?, ?, @n = ?, '? OUT'");
    }
}
