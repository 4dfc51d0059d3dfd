package org.nifienrich.http;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.nifienrich.http.reply.ElementReader;
import org.nifienrich.http.reply.Rows;
import org.nifienrich.http.request.BatchKey;
import org.nifienrich.http.request.BatchRequests;
import org.nifienrich.http.request.Request;
import org.nifienrich.http.transport.RequestFailure;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.InvalidValueException;

/**
 * Answers the keys of one request as each would be answered alone, or has the engine split them.
 *
 * @param answers is filled by the identity of each key
 */
record BatchCall(
        Api api, BatchRequests requests, Map<BatchKey, Answer> answers, Cancellation cancellation, HeapClaim heap) {
    private static final String CUT_WITHIN_KEY =
            "The API cuts its replies at %d rows, and this key may have more. Set Next Page, or ask for larger pages";
    private static final String SET_READ_ONLY =
            ". If the call only reads, set Treat As Read-Only, so that such keys are asked for again";
    private static final String NOT_ASKED_AGAIN =
            "The reply has no row for this key, and may have been cut short" + SET_READ_ONLY;
    private static final String UNSURE = "no key that was sent, so a key without a row cannot be called a miss";

    /** Under Batch Path. */
    void answerByElements(List<BatchKey> keys, Request request) throws LookupException {
        try {
            if (keys.size() == 1) {
                Rows rows = api.readElement(request, keys.getFirst(), requests, cancellation, heap);
                answers.put(keys.getFirst(), heap.keep(api.answer(request, rows)));
                return;
            }
            List<ElementReader.Element> elements = api.readElements(request, keys, requests, cancellation, heap)
                    .orElseThrow(BatchCall::unclearMiss);
            Function<List<Object>, Answer> typing = api.answersTo(request);
            for (int index = 0; index < keys.size(); index++) {
                ElementReader.Element element = elements.get(index);
                Answer failure = element.failure();
                answers.put(keys.get(index), failure == null ? heap.keep(typing.apply(element.rows())) : failure);
            }
        } catch (RequestFailure e) {
            fail(keys, e, false);
        }
    }

    /** Gives each row to the key that it echoes, and asks again for the keys whose rows may have been cut off. */
    void answerByEchoes(List<BatchKey> keys, Request first, FieldPath field, RowLimit limit) throws LookupException {
        List<BatchKey> open = keys;
        Request request = first;
        int rowsBefore = 0;
        while (true) {
            EchoedRows echoed = new EchoedRows(open, requests, field);
            try {
                Rows rows = api.read(request, page -> echoed.note(page) && api.wantsOnlyFirstRow(), cancellation, heap);
                // When keys are asked for again, the API has already shown that it answers around an unknown one.
                if (rows.isNoMatch() && open.size() > 1 && open.size() == keys.size()) {
                    if (!api.isReadOnly() && rows.end() != Rows.End.REFUSED_AS_NO_MATCH) {
                        throw new RequestFailure(RequestFailure.Kind.UNUSABLE, Rows.UNCLEAR_MISS);
                    }
                    throw unclearMiss();
                }
                boolean saysItIsCut =
                        rows.end() == Rows.End.CUT || (rows.end() == Rows.End.FIRST_PAGE && open.size() > 1);
                if (saysItIsCut && !(api.wantsOnlyFirstRow() && echoed.answersAnyKey())) {
                    throw new RequestFailure(RequestFailure.Kind.TOO_LARGE, rows.whyIncomplete());
                }
                checkForSilentCut(echoed, rows, rowsBefore, limit);
                rowsBefore = rows.rows().size();
                open = settle(open, request, echoed, rows, saysItIsCut || limit.mayHaveCut(rowsBefore));
                if (open.isEmpty()) {
                    return;
                }
                request = requests.requestFor(open);
            } catch (RequestFailure e) {
                fail(open, e, echoed.stray().isPresent());
                return;
            } catch (InvalidValueException e) {
                throw new LookupException(LookupException.Kind.BATCH_REFUSED, String.valueOf(e.getMessage()));
            }
        }
    }

    /** Rows for keys that the reply before left out prove that it was cut, perhaps between two rows of one key. */
    private void checkForSilentCut(EchoedRows echoed, Rows rows, int rowsBefore, RowLimit limit)
            throws LookupException, RequestFailure {
        int size = rows.rows().size();
        limit.saw(size, echoed.hasSeveralForOneKey());
        if (rowsBefore > 0 && echoed.answersAnyKey()) {
            limit.wasCutAt(rowsBefore);
            if (!api.wantsOnlyFirstRow() && limit.mayHaveCutWithinKey(rowsBefore)) {
                throw new LookupException(LookupException.Kind.TOO_LARGE, CUT_WITHIN_KEY.formatted(rowsBefore));
            }
        }
        if (rows.end() != Rows.End.FIRST_PAGE && !api.wantsOnlyFirstRow() && limit.mayHaveCutWithinKey(size)) {
            throw new RequestFailure(RequestFailure.Kind.TOO_LARGE, CUT_WITHIN_KEY.formatted(size));
        }
    }

    /** Returns the keys to ask for again, which are always fewer than were asked. */
    private List<BatchKey> settle(List<BatchKey> keys, Request request, EchoedRows echoed, Rows rows, boolean mayBeCut)
            throws LookupException {
        Map<String, List<Object>> byKey = echoed.sort(rows.rows());
        Function<List<Object>, Answer> typing = api.answersTo(request);
        List<BatchKey> lacking = new ArrayList<>();
        for (BatchKey key : keys) {
            List<Object> own = byKey.get(key.echo());
            if (own == null) {
                lacking.add(key);
            } else {
                answers.put(key, heap.keep(typing.apply(own)));
            }
        }
        Answer answer;
        if (echoed.stray().isPresent()) {
            answer = new Answer.Failed(
                    "A row's Batch Key Field " + echoed.stray().get() + ", which is " + UNSURE,
                    false,
                    "A row's Batch Key Field is " + UNSURE);
        } else if (!mayBeCut) {
            answer = Answer.MISSING;
        } else if (api.isReadOnly()) {
            return lacking;
        } else {
            answer = new Answer.Failed(NOT_ASKED_AGAIN, false, NOT_ASKED_AGAIN);
        }
        lacking.forEach(key -> answers.put(key, answer));
        return List.of();
    }

    private static LookupException unclearMiss() {
        return new LookupException(LookupException.Kind.BATCH_REFUSED, Rows.UNCLEAR_MISS);
    }

    /**
     * Has the engine split the keys where sending them again is harmless, and can help.
     *
     * @param unfiltered whether the API answered with rows of other keys, of which a smaller batch would get as many
     */
    private void fail(List<BatchKey> keys, RequestFailure failure, boolean unfiltered) throws LookupException {
        boolean canHelp = !unfiltered && failure.kind() != RequestFailure.Kind.UNKNOWN_HOST;
        if (canHelp && (api.isReadOnly() || failure.kind() == RequestFailure.Kind.REFUSED)) {
            throw split(failure);
        } else if (!canHelp || keys.size() == 1) {
            keys.forEach(key -> answers.put(key, failure.answer()));
        } else {
            String summary = failure.summary() + SET_READ_ONLY;
            keys.forEach(key -> answers.put(key, new Answer.Failed(summary, false, summary)));
        }
    }

    private static LookupException split(RequestFailure failure) {
        boolean tooLarge = failure.kind() == RequestFailure.Kind.TOO_LARGE;
        return new LookupException(
                        tooLarge ? LookupException.Kind.TOO_LARGE : LookupException.Kind.BAD_KEY, failure.reason())
                .withSummary(failure.summary());
    }
}
