package org.nifienrich.http.transport;

import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Set;
import java.util.zip.ZipException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hc.client5.http.ClientProtocolException;
import org.apache.hc.core5.http.MessageConstraintException;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;

/** Says whose fault a failed request is. Each method returns the source's fault, or throws the request's own. */
final class Faults {

    private static final Set<Integer> RETRIED = Set.of(408, 500, 502, 503, 504);

    private Faults() {}

    /** A call that was turned away for now. Only one that is over a rate limit is known to have had no effect. */
    static LookupException ofRefusal(Outcome outcome, String said, Duration wait, boolean overRateLimit) {
        Hop hop = outcome.hop();
        boolean pauses = RateLimits.isTooLongToWait(wait);
        String answered = " answered " + outcome.reply().status() + askedFor(wait)
                + (pauses
                        ? ", so no call is made until "
                                + Instant.now().plus(wait).truncatedTo(ChronoUnit.SECONDS)
                        : "");
        String reason = hop.request()
                + answered
                + (said.isBlank() ? "" : ": " + outcome.hide(said).strip());
        if (pauses) {
            return QuotaPauses.faultOf(reason, "The API" + answered);
        }
        LookupException fault =
                new LookupException(Kind.TRANSIENT, reason).withRetryAfter(wait).withSummary("The API" + answered);
        return hop.isRepeatable() || (overRateLimit && hop.wouldRepeatEffect()) ? fault : fault.withoutRetry();
    }

    private static String askedFor(Duration wait) {
        return wait.isZero() ? "" : " and asked for a wait of " + wait.toSeconds() + " seconds";
    }

    static LookupException ofStatus(Outcome outcome) throws RequestFailure {
        Hop hop = outcome.hop();
        Reply reply = outcome.reply();
        int status = reply.status();
        String answered = hop.request() + " answered " + status;
        String excerpt = outcome.hide(reply.excerpt());
        String detail = excerpt.isBlank() ? "" : ": " + excerpt.strip();
        String summary = "The API answered " + status;
        if (reply.isOverRateLimit()) {
            return ofRefusal(outcome, reply.excerpt(), QuotaHeaders.untilReset(reply), true);
        }
        if (RETRIED.contains(status)) {
            Duration wait = QuotaHeaders.retryAfter(reply);
            // A gateway's timeout may be due to the size of a batch.
            Kind kind = status == 504 && hop.isRepeatable() && wait.isZero() ? Kind.TIMEOUT : Kind.TRANSIENT;
            LookupException fault = new LookupException(kind, answered + askedFor(wait) + detail)
                    .withRetryAfter(wait)
                    .withSummary(summary + askedFor(wait));
            return hop.isRepeatable() ? fault : fault.withoutRetry();
        }
        if (status > 501) {
            return new LookupException(Kind.TRANSIENT, answered + detail)
                    .withSummary(summary)
                    .withoutRetry();
        }
        if (status == 407 && hop.isOfSource()) {
            return proxyRefusedLogin(status);
        }
        if (status == 401 && hop.isOfSource()) {
            String refused = "The credentials are missing or were refused. ";
            return LookupException.rejected(refused + answered + detail).withSummary(refused + summary);
        }
        if (status == 403 && hop.isOfSource()) {
            return new LookupException(Kind.FORBIDDEN, answered + detail).withSummary(summary);
        }
        String hint = "";
        if (status == 404) {
            hint = ", which is not counted as a miss here (check the URL, and see No Match Status Codes)";
        } else if (status == 401 || status == 403) {
            hint =
                    " (credentials follow no redirect or next page to another origin, and go to a record's host only if it is in Allowed Hosts)";
        }
        RequestFailure.Kind kind = RequestFailure.Kind.UNUSABLE;
        if ((status == 413 || status == 414) && hop.isRepeatable()) {
            kind = RequestFailure.Kind.TOO_LARGE;
        } else if (outcome.wasRefused()) {
            kind = RequestFailure.Kind.REFUSED;
        }
        throw new RequestFailure(kind, answered + hint + detail, summary + hint);
    }

