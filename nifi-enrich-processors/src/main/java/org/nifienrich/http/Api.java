package org.nifienrich.http;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Findings;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.Secrets;
import org.nifienrich.source.Warnings;
import org.nifienrich.value.InvalidValueException;

/** An HTTP API as one processor calls it. Several threads use it at once. */
public final class Api implements AutoCloseable {
    static final HeapClaim UNCOUNTED = new HeapClaim() {
        @Override
        public void take(long bytes) {}

        @Override
        public void giveBack(long bytes) {}
    };

    private final HttpSettings settings;
    private final Requests requests;
    private final Authentication authentication;
    private final ResponseFormat format;
    private final JsonRows rows;
    private final Caller caller;

    /** What a processor makes of its own properties. The row type is {@code ANY} where nothing declares it. */
    public record Plan(Requests requests, Authentication authentication, ResponseFormat format, FieldType rowType) {}

    public Api(Plan plan, Configuration configuration, RemoteOptions options, Warnings warnings) {
        this.settings = HttpSettings.from(configuration, options);
        this.requests = plan.requests();
        this.authentication = plan.authentication();
        this.format = plan.format();
        this.rows = new JsonRows(configuration.text(HttpProperties.RESPONSE_PATH), plan.rowType(), warnings);
        this.caller = new Caller(settings, authentication, Routes.Network.REAL);
    }

    /** Fetches a file through the processor's TLS and proxy settings, without its credentials. */
    public static byte[] download(Url url, int maxBytes, Configuration configuration, RemoteOptions options) {
        HttpSettings settings = HttpSettings.from(configuration, options).forDownload(maxBytes);
        try (Caller caller = new Caller(settings, Authentication.NONE, Routes.Network.REAL)) {
            Reply reply = caller.call(Request.get(url), ResponseFormat.TEXT.terms(true), new Cancellation(), UNCOUNTED)
                    .reply();
            if (!Reply.isSuccess(reply.status())) {
                throw new IllegalArgumentException(url + " answered " + reply.status()
                        + ". A document is fetched without credentials: if it needs them, save it as a file");
            }
            return reply.body();
        } catch (LookupException | RequestFailure e) {
            throw new IllegalArgumentException("The document could not be fetched. " + e.getMessage(), e);
        }
    }

    public boolean isReadOnly() {
        return settings.treatAsReadOnly() || requests.method().equals("GET");
    }

    public FieldType.Struct rowType() {
        return format == ResponseFormat.JSON ? rows.rowType() : FieldType.Struct.ofValue(FieldType.Scalar.TEXT);
    }

    public JsonRows rows() {
        return rows;
    }

    Requests requests() {
        return requests;
    }

    Answer answer(Request request, Cancellation cancellation) throws LookupException {
        try {
            if (format == ResponseFormat.JSON) {
                return select(request, cancellation)
                        .map(page -> rows.answer(page.rows()))
                        .orElse(Answer.MISSING);
            }
            Caller.Outcome outcome = call(request, cancellation);
            return isMiss(outcome) ? Answer.MISSING : Answer.of(List.of(Row.ofValue(format.textOf(outcome.reply()))));
        } catch (RequestFailure e) {
            return e.answer();
        } catch (InvalidValueException e) {
            return Answer.Failed.permanently(String.valueOf(e.getMessage()));
        }
    }

    /** The rows of a JSON reply, not yet typed; empty when its status is one of No Match Status Codes. */
    public Optional<Page> select(Request request, Cancellation cancellation) throws LookupException, RequestFailure {
        Caller.Outcome outcome = call(request, cancellation);
        try {
            return isNoMatch(outcome.reply().status()) ? Optional.empty() : Optional.of(rows.select(outcome.reply()));
        } catch (InvalidValueException e) {
            throw new RequestFailure(
                    RequestFailure.Kind.UNUSABLE,
                    Secrets.hide(
                            String.valueOf(e.getMessage()),
                            Faults.tokensIn(outcome.hop().request())));
        }
    }

    /** Returns only a success or a miss. */
    private Caller.Outcome call(Request request, Cancellation cancellation) throws LookupException, RequestFailure {
        Caller.Outcome outcome = caller.call(request, format.terms(isReadOnly()), cancellation, UNCOUNTED);
        if (Reply.isSuccess(outcome.reply().status()) || isMiss(outcome)) {
            return outcome;
        }
        throw Faults.ofStatus(outcome.hop(), outcome.reply());
    }

    private boolean isMiss(Caller.Outcome outcome) {
        return outcome.reply().status() == 204 || isNoMatch(outcome.reply().status());
    }

    private boolean isNoMatch(int status) {
        return settings.noMatchStatuses().contains(status) && requests.canMeanMiss(status);
    }

    /** Tries the server with made-up values, and never with a method that could change anything. */
    void probe(Map<String, String> attributes, Findings findings) throws LookupException {
        String advice = "To try a real lookup, give Verify the attribute sample.record";
        try {
            Optional<Request> made = requests.probe(attributes);
            if (made.isEmpty()) {
                findings.warn("Connection", "The host comes from each record. " + advice);
                return;
            }
            boolean get = requests.method().equals("GET");
            Request request = get
                    ? made.get()
                    : new Request("OPTIONS", made.get().url(), made.get().headers(), null, false);
            Caller.Outcome outcome = caller.call(request, format.terms(true), new Cancellation(), UNCOUNTED);
            int status = outcome.reply().status();
            String answered = request + " answered " + status;
            if (!get) {
                findings.warn(
                        "Connection",
                        answered + ". No " + requests.method() + " was made up, so the credentials are untried. "
                                + advice);
            } else if (Reply.isSuccess(status) || isMiss(outcome)) {
                findings.pass(
                        "Connection",
                        answered
                                + (authentication.placements().isEmpty()
                                        ? ""
                                        : ", and did not refuse the credentials"));
            } else if (status >= 500) {
                findings.warn("Connection", answered + " to made-up values. " + advice);
            } else {
                throw Faults.ofStatus(outcome.hop(), outcome.reply());
            }
        } catch (RequestFailure | InvalidValueException e) {
            findings.warn(
                    "Connection", "A request with made-up values did not succeed. " + advice + ". " + e.getMessage());
        }
    }

    Collection<String> secrets() {
        return caller.secrets();
    }

    @Override
    public void close() {
        caller.close();
    }
}
