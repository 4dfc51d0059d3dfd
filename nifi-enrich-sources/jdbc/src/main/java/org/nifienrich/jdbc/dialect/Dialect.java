package org.nifienrich.jdbc.dialect;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** What JDBC and standard SQL promise of any database. A subclass holds only what one database does otherwise. */
public class Dialect {
    static final String FROM_VALUES = " FROM (VALUES (0)) enrich_nothing";
    static final String FROM_DUAL = " FROM DUAL";
    static final int FEW_PARAMETERS = 2000;

    /** For a connection that has not yet said what it leads to. */
    public static final Dialect UNKNOWN =
            new Dialect(SqlStyle.STANDARD, BatchSyntax.SELECTS, FROM_VALUES, FEW_PARAMETERS);

    private final SqlStyle style;
    private final BatchSyntax batchSyntax;
    private final String fromNothing;
    private final int maxParameters;
    private final Set<Trait> traits;

    /** Ends the transaction that {@link #beginReadOnly} began, and gives the connection its settings back. */
    @FunctionalInterface
    public interface Ending {
        void end() throws SQLException;
    }

    /** The SQL in which a database takes many keys at once. */
    public enum BatchSyntax {
        /** Arrays, LATERAL, and several statements in one round trip. */
        ARRAYS,
        /** Only several statements in one round trip. */
        STATEMENTS,
        /** JSON_TABLE, and a UNION ALL whose branches may sort and limit. */
        JSON_TABLE,
        /** A table of keys as {@code (VALUES (1, ?), (2, ?)) keys (names)}. */
        VALUES,
        /** A table of keys as {@code (SELECT 1 AS name, ? AS name UNION ALL SELECT 2, ?) keys}. */
        SELECTS,
        /** Only copies of the query, which need no cast and no dummy table. */
        COPIES;

        /** Whether a batch takes any query, and not only a plain one. */
        public boolean takesAnyQuery() {
            return this == ARRAYS || this == STATEMENTS || this == JSON_TABLE;
        }
    }

    Dialect(SqlStyle style, BatchSyntax batchSyntax, String fromNothing, int maxParameters, Trait... traits) {
        this.style = style;
        this.batchSyntax = batchSyntax;
        this.fromNothing = fromNothing;
        this.maxParameters = maxParameters;
        this.traits = Set.of(traits);
    }

    public static Dialect of(DatabaseMetaData metadata) throws SQLException {
        return switch (metadata.getDatabaseProductName()) {
            case "PostgreSQL" -> new PostgresDialect(metadata.getDatabaseProductVersion());
            case "MySQL", "MariaDB" ->
                new MySqlDialect(MySqlDialect.isConnectorJ(metadata), metadata.getDatabaseProductVersion());
            case "Oracle" -> new OracleDialect();
            case "Microsoft SQL Server" -> new SqlServerDialect();
            case "H2" -> new JavaDialect(true);
            case "HSQL Database Engine" -> new JavaDialect(false);
            case "Apache Derby" -> new DerbyDialect();
            case "SQLite" -> new SqliteDialect();
            default -> new GenericDialect();
        };
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public SqlStyle style() {
        return style;
    }

    /** Respells what the scanner wrote in standard SQL. */
    public SqlTemplate adapt(SqlTemplate sql) {
        return sql;
    }

    /** What a SELECT of constants needs after them. */
    public String fromNothing() {
        return fromNothing;
    }

    public ColumnReader reader(ColumnInfo column) {
        return ColumnReader.standard(column);
    }

    /** False for a column that is read as text and has a syntax of its own, against which blank text is null. */
    public boolean holdsAnyText(ColumnInfo column) {
        return !column.isUuid();
    }

    /** Whether the value is finer than the column, and the database may round it to the column before comparing. */
    public boolean wouldRound(ColumnInfo column, Object value) {
        return false;
    }

    /** The value as the database can take it. */
    public Object sendable(Object value) throws InvalidValueException {
        return value;
    }

    /** The SQL type to cast a parameter to, or null for none. It is the same in a batch and alone. */
    public @Nullable String castOf(@Nullable ColumnInfo column, FieldType type, @Nullable Object value) {
        return null;
    }

    public void bind(PreparedStatement statement, int index, ValueBinding binding, @Nullable Object value)
            throws SQLException {
        switch (value) {
            case null -> statement.setNull(index, binding.jdbcType());
            case String text -> statement.setString(index, text);
            case Long whole -> statement.setLong(index, whole);
            case BigDecimal number -> statement.setBigDecimal(index, number);
            case Boolean flag -> statement.setBoolean(index, flag);
            case byte[] bytes -> statement.setBytes(index, bytes);
            case Instant instant -> statement.setObject(index, instant.atOffset(ZoneOffset.UTC));
            case List<?> elements -> statement.setString(index, Values.text(elements));
            default -> statement.setObject(index, value);
        }
    }

    /** Goes on after {@code IN (}. SQL has no empty list, and a NULL in its place would make NOT IN false. */
    public void writeEmptyList(ValueBinding element, BoundSql sql) {
        sql.append("SELECT ").bind(element, null).append(fromNothing() + " WHERE 1 = 0");
    }

    public BatchSyntax batchSyntax() {
        return batchSyntax;
    }

    /** What goes before a query to get its plan. */
    public String explain() {
        return "EXPLAIN ";
    }

    /** The query, which has no limit of its own, with a limit of one row. It is empty where the syntax is not known. */
    public Optional<SqlTemplate> limitToOneRow(SqlTemplate query) {
        return Optional.of(query.between("", " LIMIT 1"));
    }

    public int maxParameters() {
        return maxParameters;
    }

    /** How many copies of a query make a statement. */
    public int tunedCopies() {
        return 64;
    }

    public int maxListSize() {
        return maxParameters();
    }

    /** The text to prepare for a description. Drivers remember columns by the statement's text, so it is new each time. */
    public String forDescribing(String sql) {
        return sql + " /* " + System.nanoTime() + " */";
    }

    /**
     * Called before the first statement runs. Where the database has no read-only transaction, whatever a statement
     * wrote is committed, since its answer may depend on it.
     *
     * @param procedure whether the statement calls a stored procedure
     */
    public Ending beginReadOnly(Connection connection, boolean procedure) throws SQLException {
        return connection.getAutoCommit() ? () -> {} : connection::commit;
    }

    /** What goes before a query to make it read-only, at no cost of a round trip. */
    public String readOnlyPrefix(int maxRows) {
        return "";
    }

    /** A transaction of the driver's, which is rolled back at its end. */
    static Ending beginTransaction(Connection connection) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        if (autoCommit) {
            connection.setAutoCommit(false);
        } else {
            connection.rollback();
        }
        return () -> {
            connection.rollback();
            connection.setAutoCommit(autoCommit);
        };
    }

    static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Whether the statement failed only because it was prepared before its table changed, and will now run. */
    public boolean isStalePlan(SQLException failure) {
        return false;
    }

    /** The limit to give the driver for at most this many rows, where 0 is none. */
    public int maxRows(int rows) {
        return rows;
    }

    /** The fetch size that has the driver hold about this many rows. */
    public int fetchSize(int rows) {
        return rows;
    }

    /** Whether the server can end a statement at a row that is too long for the driver's fetch. */
    public boolean testsRowWidths() {
        return false;
    }

    /** Whether the server sends the column's bits as digits under some plans, with nothing to tell which. */
    public boolean sendsAmbiguously(ColumnInfo column) {
        return false;
    }

    public Fault classify(SQLException failure) {
        return Fault.of(failure);
    }
}
