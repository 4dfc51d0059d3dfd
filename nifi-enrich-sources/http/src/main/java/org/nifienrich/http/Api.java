package org.nifienrich.http;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.http.auth.Authentication;
import org.nifienrich.http.reply.BatchPath;
import org.nifienrich.http.reply.EchoedSecrets;
import org.nifienrich.http.reply.ElementReader;
import org.nifienrich.http.reply.PageReader;
import org.nifienrich.http.reply.Pager;
import org.nifienrich.http.reply.Paging;
import org.nifienrich.http.reply.ReplyErrors;
import org.nifienrich.http.reply.ReplyPath;
import org.nifienrich.http.reply.ResponseFormat;
import org.nifienrich.http.reply.RowTyper;
import org.nifienrich.http.reply.Rows;
import org.nifienrich.http.request.BatchKey;
import org.nifienrich.http.request.BatchRequests;
import org.nifienrich.http.request.Request;
import org.nifienrich.http.request.Requests;
import org.nifienrich.http.transport.Caller;
import org.nifienrich.http.transport.Hop;
import org.nifienrich.http.transport.Outcome;
import org.nifienrich.http.transport.RequestFailure;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.Warnings;
import org.nifienrich.value.InvalidValueException;

/**
 * An HTTP API as one run of a processor calls it. All FlowFiles share it, and with it the connections, the token and the rate
 * limit. Several threads use it at once.
 */
final class Api implements AutoCloseable {
    private final Requests requests;
    private final ResponseFormat format;
    private final boolean readOnly;
    private final boolean onlyFirstRow;
    private final Set<Integer> noMatchStatuses;
    private final Caller caller;
    private final Caller.Terms terms;
    private final @Nullable Readers readers;
    private final @Nullable Batching batching;
    private final OptionalInt batchSize;
    private final RowLimit rowLimit = new RowLimit();
    private final Authentication authentication;
    private final List<String> secrets;
    private final RowTyper typer;
    private final MissWatch misses;

    /** For a format that has rows. */
    private record Readers(
            Pager pager,
            PageReader pages,
            ReplyErrors errors,
            @Nullable ElementReader elements) {}

    Api(
            Endpoint endpoint,
            Requests requests,
            Configuration configuration,
            RemoteOptions options,
            Predicate<List<String>> isKept,
            Warnings warnings) {
        this.requests = requests;
        misses = new MissWatch(requests.outline().url(), warnings);
        format = endpoint.format();
        readOnly = Strings.CS.equalsAny(requests.outline().method(), "GET", "QUERY")
                || Boolean.parseBoolean(configuration.text(HttpProperties.READ_ONLY));
        onlyFirstRow = options.firstRowOnly();
        noMatchStatuses = HttpProperties.statuses(configuration.text(HttpProperties.NO_MATCH_CODES));
        typer = new RowTyper(endpoint.rowType(), isKept, options.epochUnit());
        terms = format.terms(options.requestTimeout());
        caller =
                new Caller(configuration.transport(options, endpoint.declaredCredentials()), endpoint.authentication());
        authentication = endpoint.authentication();
        secrets = configuration.knownSecrets(endpoint.declaredCredentials());
        batching = endpoint.batching();
        batchSize = options.batchSize();
        readers = format.hasRows() ? readersOf(endpoint, configuration, warnings) : null;
    }

    private Readers readersOf(Endpoint endpoint, Configuration configuration, Warnings warnings) {
        ReplyErrors errors = new ReplyErrors(
                configuration.text(HttpProperties.ERROR_PATH), configuration.text(HttpProperties.NO_MATCH_ERROR));
        PageReader pages = new PageReader(
                new ReplyPath("Response Path", configuration.text(HttpProperties.RESPONSE_PATH)), errors, warnings);
        int maxPages = Integer.parseInt(
                configuration.required(HttpProperties.MAX_PAGES).strip());
        Pager pager = new Pager(
                caller, terms, endpoint.parser(), this::isNoMatch, new Paging(endpoint.nextPage(), maxPages, warnings));
        BatchPath path = batching == null ? null : batching.elements();
        return new Readers(
                pager,
                pages,
                errors,
                path == null ? null : new ElementReader(pager, pages, errors, path, onlyFirstRow));
    }

