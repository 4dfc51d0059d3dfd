package org.nifienrich.lookup;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Lookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** One trigger's lookups in one scope: merges equal keys, gathers them into batches, and settles their tickets. */
final class RemoteChannel implements Channel {
    private final Scope scope;
    private final RemoteLookup<Object> lookup;
    private final boolean readOnly;
    private final AnswerCache cache;
    private final Dispatcher dispatcher;
    private final Redactor redactor;
    private final Map<Object, KeyTicket> held = new HashMap<>();
    private List<KeyTicket> gathering = new ArrayList<>();
    /** Once the source has failed, it is not asked again in this trigger. */
    private @Nullable LookupException sourceFault;

    private long asked;
    private long cacheHits;

    /** The keys of one round trip. An older batch has a lower position. */
    record Batch(RemoteChannel channel, List<KeyTicket> tickets, long position) {}

    final class KeyTicket extends Ticket {
        private final Object key;
        private final List<@Nullable Object> values;
        private final long position = dispatcher.nextPosition();
        private int holders = 1;
        private long weight;

        private KeyTicket(Object key, List<@Nullable Object> values) {
            this.key = key;
            this.values = values;
        }

        @Override
        public void release() {
            if (--holders == 0) {
                held.remove(key, this);
                dispatcher.hold(-weight);
            }
        }
    }

    RemoteChannel(
            Scope scope,
            AnswerCache cache,
            Dispatcher dispatcher,
            Redactor redactor,
            @Nullable LookupException sourceFault) {
        this.scope = scope;
        this.lookup = scope.lookup();
        this.readOnly = lookup.isReadOnly();
        this.cache = cache;
        this.dispatcher = dispatcher;
        this.redactor = redactor;
        this.sourceFault = sourceFault;
    }

    @Override
    public Lookup lookup() {
        return lookup;
    }

    @Override
    public Ticket ask(List<@Nullable Object> values) {
        asked++;
        Object key;
        try {
            key = lookup.keyOf(values).orElse(null);
        } catch (InvalidValueException e) {
            return Ticket.failed(e);
        }
        if (key == null) {
            return Ticket.of(Answer.MISSING);
        }
        Answer cached = readOnly ? cache.fresh(scope, key) : null;
        if (cached != null) {
            cacheHits++;
            return Ticket.of(cached);
        }
        KeyTicket ticket = new KeyTicket(key, values);
        KeyTicket earlier = readOnly ? held.putIfAbsent(key, ticket) : null;
        if (earlier != null) {
            earlier.holders++;
            return earlier;
        }
        gathering.add(ticket);
        if (gathering.size() >= lookup.batchSize() || sourceFault != null) {
            flush();
        }
        return ticket;
    }

    void flush() {
        if (!gathering.isEmpty()) {
            List<KeyTicket> tickets = gathering;
            gathering = new ArrayList<>(tickets.size());
            send(tickets);
        }
    }

    /** The round trip for a batch whose turn has come, or null when it no longer needs one. */
    Workers.@Nullable Trip<List<Answer>> tripFor(Batch batch) {
        // A FlowFile that has failed no longer waits for its keys.
        batch.tickets().removeIf(ticket -> ticket.holders == 0);
        if (sourceFault != null) {
            failSource(batch.tickets(), sourceFault);
        }
        if (sourceFault != null || batch.tickets().isEmpty()) {
            return null;
        }
        List<Object> keys = batch.tickets().stream().map(ticket -> ticket.key).toList();
        return cancellation -> {
            try {
                List<Answer> answers = lookup.fetch(keys, cancellation, new org.nifienrich.source.HeapClaim() {
                    @Override
                    public void take(long bytes) {}

                    @Override
                    public void giveBack(long bytes) {}
                });
                if (answers.size() != keys.size()) {
                    throw new IllegalStateException(answers.size() + " answers for " + keys.size() + " keys");
                }
                return answers;
            } catch (RuntimeException | StackOverflowError e) {
                return Collections.nCopies(
                        keys.size(), Answer.Failed.permanently("The lookup failed unexpectedly: " + e));
            }
        };
    }

    void answered(List<KeyTicket> tickets, List<Answer> answers) {
        scope.succeeded();
        Map<String, String> hidden = new HashMap<>();
        for (int index = 0; index < tickets.size(); index++) {
            KeyTicket ticket = tickets.get(index);
            Answer answer = answers.get(index);
            if (answer instanceof Answer.Failed failed) {
                answer = new Answer.Failed(
                        hidden.computeIfAbsent(failed.reason(), reason -> hide(reason, tickets)), failed.retryable());
            } else if (readOnly) {
                cache.put(scope, ticket.key, answer);
            }
            if (answer instanceof Answer.Found found && ticket.holders > 0) {
                ticket.weight = Values.weight(found.rows());
                dispatcher.hold(ticket.weight);
            }
            ticket.settle(answer, false);
        }
    }

    void failed(List<KeyTicket> tickets, LookupException fault) {
        if (java.util.Set.of(
                                LookupException.Kind.BAD_KEY,
                                LookupException.Kind.TOO_LARGE,
                                LookupException.Kind.BATCH_REFUSED)
                        .contains(fault.kind())
                && tickets.size() > 1) {
            int half = tickets.size() / 2;
            send(new ArrayList<>(tickets.subList(0, half)));
            send(new ArrayList<>(tickets.subList(half, tickets.size())));
            return;
        }
        String reason = hide(fault.reason(), tickets);
        boolean ofRoundTrip =
                fault.kind() == LookupException.Kind.TRANSIENT || fault.kind() == LookupException.Kind.FORBIDDEN;
        if (fault.kind() == LookupException.Kind.BAD_KEY
                || fault.kind() == LookupException.Kind.OTHER_HOST
                || (ofRoundTrip && !scope.failedTooOften())) {
            Answer failure = new Answer.Failed(reason, fault.mayPass());
            tickets.stream()
                    .filter(ticket -> !settleStale(ticket, fault))
                    .forEach(ticket -> ticket.settle(failure, false));
            return;
        }
        LookupException ofSource = new LookupException(
                fault.kind(),
                ofRoundTrip ? Scope.MAX_FAULTS_IN_A_ROW + " round trips in a row failed. The last: " + reason : reason);
        sourceFault = ofSource;
        scope.doubt();
        failSource(tickets, ofSource);
        dispatcher.withdraw(this).forEach(batch -> failSource(batch.tickets(), ofSource));
        flush();
    }

    long asked() {
        return asked;
    }

    long cacheHits() {
        return cacheHits;
    }

    private void send(List<KeyTicket> tickets) {
        if (sourceFault == null) {
            dispatcher.add(new Batch(this, tickets, tickets.getFirst().position));
        } else {
            failSource(tickets, sourceFault);
        }
    }

    private void failSource(List<KeyTicket> tickets, LookupException fault) {
        tickets.stream().filter(ticket -> !settleStale(ticket, fault)).forEach(ticket -> ticket.settle(fault));
    }

    private boolean settleStale(KeyTicket ticket, LookupException fault) {
        Answer stale = fault.mayPass() ? cache.stale(scope, ticket.key) : null;
        if (stale != null) {
            ticket.settle(stale, true);
        }
        return stale != null;
    }

    private String hide(String reason, List<KeyTicket> tickets) {
        return redactor.hide(
                reason, tickets.stream().map(ticket -> ticket.values).toList());
    }
}