    /** The status is the proxy's, so it is never a miss. */
    static LookupException ofTunnel(Hop hop, int status) throws RequestFailure {
        // Tinyproxy answers a wrong login with 401.
        if (status == 407 || status == 401) {
            return proxyRefusedLogin(status);
        }
        String message = "The proxy answered " + status + " when asked to connect to "
                + hop.request().url().origin();
        if (status >= 500) {
            return unreachable(hop, message);
        }
        return refusal(
                hop,
                hop.host() == Hop.Host.GUARDED
                        ? message + " by its address. To ask for it by name, add it to Allowed Hosts"
                        : message);
    }

    static LookupException ofTimeout(Hop hop, boolean connected, Duration timeout) {
        String limit = " within Request Timeout (" + timeout.toMillis() + " ms)";
        return connected
                ? interrupted(hop, Kind.TIMEOUT, " timed out: no whole reply" + limit)
                : unreachable(hop, "No connection to " + hop.request().url().origin() + limit);
    }

    static LookupException ofNetwork(Hop hop, boolean connected, Exception failure) throws RequestFailure {
        String origin = hop.request().url().origin();
        Throwable root = ExceptionUtils.getRootCause(failure);
        String cause = Objects.toString(root.getMessage(), root.getClass().getSimpleName());
        boolean dropped = root instanceof EOFException
                || root instanceof SocketException
                || root instanceof SocketTimeoutException;
        if (!dropped && (failure instanceof SSLHandshakeException || (failure instanceof SSLException && !connected))) {
            return refusal(hop, "TLS with " + origin + " failed. Check the SSL Context Service: " + cause);
        }
        if (!connected) {
            String reason = failure instanceof UnknownHostException ? "unknown host " + cause : cause;
            return unreachable(hop, "No connection to " + origin + ": " + reason);
        }
        if (failure instanceof ZipException
                || failure instanceof MessageConstraintException
                || failure instanceof ClientProtocolException) {
            throw new RequestFailure(
                    RequestFailure.Kind.UNUSABLE,
                    "The reply to " + hop.request() + " cannot be read: " + cause,
                    "The reply cannot be read");
        }
        return interrupted(
                hop, root instanceof SocketTimeoutException ? Kind.TIMEOUT : Kind.TRANSIENT, " broke off: " + cause);
    }

    private static LookupException proxyRefusedLogin(int status) {
        return LookupException.rejected(
                "The proxy answered " + status + ". Check the login in the Proxy Configuration Service");
    }

    private static LookupException refusal(Hop hop, String message) throws RequestFailure {
        String summary = withoutHost(hop, message, "The proxy or TLS refused the connection");
        if (!hop.isOfSource()) {
            throw new RequestFailure(RequestFailure.Kind.UNUSABLE, message, summary);
        }
        return LookupException.rejected(message).withSummary(summary);
    }

    /** One record's dead link must not fail the FlowFile. */
    private static LookupException unreachable(Hop hop, String message) {
        boolean sourceIsDown = hop.isOfSource() && !hop.request().hostFromRecord();
        return new LookupException(sourceIsDown ? Kind.UNAVAILABLE : Kind.TRANSIENT, message)
                .withSummary(withoutHost(hop, message, "No connection to the host"));
    }

    /** The host that the flow names is no record's data. */
    private static String withoutHost(Hop hop, String message, String otherwise) {
        return hop.isOfSource() && !hop.request().hostFromRecord() ? message : otherwise;
    }

    /** A timeout would have the engine split a batch and send it again, which a call with an effect does not allow. */
    private static LookupException interrupted(Hop hop, Kind kind, String what) {
        LookupException fault = new LookupException(hop.isRepeatable() ? kind : Kind.TRANSIENT, hop.request() + what)
                .withSummary("A call to the API" + what);
        return hop.isRepeatable() ? fault : fault.withoutRetry();
    }
}