    RemoteLookup<?> lookupFor(Requests now) {
        return batching == null
                ? new SingleLookup(this, now)
                : new BatchLookup(this, now.batches().orElseThrow(), batching, rowLimit, batchSize);
    }

    boolean isReadOnly() {
        return readOnly;
    }

    /** Whether Multiple Matches is First Row. */
    boolean wantsOnlyFirstRow() {
        return onlyFirstRow;
    }

    FieldType.Struct rowType() {
        return typer.rowType();
    }

    /**
     * The rows of a request, not yet typed. A text is one row.
     *
     * @param isEnough is given each page's rows, and ends the reading with true
     */
    Rows read(Request request, Predicate<List<Object>> isEnough, Cancellation cancellation, HeapClaim heap)
            throws LookupException, RequestFailure {
        Hop first = caller.first(request, readOnly);
        Rows rows = readers == null
                ? readText(first, cancellation, heap)
                : readers.pager().read(first, readers.pages(), isEnough, cancellation, heap);
        misses.saw(rows.isNoMatch());
        return rows;
    }

    /** Under Batch Path, the rows of a key that is sent alone. */
    Rows readElement(Request request, BatchKey key, BatchRequests batches, Cancellation cancellation, HeapClaim heap)
            throws LookupException, RequestFailure {
        Rows rows = elements().readAlone(caller.first(request, readOnly), key, batches, cancellation, heap);
        misses.saw(rows.isNoMatch());
        return rows;
    }

    Optional<List<ElementReader.Element>> readElements(
            Request request, List<BatchKey> keys, BatchRequests batches, Cancellation cancellation, HeapClaim heap)
            throws LookupException, RequestFailure {
        Optional<List<ElementReader.Element>> found =
                elements().readTogether(caller.first(request, readOnly), keys, batches, cancellation, heap);
        misses.saw(found.isEmpty());
        return found;
    }

    private ElementReader elements() {
        return Objects.requireNonNull(Objects.requireNonNull(readers).elements());
    }

    private Rows readText(Hop first, Cancellation cancellation, HeapClaim heap) throws LookupException, RequestFailure {
        Outcome outcome = caller.call(first, terms, cancellation, heap, same -> same);
        List<Object> rows = new ArrayList<>(1);
        if (isNoMatch(outcome.reply().status())) {
            return Rows.noMatch(outcome);
        }
        if (!outcome.reply().isSuccess()) {
            throw outcome.fault();
        }
        try {
            if (outcome.reply().status() != 204) {
                rows.add(format.textOf(outcome.reply(), heap));
            }
        } catch (InvalidValueException e) {
            throw outcome.unusable(String.valueOf(e.getMessage()));
        }
        return new Rows(rows, Rows.End.LAST_PAGE, "");
    }

    /** For a request with one key. */
    Answer answer(Request request, Rows rows) {
        return rows.end() == Rows.End.CUT
                ? new Answer.Failed(rows.whyIncomplete(), false, rows.whyIncomplete())
                : answersTo(request).apply(rows.rows());
    }

    /** What makes an answer of one key's rows in the reply to this request, and empties their list. */
    Function<List<Object>, Answer> answersTo(Request request) {
        EchoedSecrets echoed = new EchoedSecrets(Stream.of(secrets, authentication.secrets(), caller.secretsIn(request))
                .flatMap(List::stream));
        return all -> {
            List<Object> rows = onlyFirstRow && all.size() > 1 ? all.subList(0, 1) : all;
            echoed.hideIn(rows);
            return typer.answer(rows);
        };
    }

    /** No number of dead links means that the source is down. */
    LookupException blamed(LookupException fault) {
        return requests.outline().hostVariesByRecord() ? fault.elsewhere() : fault;
    }

    boolean reportsError(Outcome outcome) {
        return readers != null
                && readers.errors().reportsFailure(outcome.reply().excerpt());
    }

    boolean isNoMatch(int status) {
        return noMatchStatuses.contains(status) && requests.canMeanMiss(status);
    }

    /** For a request that cannot change anything. */
    Outcome tryOut(Request request) throws LookupException, RequestFailure {
        return caller.tryOut(caller.first(request, true), terms);
    }

    Caller caller() {
        return caller;
    }

    @Override
    public void close() {
        caller.close();
    }
}
