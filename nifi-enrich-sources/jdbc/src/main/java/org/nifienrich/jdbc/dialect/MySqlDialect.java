package org.nifienrich.jdbc.dialect;

import com.google.common.math.IntMath;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** MySQL and MariaDB, through either's driver. Times are sent as text, which no driver shifts to another zone. */
public final class MySqlDialect extends Dialect {
    private static final ColumnReader BOOLEAN =
            new ColumnReader(Scalar.BOOLEAN, ColumnReader.INT.getter()).then(MySqlDialect::flag);
    private static final ColumnReader DATE = timeFromText(Scalar.DATE);
    private static final ColumnReader TIMESTAMP = timeFromText(Scalar.TIMESTAMP);

    /** The server sends a computed BIT as a digit, unless it has passed through a temporary table. */
    private static final ColumnReader COMPUTED_BIT =
            new ColumnReader(Scalar.BOOLEAN, ColumnReader.INT.getter()).then(bit -> flag((Integer) bit % '0'));

    private static final ColumnReader TIME =
            new ColumnReader(Scalar.TIME, ResultSet::getString).then(MySqlDialect::timeOfDay);

    private static final Pattern TIMESTAMP_CAST = Pattern.compile("\\? AS (TIMESTAMP)\\)");
    private static final int FETCH_SIZE = 2;
    private static final Trait[] CONNECTOR_J = {
        Trait.NETWORK_TIMEOUT, Trait.WARNS_OF_MISREADING, Trait.RUNS_TO_DESCRIBE, Trait.CALLS_THROUGH_VARIABLES
    };
    private static final Trait[] MARIADB_DRIVER = {
        Trait.NETWORK_TIMEOUT, Trait.WARNS_OF_MISREADING, Trait.LOSES_TRACK_OF_RESULTS
    };

    private final boolean connectorJ;

    private final boolean mariaDb;

    private final MySqlReadOnly readOnly;

    MySqlDialect(boolean connectorJ, String version) {
        super(SqlStyle.BACKSLASH, BatchSyntax.JSON_TABLE, FROM_DUAL, 65_535, connectorJ ? CONNECTOR_J : MARIADB_DRIVER);
        this.connectorJ = connectorJ;
        mariaDb = version.contains("MariaDB");
        readOnly = new MySqlReadOnly(connectorJ, version);
    }

    /** AWS's wrapper gives its own name and version, but the URL of the driver beneath it. */
    static boolean isConnectorJ(DatabaseMetaData metadata) throws SQLException {
        String name = metadata.getDriverName();
        return name.startsWith("MySQL")
                || (!name.startsWith("MariaDB") && Strings.CS.startsWith(metadata.getURL(), "jdbc:mysql"));
    }

    @Override
    public String readOnlyPrefix(int maxRows) {
        return readOnly.prefix(maxRows);
    }

    /** MariaDB names partitions only when asked, and MySQL 9.5 gives a tree unless it is asked for a table. */
    @Override
    public String explain() {
        return mariaDb ? "EXPLAIN PARTITIONS " : "EXPLAIN FORMAT=TRADITIONAL ";
    }

    /** The literal {@code TIMESTAMP '...'} has become a cast, which MySQL spells otherwise. */
    @Override
    public SqlTemplate adapt(SqlTemplate sql) {
        Matcher cast = TIMESTAMP_CAST.matcher(sql.outline());
        return cast.find() ? adapt(sql.replace(cast.start(1), cast.end(1), "DATETIME(6)")) : sql;
    }

    @Override
    public ColumnReader reader(ColumnInfo column) {
        return switch (column.lowerCaseType()) {
            case "int unsigned", "integer unsigned" -> ColumnReader.LONG;
            case "bigint unsigned" -> ColumnReader.decimal(20, 0);
            case "year" -> ColumnReader.INT;
            case "bit" -> column.precision() > 1 ? ColumnReader.BYTES : BOOLEAN;
            case "computed bit" -> column.precision() > 1 ? ColumnReader.BYTES : COMPUTED_BIT;
            case "date" -> DATE;
            case "time" -> TIME;
            case "datetime", "timestamp" -> connectorJ ? TIMESTAMP : ColumnReader.TIMESTAMP_IN_UTC;
            default -> super.reader(column).type() == Scalar.BOOLEAN ? BOOLEAN : super.reader(column);
        };
    }

    @Override
    public boolean sendsAmbiguously(ColumnInfo column) {
        return column.typeName().equals(ColumnInfo.COMPUTED_BIT) && column.precision() > 1;
    }

    /** The zero date is MySQL's old way to write null. */
    private static ColumnReader timeFromText(FieldType type) {
        return new ColumnReader(type, ResultSet::getString)
                .then(text -> text.toString().startsWith("0000-00-00") ? null : Values.convert(text, type));
    }

