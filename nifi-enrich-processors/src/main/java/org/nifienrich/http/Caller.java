package org.nifienrich.http;

import dev.failsafe.RateLimiter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Cancellation;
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

    Outcome call(Request request, ResponseFormat format, boolean repeatable, Cancellation cancellation)
            throws LookupException, RequestFailure {
        Hop hop = redirects.first(request, repeatable);
        long nanosLeft = settings.options().requestTimeout().toNanos();
        boolean renewed = false;
        for (int redirected = 0; redirected <= Redirects.LIMIT; redirected++) {
            if (format.isPage() && !hop.request().url().secure()) {
                throw unusable("A web page is read only over HTTPS, and "
                        + hop.request().url() + " is not");
            }
            try {
                waitForTurn();
                Hop sent = hop.with(
                        format.accepting(hop.entrusted() ? authentication.sign(hop.request()) : hop.request()));
                long start = System.nanoTime();
                Reply reply =
                        transport.send(sent, hop.entrusted() ? authentication.digest() : null, nanosLeft, cancellation);
                nanosLeft -= System.nanoTime() - start;
                if (Redirects.isRedirect(reply)) {
                    hop = follow(hop, reply);
                } else if (reply.status() == 401
                        && hop.entrusted()
                        && !renewed
                        && authentication.renew(sent.request())
                        && repeatable) {
                    renewed = true;
                } else {
                    return new Outcome(sent, reply);
                }
            } catch (LookupException e) {
                LookupException fault = hop.afterEffect() ? e.withoutRetry() : e;
                throw hop.request().url().host().equals(request.url().host()) ? fault : fault.elsewhere();
            }
        }
        throw unusable(request + " was redirected more than " + Redirects.LIMIT + " times");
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
