package org.nifienrich.jdbc.session;

import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.nifi.dbcp.DBCPService;

/**
 * Asks a pool for a connection on another thread. A pool may wait for ever, by its own Max Wait Time or for a server that
 * never finishes its greeting, and no interrupt ends the latter.
 */
final class PoolCall {
    private static final ExecutorService THREADS = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            2,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().daemon().name("enrich-connect").factory());

    /** A call that is given up gets this long to end, so that what it was just lent is back before a stop is over. */
    private static final long WIND_DOWN_MILLIS = 250;

    private PoolCall() {}

    /** Throws what the pool throws. A connection that comes too late goes back to the pool. */
    static Connection connect(DBCPService pool, Map<String, String> attributes, Duration limit)
            throws TimeoutException {
        CompletableFuture<Connection> lent = new CompletableFuture<>();
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        Future<?> call = THREADS.submit(() -> {
            try {
                Connection connection = pool.getConnection(attributes);
                if (!lent.complete(connection)) {
                    connection.close();
                }
            } catch (Throwable e) {
                lent.completeExceptionally(e);
            } finally {
                ended.complete(true);
            }
        });
        try {
            return lent.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            if (!lent.cancel(false) && !lent.isCompletedExceptionally()) {
                return lent.resultNow();
            }
            call.cancel(true);
            ended.completeOnTimeout(false, WIND_DOWN_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
            throw new TimeoutException("The pool did not answer");
        }
    }
}