    /** Drivers take every TINYINT(1) for a BOOLEAN, though it can hold a status code. */
    private static Object flag(Object number) throws InvalidValueException {
        if (!number.equals(0) && !number.equals(1)) {
            throw InvalidValueException.isNot(
                    number, "true or false. To read TINYINT(1) as a number, add tinyInt1isBit=false to the pool's URL");
        }
        return number.equals(1);
    }

    private static Object timeOfDay(Object text) throws InvalidValueException {
        try {
            return LocalTime.parse(text.toString());
        } catch (DateTimeException e) {
            throw InvalidValueException.isNot(text, "a time of day. Select such a TIME with CAST(... AS CHAR)");
        }
    }

    /** A value as MySQL writes it. */
    public static String text(Object value) {
        return switch (value) {
            case Instant instant -> text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
            case LocalDateTime time ->
                Values.text(time.truncatedTo(ChronoUnit.MICROS)).replace('T', ' ');
            case LocalTime time -> Values.text(time.truncatedTo(ChronoUnit.MICROS));
            default -> Values.text(value);
        };
    }

    /** To use an index, MariaDB rounds a number and MySQL a time. */
    @Override
    public boolean wouldRound(ColumnInfo column, Object value) {
        return switch (value) {
            case BigDecimal number -> column.jdbcType() == Types.DECIMAL && number.scale() > column.scale();
            case LocalTime time -> isFiner(time, column.precision() - "-838:59:59.".length());
            case Temporal time
            when time.isSupported(ChronoField.MICRO_OF_SECOND) ->
                isFiner(time, column.precision() - "9999-12-31 23:59:59.".length());
            default -> false;
        };
    }

    /** Connector/J gives a time no scale, so the digits of its fraction come from its width. */
    private static boolean isFiner(Temporal time, int digits) {
        return time.get(ChronoField.MICRO_OF_SECOND) % IntMath.pow(10, 6 - Math.clamp(digits, 0, 6)) != 0;
    }

    @Override
    public Object sendable(Object value) throws InvalidValueException {
        if ((value instanceof Double || value instanceof Float) && !Double.isFinite(((Number) value).doubleValue())) {
            throw InvalidValueException.isNot(value, "a number that MySQL can hold");
        }
        return value;
    }

    /** Drivers write a double as a decimal, whose scale would spread to the other keys of a UNION. */
    @Override
    public @Nullable String castOf(@Nullable ColumnInfo column, FieldType type, @Nullable Object value) {
        return switch (type) {
            case Scalar.DATE -> "DATE";
            case Scalar.TIME -> "TIME(6)";
            case Scalar.TIMESTAMP, Scalar.INSTANT -> "DATETIME(6)";
            case Scalar.FLOAT, Scalar.DOUBLE -> column == null ? "DOUBLE" : null;
            default -> null;
        };
    }

    @Override
    public void bind(PreparedStatement statement, int index, ValueBinding binding, @Nullable Object value)
            throws SQLException {
        switch (value) {
            case Temporal time -> statement.setString(index, text(time));
            // The server widens a FLOAT column to compare it.
            case Float number -> statement.setDouble(index, number);
            case null, default -> super.bind(statement, index, binding, value);
        }
    }

    @Override
    public int tunedCopies() {
        return 128;
    }

    @Override
    public Ending beginReadOnly(Connection connection, boolean procedure) throws SQLException {
        Optional<Ending> begun = readOnly.begin(connection, procedure);
        return begun.isPresent() ? begun.get() : super.beginReadOnly(connection, procedure);
    }

    /**
     * A fetch costs no round trip here, so the driver holds next to nothing. Connector/J streams for this size alone,
     * and MariaDB's driver ends a result early when the size changes under a limit of rows.
     */
    @Override
    public int fetchSize(int rows) {
        return connectorJ ? Integer.MIN_VALUE : FETCH_SIZE;
    }

    @Override
    public Fault classify(SQLException failure) {
        return switch (failure.getErrorCode()) {
            // Shutdown, a killed connection, an idle one that the server closed, and a cluster node not ready.
            case 1053, 1927, 4031, 1047 -> Fault.CONNECTION;
            // MariaDB's max_statement_time and MySQL's max_execution_time.
            case 1969, 3024 -> Fault.TIMEOUT;
            // A statement beyond max_allowed_packet, and a join beyond max_join_size.
            case 1153, 1104 -> Fault.TOO_LARGE;
            // Lock wait, deadlock, interruption, and lack of memory or disk.
            case 1205, 1213, 1317, 1021, 1037, 1038, 1041, 1114, 1412 -> Fault.TRANSIENT;
            // SIGNAL, which MariaDB's driver takes for a lost connection.
            case 1643, 1644 -> Fault.UNKNOWN;
            case 1044, 1045, 1142, 1143, 1227, 1370 -> Fault.REFUSED;
            // Text that a character set, a function or a date cannot take.
            case 1267, 1270, 1271, 1300, 1366, 3854, 3988, 1411, 1525 -> Fault.VALUE;
            default -> super.classify(failure);
        };
    }
}
