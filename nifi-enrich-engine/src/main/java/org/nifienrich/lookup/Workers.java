package org.nifienrich.lookup;

import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;

/** The threads that make a processor's round trips, each retried with backoff. Their number is Max Concurrent Lookups. */
final class Workers implements AutoCloseable {
    private static final Duration FIRST_WAIT = Duration.ofMillis(200);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    /** A longer Retry-After is left to NiFi's own retry, which holds no thread. */
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofMinutes(1);

    private final ThreadPoolExecutor threads;
    private final FailsafeExecutor<Object> retrying;

    interface Trip<T> {
        T make(Cancellation cancellation) throws LookupException;
    }

    /** A round trip that was submitted. */
    static final class Call<T> {
        private final Cancellation cancellation = new Cancellation();
        private final AtomicInteger attempts = new AtomicInteger();
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private final long submittedAt = System.nanoTime();
        private final AtomicLong nanosInAttempts = new AtomicLong();
        private volatile long endedAt;
        private @Nullable Future<?> task;

        long nanosInAttempts() {
            return nanosInAttempts.get();
        }

        /** Until the end of the last attempt, with the waits for a worker and between retries. */
        long nanosSinceSubmitted() {
            return endedAt - submittedAt;
        }

        private T attempt(Trip<T> trip) throws LookupException {
            if (cancellation.isCancelled()) {
                throw new CancellationException();
            }
            attempts.incrementAndGet();
            long start = System.nanoTime();
            try {
                return trip.make(cancellation);
            } finally {
                endedAt = System.nanoTime();
                nanosInAttempts.addAndGet(endedAt - start);
            }
        }

        CompletableFuture<T> result() {
            return result;
        }

        int attempts() {
            return attempts.get();
        }

        /** Only once the result is done. */
        T outcome() throws LookupException {
            if (!result.isCompletedExceptionally()) {
                return result.resultNow();
            }
            Throwable failure = result.exceptionNow();
            throw failure instanceof LookupException fault
                    ? fault
                    : new LookupException(
                            LookupException.Kind.REJECTED, "The lookup failed unexpectedly: " + failure, failure);
        }

        void cancel() {
            cancellation.cancel();
            Objects.requireNonNull(task).cancel(true);
        }
    }

    Workers(String name, int count, int maxRetries) {
        threads = threads(name + " lookup", count);
        retrying = Failsafe.with(RetryPolicy.builder()
                .handleIf(failure -> failure instanceof LookupException fault
                        && fault.mayPass()
                        && fault.kind() != LookupException.Kind.SCHEMA_CHANGED
                        && fault.isRepeatable()
                        && fault.retryAfter().compareTo(LONGEST_RETRY_AFTER) <= 0)
                .withMaxRetries(maxRetries)
                .withDelayFn(Workers::delay)
                .build());
    }

    /** Waits until the work is done, however it ends, or for so long. */
    static void await(Future<?> work, long millis) {
        try {
            work.get(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The caller reads a failure from the outcome, and decides whether to wait again.
        }
    }

    /** Up to so many threads, which end when they are idle. */
    static ThreadPoolExecutor threads(String name, int count) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().name(name + " ", 1).factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** The most batches that a trigger submits: twice the workers, so that each finds its next one ready. */
    int depth() {
        return 2 * threads.getMaximumPoolSize();
    }

    <T> Call<T> submit(Trip<T> trip) {
        Call<T> call = new Call<>();
        call.task = threads.submit(() -> {
            try {
                call.result.complete(retrying.get(() -> call.attempt(trip)));
            } catch (FailsafeException e) {
                call.result.completeExceptionally(Objects.requireNonNullElse(e.getCause(), e));
            } catch (Throwable e) {
                // Even an Error must reach the waiting trigger, or it would wait for ever.
                call.result.completeExceptionally(new IllegalStateException(e.toString(), e));
            }
        });
        return call;
    }

    private static Duration delay(ExecutionContext<Object> context) {
        long doubled = FIRST_WAIT.toMillis() << Math.min(context.getAttemptCount() - 1, 16);
        double jitter = ThreadLocalRandom.current().nextDouble(0.75, 1.25);
        Duration backoff = Duration.ofMillis((long) (Math.min(doubled, LONGEST_WAIT.toMillis()) * jitter));
        return context.getLastException() instanceof LookupException fault
                        && fault.retryAfter().compareTo(backoff) > 0
                ? fault.retryAfter()
                : backoff;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
