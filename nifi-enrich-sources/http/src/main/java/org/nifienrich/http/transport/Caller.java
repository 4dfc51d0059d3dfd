package org.nifienrich.http.transport;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.nifienrich.http.auth.Authentication;
import org.nifienrich.http.request.Header;
import org.nifienrich.http.request.Request;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;

/** Makes a call: waits for the rate limit, adds the credentials and follows redirects. Several threads use it at once. */
public final class Caller implements AutoCloseable {
    private final TransportSettings settings;
    private final Authentication authentication;
    private final Transport transport;
    private final Redirects redirects;
    private final RateLimits rateLimits;
    private final LongAdder requests = new LongAdder();
    private volatile Consumer<Outcome> observer = outcome -> {};

    /**
     * What holds for every request of a call.
     *
     * @param headers sent to every host on the way, unless the request has its own of that name
     * @param limit the time that the servers have in all
     */
    public record Terms(List<Header> headers, boolean httpsOnly, Duration limit) {}

    /** Makes something of a call's outcome. A failure of kind THROTTLED has the call treated as one that got a 429. */
    public interface Reading<T> {
        T read(Outcome outcome) throws LookupException, RequestFailure;
    }

    /** The last request of a call, with its body unread. */
    private record Sent(Exchange exchange, RateLimits.Turn turn) {}

    public Caller(TransportSettings settings, Authentication authentication) {
        this(settings, authentication, Routes.Network.REAL);
    }

    Caller(TransportSettings settings, Authentication authentication, Routes.Network network) {
        this.settings = settings;
        this.authentication = authentication;
        this.transport = new Transport(settings, network);
        this.redirects = new Redirects(settings.allowedHosts(), this::secretsOf);
        this.rateLimits = new RateLimits(settings.requestInterval());
    }

    /** The first hop of a call. One that is read-only may be sent again even after the server has seen it. */
    public Hop first(Request request, boolean readOnly) {
        return redirects.first(request, readOnly);
    }

    /** Where a reply's link to its next page leads, under the rules for a redirect. */
    public Hop nextPage(Hop hop, String link) throws InvalidValueException {
        return redirects.nextPage(hop, link);
    }

    /** Sends a throttled call again while others succeed. Each reply starts a new computation on the heap. */
    public <T> T call(Hop first, Terms terms, Cancellation cancellation, HeapClaim heap, Reading<T> reading)
            throws LookupException, RequestFailure {
        Hop hop = first;
        for (int times = 1; ; times++) {
            heap.endComputation();
            Sent sent = send(hop, first, terms, cancellation);
            Outcome outcome = receive(sent.exchange(), first, heap);
            Reply reply = outcome.reply();
            String refusal = RateLimits.isRefusal(reply) ? reply.excerpt() : null;
            try {
                if (refusal == null) {
                    return reading.read(outcome);
                }
            } catch (RequestFailure e) {
                if (e.kind() != RequestFailure.Kind.THROTTLED) {
                    throw e;
                }
                refusal = e.reason();
            } finally {
                if (refusal == null) {
                    rateLimits.answered(sent.turn());
                }
            }
            hop = outcome.hop();
            Duration wait = QuotaHeaders.untilReset(reply);
            // A 429 says that the request was not carried out. A 503 does not.
            boolean overRateLimit = reply.status() != 503;
            if (!rateLimits.refused(sent.turn(), wait, times) || (!overRateLimit && hop.wouldRepeatEffect())) {
                throw blamed(Faults.ofRefusal(outcome, refusal, wait, overRateLimit), hop, first);
            }
        }
    }

    private Outcome receive(Exchange exchange, Hop first, HeapClaim heap) throws LookupException, RequestFailure {
        try (exchange) {
            Reply reply = exchange.head().isSuccess()
                    ? exchange.readAll(settings.maxResponseBytes(), heap)
                    : exchange.readStart();
            Outcome outcome = new Outcome(exchange.hop(), reply, settings.secretNames());
            observer.accept(outcome);
            return outcome;
        } catch (LookupException e) {
            throw blamed(e, exchange.hop(), first);
        }
    }

    /** Keeps only the start of the reply. */
    public Outcome tryOut(Hop first, Terms terms) throws LookupException, RequestFailure {
        try (Exchange exchange = open(first, terms, new Cancellation())) {
            return new Outcome(exchange.hop(), exchange.readStart(), settings.secretNames());
        }
    }

