package org.nifienrich.lookup;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.nifienrich.lookup.RemoteChannel.Batch;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LookupException;

/**
 * Hands one trigger's batches to the workers, oldest first, and their outcomes back to the channels.
 *
 * <p>All state belongs to the trigger's thread; workers only put a finished batch on a queue. While the answers that
 * wait to be written are over their budget, one batch at a time is sent. That is the oldest, which the writer needs next,
 * so memory stays bounded and nothing deadlocks.
 */
final class Dispatcher {
    private static final long WAIT_MILLIS = 100;
    private static final long ANSWER_BUDGET =
            Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 32);

    private final Workers workers;
    /** Twice the workers, so that each finds its next batch ready while this thread reads or writes. */
    private final int depth;

    private final Queue<Batch> waiting = new PriorityQueue<>(Comparator.comparingLong(Batch::position));
    private final IdentityHashMap<Batch, Workers.Call<List<Answer>>> sent = new IdentityHashMap<>();
    private final BlockingQueue<Batch> finished = new LinkedBlockingQueue<>();
    private long heldBytes;
    private long lastPosition;
    private long roundTrips;
    private long retries;

    Dispatcher(Workers workers, int concurrency) {
        this.workers = workers;
        depth = 2 * concurrency;
    }

    long nextPosition() {
        return lastPosition++;
    }

    void hold(long bytes) {
        heldBytes += bytes;
    }

    boolean isSaturated() {
        return sent.size() + waiting.size() >= depth || heldBytes > ANSWER_BUDGET;
    }

    boolean isIdle() {
        return sent.isEmpty() && waiting.isEmpty();
    }

    void add(Batch batch) {
        waiting.add(batch);
        if (heldBytes <= ANSWER_BUDGET) {
            sendWaiting();
        }
    }

    void collect() {
        for (Batch batch = finished.poll(); batch != null; batch = finished.poll()) {
            settle(batch);
        }
        if (heldBytes <= ANSWER_BUDGET) {
            sendWaiting();
        }
    }

    /** Called when nothing more can be written. */
    void await() {
        sendWaiting();
        try {
            Batch batch = sent.isEmpty() ? null : finished.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
            if (batch != null) {
                settle(batch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        collect();
    }

    /** Waits briefly, and says whether the call has ended. */
    boolean awaitDone(Workers.Call<?> call) {
        try {
            call.result().get(WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The caller reads a failure from the call, and waits again after a timeout.
        }
        return call.result().isDone();
    }

    /** Takes back, and cancels, all of a channel's batches. */
    List<Batch> withdraw(RemoteChannel channel) {
        Predicate<Batch> own = batch -> batch.channel().equals(channel);
        List<Batch> withdrawn = Stream.concat(waiting.stream(), sent.keySet().stream())
                .filter(own)
                .toList();
        waiting.removeIf(own);
        withdrawn.stream().map(sent::remove).filter(Objects::nonNull).forEach(this::cancel);
        return withdrawn;
    }

    void cancelAll() {
        sent.values().forEach(this::cancel);
        sent.clear();
    }

    long roundTrips() {
        return roundTrips;
    }

    long retries() {
        return retries;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is read from the call once the batch is off the queue.
    private void sendWaiting() {
        while (!waiting.isEmpty() && sent.size() < (heldBytes > ANSWER_BUDGET ? 1 : depth)) {
            Batch batch = waiting.remove();
            Workers.Trip<List<Answer>> trip = batch.channel().tripFor(batch);
            if (trip != null) {
                Workers.Call<List<Answer>> call = workers.submit(trip);
                sent.put(batch, call);
                call.result().whenComplete((answers, failure) -> finished.add(batch));
            }
        }
    }

    private void settle(Batch batch) {
        Workers.Call<List<Answer>> call = sent.remove(batch);
        if (call == null) {
            return;
        }
        count(call);
        try {
            batch.channel().answered(batch.tickets(), call.outcome());
        } catch (LookupException e) {
            batch.channel().failed(batch.tickets(), e);
        }
    }

    private void cancel(Workers.Call<?> call) {
        call.cancel();
        count(call);
    }

    private void count(Workers.Call<?> call) {
        roundTrips += call.attempts();
        retries += Math.max(0, call.attempts() - 1);
    }
}
