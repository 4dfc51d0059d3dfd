package org.nifienrich.http;

import dev.failsafe.RateLimiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;

/** Makes a call: waits for the rate limit, adds the credentials and follows redirects, all within Request Timeout. */
final class Caller implements AutoCloseable {
    private final HttpSettings settings;
    private final Authentication authentication;
    private final Transport transport;
    private final Redirects redirects;
    private final @Nullable RateLimiter<?> rateLimit;

    /** The last request of a call, as it was sent, and its reply. */
    record Outcome(Hop hop, Reply reply) {}

    Caller(HttpSettings settings, Authentication authentication, Routes.Network network) {
        this.settings = settings;
        this.authentication = authentication;
        this.transport = new Transport(settings, network);
        this.redirects = new Redirects(settings.allowedHosts(), this::secrets);
        this.rateLimit = settings.requestInterval().isZero()
                ? null
                : RateLimiter.smoothBuilder(settings.requestInterval()).build();
    }

    /**
     * How a call is made.
     *
     * @param headers sent to every host on the way, unless the request has its own of that name
     * @param repeatable whether sending it again is harmless
     */
    record Terms(List<Header> headers, boolean repeatable, boolean httpsOnly) {}

    /** Leaves the length of a successful reply's body claimed. */
    Outcome call(Request request, Terms terms, Cancellation cancellation, HeapClaim heap)
            throws LookupException, RequestFailure {
        try (Exchange exchange = open(request, terms, settings.options().requestTimeout(), cancellation)) {
            try {
                return new Outcome(
                        exchange.hop(),
                        Reply.isSuccess(exchange.head().status())
                                ? exchange.readAll(settings.maxResponseBytes(), heap)
                                : exchange.readStart());
            } catch (LookupException e) {
                throw blamed(e, exchange.hop(), request);
            }
        }
    }

    /** Returns the last exchange of the call, with its body unread. */
    Exchange open(Request request, Terms terms, Duration limit, Cancellation cancellation)
            throws LookupException, RequestFailure {
        Hop hop = redirects.first(request, terms.repeatable());
        TimeLimit time = transport.timeLimit(limit);
        boolean renewed = false;
        for (int redirected = 0; redirected <= Redirects.LIMIT; redirected++) {
            if (terms.httpsOnly() && !hop.request().url().secure()) {
                throw unusable("A web page is read only over HTTPS, and "
                        + hop.request().url() + " is not");
            }
            Exchange exchange = null;
            try {
                waitForTurn();
                Request sent = (hop.entrusted() ? authentication.sign(hop.request()) : hop.request())
                        .withDefaults(terms.headers());
                exchange = transport.open(
                        hop.with(sent), hop.entrusted() ? authentication.digest() : null, time, cancellation);
                Reply head = exchange.head();
                if (Redirects.isRedirect(head)) {
                    hop = follow(hop, exchange.readStart());
                } else if (head.status() == 401
                        && hop.entrusted()
                        && !renewed
                        && authentication.renew(sent)
                        && terms.repeatable()) {
                    renewed = true;
                } else {
                    Exchange last = exchange;
                    exchange = null;
                    return last;
                }
            } catch (LookupException e) {
                throw blamed(e, hop, request);
            } finally {
                if (exchange != null) {
                    exchange.close();
                }
            }
        }
        throw unusable(request + " was redirected more than " + Redirects.LIMIT + " times");
    }

    private static LookupException blamed(LookupException fault, Hop hop, Request first) {
        LookupException safe = hop.afterEffect() ? fault.withoutRetry() : fault;
        return hop.request().url().host().equals(first.url().host()) ? safe : safe.elsewhere();
    }

    Collection<String> secrets() {
        List<String> secrets = new ArrayList<>(settings.secrets());
        secrets.addAll(authentication.secrets());
        return secrets;
    }

    private Hop follow(Hop hop, Reply redirect) throws RequestFailure {
        try {
            return redirects.next(hop, redirect);
        } catch (InvalidValueException e) {
            throw unusable("The redirect of " + hop.request() + " was not followed: " + e.getMessage());
        }
    }

    private void waitForTurn() throws LookupException {
        if (rateLimit != null) {
            try {
                rateLimit.acquirePermit();
            } catch (InterruptedException e) {
                throw stopped(e);
            }
        }
    }

    static LookupException stopped(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new LookupException(LookupException.Kind.TRANSIENT, "The processor was stopped", cause).withoutRetry();
    }

    private static RequestFailure unusable(String message) {
        return new RequestFailure(RequestFailure.Kind.UNUSABLE, message);
    }

    @Override
    public void close() {
        transport.close();
    }
}
