package org.nifienrich.http;

import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.nifi.proxy.ProxyConfiguration;
import org.apache.nifi.ssl.SSLContextProvider;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Credentials;
import org.nifienrich.http.auth.Authentication;
import org.nifienrich.http.auth.Login;
import org.nifienrich.http.auth.Logins;
import org.nifienrich.http.request.AllowedHosts;
import org.nifienrich.http.request.Header;
import org.nifienrich.http.request.Request;
import org.nifienrich.http.request.SecretNames;
import org.nifienrich.http.request.Url;
import org.nifienrich.http.transport.Caller;
import org.nifienrich.http.transport.Exchange;
import org.nifienrich.http.transport.Reply;
import org.nifienrich.http.transport.RequestFailure;
import org.nifienrich.http.transport.TransportSettings;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Secrets;

/**
 * The content of a URL as a stream, fetched under the same rules for redirects and credentials as a lookup. Reading fails
 * when the body stalls or is cut short. Every IOException has a message for the user, with no secret and no query in it.
 */
public final class Download extends ProxyInputStream {
    private static final int NOT_MODIFIED = 304;
    /** Ends a download that drips too slowly ever to finish, but never stalls. */
    private static final Duration LONGEST = Duration.ofHours(1);

    private final Caller caller;
    private final Exchange exchange;

    /** What the server calls this state of the content. */
    public record Version(
            @Nullable String entityTag, @Nullable String lastModified) {
        /** A date counts only whole seconds, so the tag is used where there is one. */
        private List<Header> condition() {
            if (entityTag != null) {
                return List.of(new Header("If-None-Match", entityTag));
            }
            return lastModified == null ? List.of() : List.of(new Header("If-Modified-Since", lastModified));
        }
    }

    private Download(InputStream body, Caller caller, Exchange exchange) {
        super(body);
        this.caller = caller;
        this.exchange = exchange;
    }

    /**
     * Sends the request, and returns once the headers have come.
     *
     * @param known the version of an earlier download of this URL
     * @param stallTimeout the longest wait for a connection or for the next byte
     * @return empty when the content is still the known version
     */
    public static Optional<Download> open(
            String url,
            @Nullable Credentials credentials,
            @Nullable SSLContextProvider tls,
            @Nullable Version known,
            Duration stallTimeout,
            Cancellation cancellation)
            throws IOException {
        Url address = Url.of(url);
        Logins logins = new Logins(credentials == null ? null : Login.of(credentials), null, Map.of());
        TransportSettings settings = new TransportSettings(
                stallTimeout,
                1,
                tls == null ? null : tls.createContext(),
                ProxyConfiguration.DIRECT_CONFIGURATION,
                Duration.ZERO,
                0,
                AllowedHosts.parse(null),
                List.of(),
                SecretNames.NONE);
        return open(
                address, new Caller(settings, Authentication.usual(logins, List.of())), known, LONGEST, cancellation);
    }

    /** Reads a small file through a processor's TLS and proxy settings, without its credentials, within Request Timeout. */
    public static byte[] readStart(Url url, int maxBytes, TransportSettings settings) throws IOException {
        try (Download download = open(
                        url, new Caller(settings, Authentication.NONE), null, settings.timeout(), new Cancellation())
                .orElseThrow()) {
            return download.readNBytes(maxBytes);
        }
    }

    private static Optional<Download> open(
            Url address, Caller caller, @Nullable Version known, Duration limit, Cancellation cancellation)
            throws IOException {
        List<Header> headers = new ArrayList<>(known == null ? List.of() : known.condition());
        boolean conditional = !headers.isEmpty();
        headers.add(new Header("Accept", "*/*"));
        Exchange exchange = null;
        Download download = null;
        try {
            exchange = caller.open(
                    caller.first(Request.get(address), true), new Caller.Terms(headers, false, limit), cancellation);
            int status = exchange.head().status();
            if (status == NOT_MODIFIED && conditional) {
                return Optional.empty();
            }
            if (status != 200 && status != 203) {
                throw new IOException(exchange.hop().request() + " answered " + status + adviceFor(status, exchange));
            }
            download = new Download(exchange.body(), caller, exchange);
            return Optional.of(download);
        } catch (LookupException | RequestFailure e) {
            throw new IOException(Secrets.hide(String.valueOf(e.getMessage()), caller.secrets()));
        } finally {
            if (download == null) {
                Optional.ofNullable(exchange).ifPresent(Exchange::close);
                caller.close();
            }
        }
    }

    private static String adviceFor(int status, Exchange exchange) {
        if (status != 401 && status != 403) {
            return "";
        }
        return exchange.hop().isOfSource()
                ? ". The credentials are missing or were refused"
                : ". Credentials follow no redirect to another origin";
    }

    public Version version() {
        Reply head = exchange.head();
        return new Version(head.header("ETag"), head.header("Last-Modified"));
    }

    /** False when only the closing of the connection marks the body's end, so that a cut cannot be noticed. */
    public boolean isDelimited() {
        return exchange.isDelimited();
    }

    @Override
    protected void handleIOException(IOException failure) throws IOException {
        String what = failure instanceof SocketTimeoutException ? " stalled: " : " was cut short: ";
        throw new IOException(Secrets.hide(
                "The download of " + exchange.hop().request().url() + what
                        + ExceptionUtils.getRootCause(failure).getMessage(),
                caller.secrets()));
    }

    @Override
    public void close() {
        exchange.close();
        caller.close();
    }
}
