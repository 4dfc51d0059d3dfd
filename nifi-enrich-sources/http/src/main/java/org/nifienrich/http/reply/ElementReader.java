package org.nifienrich.http.reply;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.http.request.BatchKey;
import org.nifienrich.http.request.BatchRequests;
import org.nifienrich.http.transport.Hop;
import org.nifienrich.http.transport.Outcome;
import org.nifienrich.http.transport.RequestFailure;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;

/**
 * Reads each element at Batch Path as a reply of its own. Only a key that is alone has its pages followed, so a batch in which
 * anything may be cut short must be split. Several threads use it at once.
 */
public record ElementReader(Pager pager, PageReader reader, ReplyErrors errors, BatchPath path, boolean onlyFirstRow) {
    /** One key's rows, not yet typed, or why it has none. */
    public record Element(List<Object> rows, @Nullable Answer failure) {
        private static Element failed(Answer failure) {
            return new Element(List.of(), failure);
        }
    }

    /** @param elements one for each key; empty where the reply as a whole reports an error */
    private record Pages(Page whole, List<Page> elements) {}

    public Rows readAlone(Hop hop, BatchKey key, BatchRequests requests, Cancellation cancellation, HeapClaim heap)
            throws LookupException, RequestFailure {
        Pager.Reading<Page> reading = (documents, alwaysList, outcome) -> {
            Pages pages = pagesOf(documents, alwaysList, outcome, List.of(key), requests);
            return pages.elements().isEmpty()
                    ? pages.whole()
                    : pages.elements().getFirst().within(pages.whole().batch());
        };
        return pager.walk(hop, reading, rows -> onlyFirstRow && !rows.isEmpty(), cancellation, heap);
    }

    /** Empty where the reply as a whole says that nothing matches, which may be about only one of the keys. */
    public Optional<List<Element>> readTogether(
            Hop hop, List<BatchKey> keys, BatchRequests requests, Cancellation cancellation, HeapClaim heap)
            throws LookupException, RequestFailure {
        Pager.Reading<Pages> reading = (documents, alwaysList, outcome) -> {
            Pages pages = pagesOf(documents, alwaysList, outcome, keys, requests);
            Pager.checkIsNotThrottled(pages.whole(), outcome);
            if (!pages.elements().isEmpty()
                    && pages.elements().stream().allMatch(page -> page.reports(ReplyErrors.Meaning.THROTTLING))) {
                Pager.checkIsNotThrottled(pages.elements().getFirst(), outcome);
            }
            return pages;
        };
        Pager.Fetched<Pages> fetched = pager.fetch(hop, reading, cancellation, heap);
        Outcome outcome = fetched.outcome();
        Pages pages = fetched.content();
        if (pages == null && !pager.isNoMatch(outcome.reply())) {
            throw outcome.fault();
        }
        if (pages == null || pages.whole().reports(ReplyErrors.Meaning.MISS)) {
            if (!hop.isRepeatable() && !outcome.wasRefused()) {
                throw outcome.unusable(Rows.UNCLEAR_MISS);
            }
            return Optional.empty();
        }
        try {
            checkIsWhole(pages.whole(), outcome, hop);
            List<Element> elements = new ArrayList<>(keys.size());
            for (Page page : pages.elements()) {
                elements.add(elementOf(page, outcome, hop));
            }
            return Optional.of(elements);
        } catch (InvalidValueException e) {
            throw outcome.unusable(String.valueOf(e.getMessage()));
        }
    }

    private Pages pagesOf(
            List<Object> documents, boolean alwaysList, Outcome outcome, List<BatchKey> keys, BatchRequests requests)
            throws InvalidValueException {
        BatchPath.Selection selection = path.in(documents, alwaysList);
        List<Object> present = selection.elements();
        Object document = documents.isEmpty() || selection.areDocuments() ? Map.of() : documents.getLast();
        ReplyErrors.Reported error = selection.areDocuments() ? null : errors.in(documents, present);
        Page whole = new Page(present, List.of(document), selection.found(), null, selection.listing(), error);
        List<Page> elements = new ArrayList<>(keys.size());
        try {
            for (Object element : error == null ? path.elementsOf(selection, keys, requests) : List.of()) {
                elements.add(reader.readElement(element, document));
            }
        } catch (InvalidValueException e) {
            throw new InvalidValueException(
                    e.getMessage() + ": " + outcome.reply().excerpt());
        }
        return new Pages(whole, elements);
    }

    private void checkIsWhole(Page whole, Outcome outcome, Hop hop) throws InvalidValueException, RequestFailure {
        ReplyErrors.Reported error = whole.error();
        if (error != null) {
            throw new InvalidValueException(error.reason());
        }
        Optional<String> cut = whyCut(whole, outcome, hop);
        if (cut.isPresent()) {
            throw new RequestFailure(RequestFailure.Kind.TOO_LARGE, cut.get());
        }
    }

    private Element elementOf(Page page, Outcome outcome, Hop hop) throws InvalidValueException {
        ReplyErrors.Reported error = page.error();
        if (error != null && error.meaning() == ReplyErrors.Meaning.MISS) {
            return new Element(new ArrayList<>(), null);
        }
        if (error != null) {
            RequestFailure failure = outcome.unusable(error.reason());
            return Element.failed(new Answer.Failed(
                    failure.reason(), page.reports(ReplyErrors.Meaning.THROTTLING), failure.summary()));
        }
        if (pager.paging().takesFirstPage() || (onlyFirstRow && !page.rows().isEmpty())) {
            return new Element(page.rows(), null);
        }
        Optional<String> unfinished = pager.paging().unfinishedSearch(page, outcome);
        if (unfinished.isPresent()) {
            return Element.failed(new Answer.Failed(unfinished.get(), true, unfinished.get()));
        }
        Optional<String> cut = whyCut(page, outcome, hop);
        if (cut.isEmpty()) {
            return new Element(page.rows(), null);
        }
        if (hop.isRepeatable()) {
            // Alone, the key may get all its rows.
            throw new InvalidValueException(cut.get());
        }
        return Element.failed(new Answer.Failed(cut.get(), false, cut.get()));
    }

    private Optional<String> whyCut(Page page, Outcome outcome, Hop hop) throws InvalidValueException {
        Paging paging = pager.paging();
        if (!page.canContinue() || !paging.hasPages()) {
            return Optional.empty();
        }
        PageLinks links = new PageLinks(paging.nextPage(), outcome, page, page.size(), 1);
        return pager.next(links, hop, page) == null
                ? page.signInside()
                        .map(Paging::cutInside)
                        .or(() -> links.signOfMore().map(paging::noWayTo))
                : Optional.of("The reply has a further page, which is read only for a key that is sent alone");
    }
}