    /** Returns the last exchange of the call, with its body unread. */
    public Exchange open(Hop first, Terms terms, Cancellation cancellation) throws LookupException, RequestFailure {
        return send(first, first, terms, cancellation).exchange();
    }

    private Sent send(Hop start, Hop first, Terms terms, Cancellation cancellation)
            throws LookupException, RequestFailure {
        Hop hop = start;
        TimeLimit time = transport.timeLimit(terms.limit());
        boolean renewed = false;
        int redirected = 0;

        while (redirected <= Redirects.LIMIT) {
            if (terms.httpsOnly() && !hop.request().url().secure()) {
                throw unusable(
                        "A web page is read only over HTTPS, and "
                                + hop.request().url() + " is not",
                        "A web page is read only over HTTPS");
            }
            Exchange exchange = null;
            try {
                RateLimits.Turn turn = rateLimits.awaitTurn(
                        new QuotaPauses.Account(hop.request().url().origin(), secretsIn(hop.request())));
                Request sent = (hop.isOfSource() ? authentication.sign(hop.request()) : hop.request())
                        .withDefaults(terms.headers());
                requests.increment();
                exchange = transport.open(
                        hop, sent, hop.isOfSource() ? authentication.digest() : null, time, cancellation);
                Reply head = exchange.head();
                if (Redirects.isRedirect(head)) {
                    hop = follow(hop, exchange.readStart());
                    redirected++;
                } else if (head.status() == 401
                        && hop.isOfSource()
                        && !renewed
                        && renew(sent, time)
                        && first.isRepeatable()) {
                    renewed = true;
                } else {
                    Sent last = new Sent(exchange, turn);
                    exchange = null;
                    return last;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new LookupException(LookupException.Kind.TRANSIENT, "The processor was stopped", e)
                        .withoutRetry();
            } catch (LookupException e) {
                throw blamed(e, hop, first);
            } finally {
                if (exchange != null) {
                    exchange.close();
                }
            }
        }
        throw unusable(
                first.request() + " was redirected more than " + Redirects.LIMIT + " times",
                "The call was redirected too often");
    }

    /** The wait for a token is not the server's time. */
    private boolean renew(Request refused, TimeLimit time) throws LookupException, InterruptedException {
        time.pause();
        try {
            return authentication.renew(refused);
        } finally {
            time.resume();
        }
    }

    private Hop follow(Hop hop, Reply redirect) throws RequestFailure {
        try {
            return redirects.next(hop, redirect);
        } catch (InvalidValueException e) {
            throw unusable(
                    "The redirect of " + hop.request() + " was not followed: " + e.getMessage(),
                    "A redirect was not followed");
        }
    }

    private static LookupException blamed(LookupException fault, Hop hop, Hop first) {
        LookupException safe = hop.effect() == Hop.Effect.DONE ? fault.withoutRetry() : fault;
        return hop.request().url().host().equals(first.request().url().host()) ? safe : safe.elsewhere();
    }

    private static RequestFailure unusable(String reason, String summary) {
        return new RequestFailure(RequestFailure.Kind.UNUSABLE, reason, summary);
    }

    /** For Verify, which shows each call. The observer runs on the calling thread. */
    public void observe(Consumer<Outcome> newObserver) {
        observer = newObserver;
    }

    /** By the names that NiFi shows, the counts since this was last asked. */
    public Map<String, Long> takeCounters() {
        return Map.of("Requests", requests.sumThenReset(), "Throttled Calls", rateLimits.takeRefusals());
    }

    /** The secrets that came from a record, an attribute or an expression. */
    public List<String> secretsIn(Request request) {
        return settings.secretNames().valuesIn(request);
    }

    public List<String> secrets() {
        List<String> secrets = new ArrayList<>(settings.secrets());
        secrets.addAll(authentication.secrets());
        return secrets;
    }

    /** The signature in a record's own link, or in a redirect, is no secret of ours, and must travel on. */
    private List<String> secretsOf(Hop hop) {
        List<String> secrets = secrets();
        if (hop.isOfSource()) {
            secrets.addAll(secretsIn(hop.request()));
        }
        return secrets;
    }

    @Override
    public void close() {
        transport.close();
    }
}
