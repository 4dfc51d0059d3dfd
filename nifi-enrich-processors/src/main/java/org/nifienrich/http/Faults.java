package org.nifienrich.http;

import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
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
import org.nifienrich.source.Secrets;

/** Says whose fault a failed request is. Each method returns the source's fault, or throws the request's own. */
final class Faults {

    private static final Set<Integer> RETRIED = Set.of(408, 429, 500, 502, 503, 504);

    private Faults() {}

    static LookupException ofStatus(Hop hop, Reply reply) throws RequestFailure {
        int status = reply.status();
        String answered = hop.request() + " answered " + status;
        String excerpt = Secrets.hide(reply.excerpt(), tokensIn(hop.request()));
        String detail = excerpt.isBlank() ? "" : ": " + excerpt.strip();
        if (RETRIED.contains(status)) {
            Duration wait = reply.retryAfter();
            String asked = wait.isZero() ? "" : " and asked for a wait of " + wait.toSeconds() + " seconds";
            LookupException fault = new LookupException(Kind.TRANSIENT, answered + asked + detail).withRetryAfter(wait);
            return hop.repeatable() || (status == 429 && !hop.afterEffect()) ? fault : fault.withoutRetry();
        }
        if (status > 501) {
            return new LookupException(Kind.TRANSIENT, answered + detail).withoutRetry();
        }
        if (status == 407 && hop.ofSource()) {
            return proxyRefusedLogin();
        }
        if (status == 401 && hop.ofSource()) {
            return new LookupException(
                    Kind.REJECTED, "The credentials are missing or were refused. " + answered + detail);
        }
        if (status == 403 && hop.ofSource()) {
            return new LookupException(Kind.FORBIDDEN, answered + detail);
        }
        String hint = "";
        if (status == 404) {
            hint = ", which is not counted as a miss here (check the URL, and see No Match Status Codes)";
        } else if (!hop.entrusted() && (status == 401 || status == 403)) {
            hint =
                    " (credentials follow no redirect to another origin, and go to a record's host only if it is in Allowed Hosts)";
        }
        throw new RequestFailure(
                status / 100 == 4 && !hop.afterEffect() ? RequestFailure.Kind.REFUSED : RequestFailure.Kind.UNUSABLE,
                answered + hint + detail);
    }

    /** The status is the proxy's, so it is never a miss. */
    static LookupException ofTunnel(Hop hop, int status) throws RequestFailure {
        if (status == 407) {
            return proxyRefusedLogin();
        }
        String message = "The proxy answered " + status + " when asked to connect to "
                + hop.request().url().origin();
        if (status >= 500) {
            return unreachable(hop, message);
        }
        return refusal(
                hop,
                hop.guarded() ? message + " by its address. To ask for it by name, add it to Allowed Hosts" : message);
    }

    static LookupException ofTimeout(Hop hop, boolean connected, Duration timeout) {
        String limit = " within Request Timeout (" + timeout.toMillis() + " ms)";
        return connected
                ? interrupted(hop, hop.request() + " timed out: no whole reply" + limit)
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
                    RequestFailure.Kind.UNUSABLE, "The reply to " + hop.request() + " cannot be read: " + cause);
        }
        return interrupted(hop, hop.request() + " broke off: " + cause);
    }

    private static LookupException proxyRefusedLogin() {
        return new LookupException(
                Kind.REJECTED, "The proxy answered 407. Check the login in the Proxy Configuration Service");
    }

    private static LookupException refusal(Hop hop, String message) throws RequestFailure {
        if (!hop.ofSource()) {
            throw new RequestFailure(RequestFailure.Kind.UNUSABLE, message);
        }
        return new LookupException(Kind.REJECTED, message);
    }

    /** One record's dead link must not fail the FlowFile. */
    private static LookupException unreachable(Hop hop, String message) {
        boolean sourceIsDown = hop.ofSource() && !hop.request().hostFromRecord();
        return new LookupException(sourceIsDown ? Kind.UNAVAILABLE : Kind.TRANSIENT, message);
    }

    private static LookupException interrupted(Hop hop, String message) {
        LookupException fault = new LookupException(Kind.TRANSIENT, message);
        return hop.repeatable() ? fault : fault.withoutRetry();
    }

    /** A token that came from a record or an attribute is known only here. */
    static List<String> tokensIn(Request request) {
        return request.headers().stream()
                .filter(header -> Header.carriesCredentials(header.name()))
                .flatMap(header -> Header.secretParts(header.value()))
                .toList();
    }
}
