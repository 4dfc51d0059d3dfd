package org.nifienrich.lookup;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.RowBlock;

/** The answers of a block's tickets. */
final class TicketAnswers implements Answers {
    /** Null for a key that did not ask, and for one that has been released. */
    private final @Nullable Ticket[] tickets;

    private final Runnable onStale;
    private @Nullable Row[] rows = {};
    private @Nullable RowBlock soleRows;

    /** @param onStale is told when an answer that is taken is stale */
    TicketAnswers(@Nullable Ticket[] tickets, Runnable onStale) {
        this.tickets = tickets;
        this.onStale = onStale;
    }

    @Override
    public boolean isSettled(int index) {
        return at(index).isSettled();
    }

    @Override
    public long bytes(int index) {
        return at(index).bytes();
    }

    /** A run ends where the rows' names change. */
    @Override
    public @Nullable RowBlock soleRowsFrom(int from) {
        Row row = soleRowAt(from);
        if (row == null) {
            return null;
        }
        RowBlock block = soleRows != null && soleRows.names().equals(row.names()) ? soleRows : blockOf(row.names());
        for (int index = from; row != null && row.names().equals(block.names()); row = soleRowAt(++index)) {
            rows[index] = row;
            block.found()[index] = true;
        }
        soleRows = block;
        return block;
    }

    @Override
    public void takeSoleRows(int from, int to) {
        for (int index = from; index < to; index++) {
            noteUseOf(index);
        }
    }

    @Override
    public Answer take(int index) throws LookupException {
        noteUseOf(index);
        return at(index).answer();
    }

    /** The block may wait long for other answers, and these rows are no longer counted. */
    @Override
    public void release(int from, int to) {
        for (int index = from; index < to; index++) {
            if (tickets[index] != null) {
                at(index).release();
                tickets[index] = null;
            }
        }
        if (soleRows != null) {
            Arrays.fill(rows, from, to, null);
            Arrays.fill(soleRows.found(), from, to, false);
        }
    }

    private RowBlock blockOf(List<String> names) {
        if (soleRows == null) {
            rows = new @Nullable Row[tickets.length];
        }
        RowBlock.Column[] columns = new RowBlock.Column[names.size()];
        Arrays.setAll(
                columns, column -> index -> Objects.requireNonNull(rows[index]).value(column));
        return new RowBlock(names, columns, new boolean[tickets.length], new boolean[0], new long[0]);
    }

    private @Nullable Row soleRowAt(int index) {
        return index == tickets.length || tickets[index] == null
                ? null
                : at(index).soleRow();
    }

    private void noteUseOf(int index) {
        if (at(index).isStale()) {
            onStale.run();
        }
    }

    private Ticket at(int index) {
        return Objects.requireNonNull(tickets[index]);
    }
}
