package org.nifienrich.http.reply;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nifienrich.http.transport.Caller;
import org.nifienrich.http.transport.Hop;
import org.nifienrich.http.transport.Outcome;
import org.nifienrich.http.transport.Reply;
import org.nifienrich.http.transport.RequestFailure;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;

/**
 * Fetches the pages of a request, and knows how one leads to the next. Several threads use it at once.
 *
 * @param noMatchStatuses tells a status that means a miss
 */
public record Pager(
        Caller caller, Caller.Terms terms, DocumentParser parser, IntPredicate noMatchStatuses, Paging paging) {
    /** Makes something of the trees of one reply. */
    interface Reading<T> {
        T read(List<Object> documents, boolean alwaysList, Outcome outcome)
                throws InvalidValueException, RequestFailure;
    }

    /** @param content null where the status is no success, or means a miss */
    record Fetched<T>(Outcome outcome, @Nullable T content) {}

    /**
     * Reads until the last page, whose computation is still under way on return, and includes all the rows.
     *
     * @param isEnough is given each page's rows, and ends the reading with true
     */
    public Rows read(
            Hop first, PageReader reader, Predicate<List<Object>> isEnough, Cancellation cancellation, HeapClaim heap)
            throws LookupException, RequestFailure {
        return walk(
                first,
                (documents, alwaysList, outcome) -> reader.read(documents, alwaysList),
                isEnough,
                cancellation,
                heap);
    }

    Rows walk(
            Hop first,
            Reading<Page> reading,
            Predicate<List<Object>> isEnough,
            Cancellation cancellation,
            HeapClaim heap)
            throws LookupException, RequestFailure {
        Reading<Page> unthrottled = (documents, alwaysList, outcome) -> {
            Page page = reading.read(documents, alwaysList, outcome);
            checkIsNotThrottled(page, outcome);
            return page;
        };
        PageWalk walk = new PageWalk(this, first, isEnough, heap.newStash());
        while (true) {
            Fetched<Page> fetched = fetch(walk.hop(), unthrottled, cancellation, heap);
            Rows all = walk.add(fetched.outcome(), fetched.content());
            if (all != null) {
                return all;
            }
        }
    }

    /** One call. The reply is read within it, since only its content can show that it is a refusal. */
    <T> Fetched<T> fetch(Hop hop, Reading<T> reading, Cancellation cancellation, HeapClaim heap)
            throws LookupException, RequestFailure {
        return caller.call(hop, terms, cancellation, heap, outcome -> {
            Reply reply = outcome.reply();
            if (!reply.isSuccess() || isNoMatch(reply)) {
                return new Fetched<T>(outcome, null);
            }
            try {
                return new Fetched<T>(outcome, reading.read(parser.parse(reply, heap), parser.isList(reply), outcome));
            } catch (InvalidValueException e) {
                throw outcome.unusable(String.valueOf(e.getMessage()));
            }
        });
    }

    /** Data beside the error shows that the call was carried out in part, so one with an effect must not be sent again. */
    static void checkIsNotThrottled(Page page, Outcome outcome) throws RequestFailure {
        ReplyErrors.Reported error = page.error();
        if (error != null
                && error.meaning() == ReplyErrors.Meaning.THROTTLING
                && (outcome.hop().isRepeatable() || !error.isBesideData())) {
            throw new RequestFailure(RequestFailure.Kind.THROTTLED, error.reason());
        }
    }

    boolean isNoMatch(Reply reply) {
        return noMatchStatuses.test(reply.status());
    }

    /** Null when Next Page leads no further. */
    @Nullable
    Hop next(PageLinks links, Hop asked, Page page) throws InvalidValueException {
        Hop next = links.next(asked, caller);
        if (page.size() > 0) {
            paging.warnOfUnfoundPointer();
        }
        return next;
    }
}
