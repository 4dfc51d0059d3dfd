package org.nifienrich.jdbc;

import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Cancellation;

/**
 * One use of a connection, which gets its settings back afterwards. At the deadline, and when the processor stops, the
 * running statement is cancelled. A dead network carries no cancellation, so the socket has a timeout just past the
 * deadline, and a stop goes on to abort the connection.
 */
final class Session implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Connection connection;
    private final Dialect dialect;
    private final Duration timeout;
    private final Cancellation.Registration onStop;
    private final Cancellation deadline = new Cancellation();
    private final CompletableFuture<Boolean> inTime = new CompletableFuture<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable PreparedStatement statement;
    private volatile boolean stopped;
    private String preparedText = "";
    private int networkTimeout = -1;
    private boolean autoCommit = true;
    private boolean inTransaction;

    Session(Connection connection, Dialect dialect, Duration timeout, Cancellation cancellation) {
        this.connection = connection;
        this.dialect = dialect;
        this.timeout = timeout;
        onStop = cancellation.onCancel(this::stop);
    }

    @SuppressWarnings({"FutureReturnValueIgnored", "MustBeClosedChecker"
    }) // The timer and its action end with the session.
    void begin() throws SQLException {
        deadline.onCancel(this::cancelStatement);
        inTime.completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(punctual -> {
                    if (!punctual) {
                        deadline.cancel();
                    }
                });
        autoCommit = connection.getAutoCommit();
        inTransaction = !autoCommit;
        try {
            int before = connection.getNetworkTimeout();
            connection.setNetworkTimeout(
                    Runnable::run, (int) Math.min(timeout.plus(GRACE).toMillis(), Integer.MAX_VALUE));
            networkTimeout = before;
        } catch (SQLFeatureNotSupportedException e) {
            networkTimeout = -1;
        }
    }

    Connection connection() {
        return connection;
    }

    boolean isLate() {
        return deadline.isCancelled();
    }

    /** For loops over rows, which a cancelled statement does not end. */
    void checkDeadline() throws SQLException {
        if (stopped || isLate()) {
            throw new SQLTimeoutException("The lookup was cancelled");
        }
    }

    /** Runs the query so that its rows arrive a fetch at a time. The statement is the session's to close. */
    PreparedStatement execute(BoundSql sql, int maxRows, int fetchSize) throws SQLException {
        if (dialect.streamsOnlyInTransaction() && !inTransaction) {
            connection.setAutoCommit(false);
            inTransaction = true;
        }
        PreparedStatement prepared = prepare(sql, "");
        prepared.setMaxRows(maxRows);
        prepared.setFetchSize(dialect.fetchSize(maxRows == 0 ? fetchSize : Math.min(fetchSize, maxRows)));
        if (!prepared.execute()) {
            throw new SQLException("The statement gave no result set", "42000");
        }
        return prepared;
    }

    void resize(ResultSet result, int fetchSize) throws SQLException {
        if (dialect.fetchSize(fetchSize) > 0) {
            result.setFetchSize(fetchSize);
        }
    }

    /** The query's columns as they are now, without running it where the driver can tell. */
    List<ColumnInfo> describe(BoundSql sql) throws SQLException {
        ResultSetMetaData metadata;
        try {
            // Drivers remember columns by the statement's text.
            metadata = prepare(sql, " /* " + System.nanoTime() + " */").getMetaData();
        } catch (SQLFeatureNotSupportedException e) {
            metadata = null;
        }
        return ColumnInfo.listOf(
                metadata == null ? execute(sql, 1, 1).getResultSet().getMetaData() : metadata);
    }

    private PreparedStatement prepare(BoundSql sql, String suffix) throws SQLException {
        checkDeadline();
        String text = sql.text() + suffix;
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
            inTime.complete(true);
            restore();
        }
    }

    private void closeStatement() throws SQLException {
        PreparedStatement open = statement;
        if (open != null) {
            try {
                open.close();
            } finally {
                statement = null;
            }
        }
    }

    private void restore() throws SQLException {
        try {
            if (inTransaction) {
                connection.rollback();
                connection.setAutoCommit(autoCommit);
            }
            if (networkTimeout >= 0) {
                connection.setNetworkTimeout(Runnable::run, networkTimeout);
            }
        } finally {
            closed.countDown();
            onStop.close();
        }
    }

    private void stop() {
        stopped = true;
        deadline.cancel();
        if (!Uninterruptibles.awaitUninterruptibly(closed, GRACE)) {
            quietly(() -> connection.abort(Runnable::run));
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
