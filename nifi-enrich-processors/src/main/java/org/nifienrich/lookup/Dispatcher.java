package org.nifienrich.lookup;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.nifienrich.source.LookupException;

/**
 * Hands one trigger's batches to the workers, oldest first, and their outcomes back to the channels.
 *
 * <p>All state belongs to the trigger's thread; a worker only puts its flight on a queue, when it ends or waits for heap.
 * While the answers that wait to be written are over their budget, one batch at a time is sent. That is the oldest, which the
 * writer needs next, so memory stays bounded and nothing deadlocks.
 */
final class Dispatcher {
    private static final long WAIT_MILLIS = 100;

    private final Workers workers;
    private final IntakeLimit intake;
    private final HeldAnswers held;

    private final Queue<Batch> waiting = new PriorityQueue<>(Comparator.comparingLong(Batch::position));
    private final Set<Flight> sent = new HashSet<>();
    private final BlockingQueue<Flight> news = new LinkedBlockingQueue<>();
    private long lastPosition;
    private long fastestNanos = Long.MAX_VALUE;
    private long roundTrips;
    private long roundTripNanos;
    private long retries;

    /** A batch that is with the workers. */
    private final class Flight {
        private final Batch batch;
        private final HeapAccount.Claim heap = held.newClaim(() -> news.add(this));
        private final Workers.Call<List<RoundTrip.Weighed>> call;
        private boolean overdrawn;

        Flight(Batch batch) {
            this.batch = batch;
            call = workers.submit(batch.channel().roundTripFor(batch, heap));
        }
    }

    Dispatcher(Workers workers, IntakeLimit intake, HeapAccount account) {
        this.workers = workers;
        this.intake = intake;
        held = new HeldAnswers(account);
    }

    long nextPosition() {
        return lastPosition++;
    }

    HeldAnswers held() {
        return held;
    }

    boolean isSaturated() {
        return sent.size() + waiting.size() >= workers.depth() || held.isOverBudget();
    }

    boolean wantsMore() {
        return intake.allows(sent.size() + waiting.size());
    }

    boolean isIdle() {
        return sent.isEmpty() && waiting.isEmpty();
    }

    /** It goes out with the next {@link #send}. */
    void add(Batch batch) {
        waiting.add(batch);
    }

    void send() {
        if (!held.isOverBudget()) {
            sendWaiting();
        }
    }

    void collect() {
        for (Flight flight = news.poll(); flight != null; flight = news.poll()) {
            settleIfDone(flight);
        }
        held.report();
        if (held.hasOverdraft() && sent.stream().noneMatch(flight -> flight.overdrawn)) {
            held.endOverdraftIfRepaid();
        }
        send();
    }

    /** Called when nothing more can be written. Waits briefly for a round trip to end. */
    void await() {
        held.report();
        sendWaiting();
        try {
            Flight flight =
                    sent.isEmpty() || !arrangeOverdraft() ? null : news.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
            if (flight != null) {
                settleIfDone(flight);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        collect();
    }

    /** Takes back, and cancels, all of a channel's batches. */
    List<Batch> withdraw(RemoteChannel channel) {
        List<Batch> withdrawn = new ArrayList<>();
        waiting.removeIf(batch -> batch.channel().equals(channel) && withdrawn.add(batch));
        for (Flight flight : List.copyOf(sent)) {
            if (flight.batch.channel().equals(channel)) {
                cancel(flight);
                withdrawn.add(flight.batch);
            }
        }
        return withdrawn;
    }

    void close() {
        List.copyOf(sent).forEach(this::cancel);
        held.close();
    }

    Map<String, Long> counters() {
        return Map.of(
                "Round Trips", roundTrips,
                "Round Trip Milliseconds", Math.round(roundTripNanos / 1e6),
                "Retries", retries);
    }

    /** Lets the oldest running round trip overdraw, if it waits for heap. False after a wait for another trigger's overdraft. */
    private boolean arrangeOverdraft() throws InterruptedException {
        Flight oldest = null;
        for (Flight flight : sent) {
            if (flight.overdrawn) {
                return true;
            }
            if (flight.call.attempts() > 0 && (oldest == null || flight.batch.position() < oldest.batch.position())) {
                oldest = flight;
            }
        }
        held.endOverdraftIfRepaid();
        if (oldest == null || !oldest.heap.isWaiting()) {
            return true;
        }
        oldest.overdrawn = held.overdraw(oldest.heap, WAIT_MILLIS);
        return oldest.overdrawn;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is read from the call once the flight is off the queue.
    private void sendWaiting() {
        while (!waiting.isEmpty() && sent.size() < (held.isOverBudget() ? 1 : workers.depth())) {
            Batch oldest = waiting.remove();
            Batch batch = oldest.channel().readyToSend(oldest);
            if (batch != null) {
                Flight flight = new Flight(batch);
                sent.add(flight);
                flight.call.result().whenComplete((answers, failure) -> news.add(flight));
            }
        }
    }

    private void settleIfDone(Flight flight) {
        if (!flight.call.result().isDone() || !sent.remove(flight)) {
            return;
        }
        fastestNanos = Math.min(fastestNanos, flight.call.nanosSinceSubmitted());
        intake.finished(flight.call.nanosSinceSubmitted(), fastestNanos);
        try {
            flight.batch.channel().answered(flight.batch, flight.call.outcome(), flight.overdrawn);
            held.report();
        } catch (LookupException e) {
            flight.batch.channel().failed(flight.batch, e, flight.call.attempts());
        } finally {
            end(flight);
        }
    }

    private void cancel(Flight flight) {
        sent.remove(flight);
        flight.call.cancel();
        end(flight);
    }

    private void end(Flight flight) {
        flight.heap.close();
        roundTrips += flight.call.attempts();
        roundTripNanos += flight.call.nanosInAttempts();
        retries += Math.max(0, flight.call.attempts() - 1);
    }
}
