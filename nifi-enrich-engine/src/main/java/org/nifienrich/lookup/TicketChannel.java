package org.nifienrich.lookup;

import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.source.Lookup;

/** One FlowFile's way to a remote source, where each key gets a ticket. */
final class TicketChannel implements Channel {
    private final Lookup lookup;
    private final BiFunction<List<@Nullable Object>, Object, Ticket> issuer;
    private boolean stale;

    /** The issuer is given a key's values, and who asks. */
    TicketChannel(Lookup lookup, BiFunction<List<@Nullable Object>, Object, Ticket> issuer) {
        this.lookup = lookup;
        this.issuer = issuer;
    }

    @Override
    public Lookup lookup() {
        return lookup;
    }

    @Override
    public boolean gaveStaleAnswer() {
        return stale;
    }

    @Override
    public Answers ask(KeyBlock keys) {
        @Nullable Ticket[] tickets = new @Nullable Ticket[keys.size()];
        for (int index = 0; index < tickets.length; index++) {
            tickets[index] = keys.asks(index) ? issuer.apply(keys.copyOf(index), this) : null;
        }
        return new TicketAnswers(tickets, () -> stale = true);
    }
}
