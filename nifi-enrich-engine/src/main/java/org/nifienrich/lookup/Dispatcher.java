package org.nifienrich.lookup;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.source.LookupException;

/**
 * Hands one trigger's batches to the workers, oldest first, and their outcomes back to the channels.
 *
 * <p>All state belongs to the trigger's thread; a worker only puts its flight on a queue when it ends. A batch goes out when
 * there is room for as much as earlier ones needed. The oldest, which the writer needs next, goes out regardless.
 */
final class Dispatcher {
    /** A wait looks this often whether the processor is stopping. */
    static final long WAIT_MILLIS = 100;

    /** A trigger waits this long for the calls that it cancelled to give their connections back. */
    private static final long WIND_DOWN_MILLIS = 500;

    private final Workers workers;
    private final IntakeLimit intake;
    private final HeapBudget.Share heap;
    private final Queue<Batch> waiting = new PriorityQueue<>(Comparator.comparingLong(Batch::position));
    private final NavigableMap<Long, Flight> sent = new TreeMap<>();
    private final BlockingQueue<Flight> ended = new LinkedBlockingQueue<>();

    /** The answers that wait to be written, in the heap or on disk. */
    private long answerBytes;

    /** The room that those answers have in the share. What they free is given back a little later. */
    private long roomTaken;

    private CompletableFuture<?> windingDown = CompletableFuture.allOf();
    private long roomFreed;
    private long lastPosition;
    private long roundTrips;
    private long roundTripNanos;
    private long retries;

    /** A batch that is with the workers. */
    private record Flight(Batch batch, boolean sentUnderLeastLoad, Workers.Call<List<KeptAnswer>> call) {}

    Dispatcher(Workers workers, IntakeLimit intake, HeapBudget.Share heap) {
        this.workers = workers;
        this.intake = intake;
        this.heap = heap;
        intake.countTriggers(1);
    }

    long nextPosition() {
        return lastPosition++;
    }

    /** Called once for each answer that a channel was given, when no record needs it any more. */
    void release(KeptAnswer kept) {
        answerBytes -= kept.bytes();
        roomFreed += kept.discard();
        if (roomFreed > heap.budget().trifle()) {
            giveBackRoom();
        }
    }

    boolean isSaturated() {
        return sent.size() + waiting.size() >= workers.depth() || isFarAhead();
    }

    /** Adding keys to a batch that is still being gathered costs no round trip, so other triggers' load does not stop that. */
    boolean wantsMore(boolean gathering) {
        return gathering ? intake.allows(sent.size() + waiting.size()) : intake.allowsBesideAllSent(waiting.size());
    }

    boolean isIdle() {
        return sent.isEmpty() && waiting.isEmpty();
    }

    /** It goes out with the next {@link #send}. */
    void add(Batch batch) {
        waiting.add(batch);
    }

    void send() {
        if (!isFarAhead()) {
            sendWaiting();
        }
    }

    void collect() {
        for (Flight flight = ended.poll(); flight != null; flight = ended.poll()) {
            settle(flight);
        }
        giveBackRoom();
        send();
    }

    /** Called when nothing more can be written. Waits briefly for a round trip to end. */
    void await() {
        giveBackRoom();
        sendWaiting();
        try {
            Flight flight = sent.isEmpty() ? null : ended.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
            if (flight != null) {
                settle(flight);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        collect();
    }

    /** Takes back, and cancels, all of a channel's batches for the source. */
    List<Batch> withdraw(RemoteChannel channel) {
        List<Batch> withdrawn = new ArrayList<>();
        waiting.removeIf(batch -> batch.isFor(channel) && withdrawn.add(batch));
        for (Flight flight : List.copyOf(sent.values())) {
            if (flight.batch.isFor(channel)) {
                cancel(flight);
                withdrawn.add(flight.batch);
            }
        }
        return withdrawn;
    }

    void close() {
        List.copyOf(sent.values()).forEach(this::cancel);
        heap.add(-roomTaken);
        intake.countTriggers(-1);
        Workers.await(windingDown, WIND_DOWN_MILLIS);
    }

    Map<String, Long> counters() {
        return Map.of(
                "Round Trips", roundTrips,
                "Round Trip Milliseconds", Math.round(roundTripNanos / 1e6),
                "Retries", retries);
    }

    private boolean isFarAhead() {
        return answerBytes > heap.budget().answersOfTask();
    }

    private void giveBackRoom() {
        heap.add(-roomFreed);
        roomTaken -= roomFreed;
        roomFreed = 0;
    }

    /** The parts of a split batch are older than what was sent after it, and must not wait for that. */
    private boolean maySend(Batch batch) {
        return sent.isEmpty()
                || batch.position() < sent.firstKey()
                || (sent.size() < workers.depth()
                        && !isFarAhead()
                        && heap.hasRoomFor((sent.size() + 1L) * batch.channel().likelyBytesOf(batch)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is read from the call once the flight is off the queue.
    private void sendWaiting() {
        while (!waiting.isEmpty() && maySend(waiting.element())) {
            Batch oldest = waiting.remove();
            Batch batch = oldest.channel().readyToSend(oldest);
            if (batch != null) {
                Flight flight = new Flight(
                        batch,
                        intake.isLoadLeast(),
                        workers.submit(batch.channel().roundTripFor(batch)));
                sent.put(batch.position(), flight);
                intake.countSent(1);
                flight.call.result().whenComplete((answers, failure) -> ended.add(flight));
            }
        }
    }

    private void settle(Flight flight) {
        if (!sent.remove(flight.batch.position(), flight)) {
            // It was cancelled.
            return;
        }
        count(flight);
        intake.finished(flight.call.nanosSinceSubmitted(), flight.sentUnderLeastLoad && flight.call.attempts() == 1);
        try {
            List<KeptAnswer> answers = flight.call.outcome();
            for (KeptAnswer kept : answers) {
                answerBytes += kept.bytes();
                roomTaken += kept.bytesInHeap();
            }
            flight.batch.channel().answered(flight.batch, answers);
        } catch (LookupException e) {
            flight.batch.channel().failed(flight.batch, e, flight.call.attempts());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nobody reads what a cancelled call gives.
    private void cancel(Flight flight) {
        sent.remove(flight.batch.position());
        count(flight);
        flight.call.cancel();
        if (flight.call.attempts() > 0) {
            windingDown = CompletableFuture.allOf(windingDown, flight.call.result());
        }
        // Its worker may yet deliver answers.
        flight.call.result().thenAccept(answers -> answers.forEach(kept -> heap.add(-kept.discard())));
    }

    private void count(Flight flight) {
        intake.countSent(-1);
        if (flight.batch.stage() == Batch.Stage.SHARED_CACHE) {
            return;
        }
        roundTrips += flight.call.attempts();
        roundTripNanos += flight.call.nanosInAttempts();
        retries += Math.max(0, flight.call.attempts() - 1);
    }
}
