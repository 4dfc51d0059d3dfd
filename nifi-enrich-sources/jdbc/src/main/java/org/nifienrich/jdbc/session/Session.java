package org.nifienrich.jdbc.session;

import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.dialect.Trait;
import org.nifienrich.source.Cancellation;

/**
 * One use of a connection, which gets its settings back afterwards. At the deadline, and when the processor stops, the
 * running statement is cancelled. A dead network carries no cancellation, so the connection is aborted soon after,
 * and its socket has a timeout for drivers whose abort needs the network too.
 */
public final class Session implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Connection connection;
    private final Dialect dialect;
    private final Duration timeout;
    private final Cancellation.Registration limit;
    private final Cancellation deadline = new Cancellation();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable PreparedStatement statement;

    private String preparedText = "";
    private int networkTimeout = -1;
    private Dialect.@Nullable Ending transaction;
    private @Nullable ResultSet result;

    public Session(Connection connection, Dialect dialect, Duration timeout, Cancellation cancellation) {
        this.connection = connection;
        this.dialect = dialect;
        this.timeout = timeout;
        limit = deadline.follow(cancellation, timeout);
    }

    public void begin() throws SQLException {
        deadline.onCancel(this::cancelStatement);
        deadline.onCancel(this::abortConnection);

        if (dialect.has(Trait.NETWORK_TIMEOUT)) {
            int before = connection.getNetworkTimeout();
            connection.setNetworkTimeout(
                    Runnable::run, (int) Math.min(timeout.plus(GRACE).toMillis(), Integer.MAX_VALUE));
            networkTimeout = before;
        }
    }

    public Connection connection() {
        return connection;
    }

    public String identifierQuote() throws SQLException {
        return connection.getMetaData().getIdentifierQuoteString().strip();
    }

    boolean isLate() {
        return deadline.isCancelled();
    }

    /** Cancelling a statement ends no loop over its rows, and does not always raise an error. */
    public void checkDeadline() throws SQLException {
        if (isLate()) {
            throw new SQLTimeoutException("The lookup was cancelled");
        }
    }

    public ResultSet execute(BoundSql sql, int maxRows, int fetchSize) throws SQLException {
        return execute(sql, BoundSql.Frame.NONE, maxRows, fetchSize);
    }

    /** Runs the query so that its rows arrive a fetch at a time. The result is the session's to close. */
    public ResultSet execute(BoundSql sql, BoundSql.Frame frame, int maxRows, int fetchSize) throws SQLException {
        beginReadOnly(false);
        return run(prepare(sql, dialect.readOnlyPrefix(maxRows) + sql.text(frame)), maxRows, fetchSize)
                .orElseThrow(() -> new SQLException("The query gave no result", "42000"));
    }

    /** Prepares the call of a stored procedure, for {@link #run}. */
    public CallableStatement prepareCall(BoundSql sql) throws SQLException {
        beginReadOnly(true);
        CallableStatement call = connection.prepareCall(sql.text());
        statement = call;
        sql.bindTo(call, dialect);
        return call;
    }

    /** Runs the call of a stored procedure, or a step around it, as a plain statement that is not streamed. */
    public Optional<ResultSet> runForCall(BoundSql sql, int maxRows) throws SQLException {
        beginReadOnly(true);
        return run(prepare(sql, sql.text()), maxRows, 0);
    }

    /** The statement's first result, after any counts of rows that come before it. A fetch size of 0 is the driver's own. */
    public Optional<ResultSet> run(PreparedStatement prepared, int maxRows, int fetchSize) throws SQLException {
        prepared.setMaxRows(dialect.maxRows(maxRows));
        if (fetchSize > 0) {
            prepared.setFetchSize(dialect.fetchSize(maxRows == 0 ? fetchSize : Math.min(fetchSize, maxRows)));
        }
        return resultOf(prepared, prepared.execute());
    }

    /** The running statement's next result, if it has one. */
    public Optional<ResultSet> moreResults() throws SQLException {
        PreparedStatement prepared = Objects.requireNonNull(statement);
        return resultOf(prepared, prepared.getMoreResults());
    }

    /** The next statement's result, where several were sent. */
    public ResultSet nextResult() throws SQLException {
        return moreResults()
                .orElseThrow(() -> new SQLException("The driver gave fewer results than statements", "42000"));
    }

    void resize(ResultSet open, int rows) throws SQLException {
        int fetchSize = dialect.fetchSize(rows);
        if (fetchSize > 0 && fetchSize != open.getFetchSize()) {
            open.setFetchSize(fetchSize);
        }
    }

    /** The query's columns as they are now, without running it where the driver can tell. */
    public List<ColumnInfo> describe(BoundSql sql) throws SQLException {
        ResultSetMetaData metadata;
        try {
            metadata = dialect.has(Trait.RUNS_TO_DESCRIBE)
                    ? null
                    : prepare(sql, dialect.forDescribing(sql.text())).getMetaData();
        } catch (SQLFeatureNotSupportedException e) {
            metadata = null;
        }
        // ClickHouse's driver describes a query that it cannot run as having no columns.
        List<ColumnInfo> columns = ColumnInfo.listOf(
                metadata == null || metadata.getColumnCount() == 0
                        ? execute(sql, 1, 1).getMetaData()
                        : metadata);
        if (columns.isEmpty()) {
            throw new SQLException("The query gives no columns", "42000");
        }
        return columns;
    }

    /** The type that the server gives the statement's first mark. */
    public ColumnInfo describeMark(BoundSql sql) throws SQLException {
        ParameterMetaData marks =
                prepare(sql, dialect.forDescribing(sql.text())).getParameterMetaData();
        return new ColumnInfo("", marks.getParameterType(1), marks.getParameterTypeName(1), 0, 0);
    }

    private void beginReadOnly(boolean procedure) throws SQLException {
        if (transaction == null) {
            transaction = dialect.beginReadOnly(connection, procedure);
        }
    }

    private Optional<ResultSet> resultOf(PreparedStatement prepared, boolean atResult) throws SQLException {
        boolean found = atResult;
        while (!found && prepared.getUpdateCount() >= 0) {
            checkDeadline();
            found = prepared.getMoreResults();
        }
        result = found ? prepared.getResultSet() : null;
        return Optional.ofNullable(result);
    }

    private PreparedStatement prepare(BoundSql sql, String text) throws SQLException {
        checkDeadline();
        PreparedStatement prepared = statement;
        if (prepared == null || !text.equals(preparedText)) {
            closeStatement();
            prepared = connection.prepareStatement(text);
            statement = prepared;
            preparedText = text;
        }
        sql.bindTo(prepared, dialect);
        return prepared;
    }

    @Override
    public void close() throws SQLException {
        try {
            closeStatement();
        } finally {
            restore();
        }
    }

    private void closeStatement() throws SQLException {
        PreparedStatement open = statement;
        if (open != null) {
            // MariaDB's driver skips unread rows when the result is closed, but loads them when the statement is.
            try (open) {
                if (result != null) {
                    result.close();
                }
            } finally {
                result = null;
                statement = null;
            }
        }
    }

    private void restore() throws SQLException {
        try {
            if (transaction != null) {
                transaction.end();
            } else if (!connection.getAutoCommit()) {
                connection.rollback();
            }
            if (networkTimeout >= 0) {
                connection.setNetworkTimeout(Runnable::run, networkTimeout);
            }
        } catch (SQLException e) {
            // The pool must not lend a connection that is still in our transaction.
            abort();
            throw e;
        } finally {
            closed.countDown();
            limit.close();
        }
    }

    /** Repeated, because a statement that has not yet reached the server ignores it. */
    private void cancelStatement() {
        do {
            PreparedStatement running = statement;
            if (running != null) {
                quietly(running::cancel);
            }
        } while (!Uninterruptibles.awaitUninterruptibly(closed, GRACE.dividedBy(4)));
    }

    private void abortConnection() {
        if (!Uninterruptibles.awaitUninterruptibly(closed, GRACE)) {
            abort();
        }
    }

    /** Ends the connection, so that the pool replaces it. */
    public void abort() {
        quietly(() -> connection.abort(Runnable::run));
    }

    private interface Step {
        void run() throws SQLException;
    }

    private static void quietly(Step step) {
        try {
            step.run();
        } catch (SQLException | RuntimeException e) {
            // The worker that is blocked reports whatever has become of the connection.
        }
    }
}
