package org.nifienrich.http;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.auth.AuthCache;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.StandardAuthScheme;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.impl.auth.BasicAuthCache;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.net.URIAuthority;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;

/** Sends one request and reads its reply, within a deadline and a size. */
final class Transport implements AutoCloseable {
    private static final int MAX_ERROR_BYTES = 64 * 1024;
    private static final URI ROOT = URI.create("/");

    private final HttpSettings settings;
    private final Routes routes;
    private final CloseableHttpClient client;
    private final AuthCache proxyLogins = new BasicAuthCache();
    private final ScheduledThreadPoolExecutor deadlines = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("enrich-http-deadline").factory());

    Transport(HttpSettings settings, Routes.Network network) {
        this.settings = settings;
        this.routes = new Routes(network, settings.proxy());
        this.client = Clients.create(settings, routes);
        deadlines.setRemoveOnCancelPolicy(true);
    }

    /** The digest login, if any, answers a server's Digest challenge. */
    Reply send(Hop hop, @Nullable UsernamePasswordCredentials digest, long nanosLeft, Cancellation cancellation)
            throws LookupException, RequestFailure {
        HttpUriRequestBase message = messageOf(hop.request());
        Future<?> deadline = deadlines.schedule(message::cancel, nanosLeft, TimeUnit.NANOSECONDS);
        try (Cancellation.Registration stop = cancellation.onCancel(message::cancel)) {
            Url url = hop.request().url();
            HttpRoute route = hop.guarded() ? routes.guarded(url) : routes.trusted(url);
            Clients.Attempt attempt = new Clients.Attempt(route);
            answerChallenges(attempt, digest);
            try {
                ClassicHttpResponse response = client.executeOpen(route.getTargetHost(), message, attempt);
                if (!attempt.isConnected()) {
                    throw Faults.ofTunnel(hop, response.getCode());
                }
                return read(hop, response);
            } catch (IOException | IllegalStateException e) {
                // A request that is cancelled between two steps ends in IllegalStateException.
                throw message.isCancelled()
                        ? Faults.ofTimeout(
                                hop, attempt.isConnected(), settings.options().requestTimeout())
                        : Faults.ofNetwork(hop, attempt.isConnected(), e);
            } finally {
                // A reply that was read to its end has already given its connection back. Any other loses it.
                message.cancel();
            }
        } finally {
            deadline.cancel(false);
        }
    }

    private Reply read(Hop hop, ClassicHttpResponse response) throws IOException, RequestFailure {
        HttpEntity entity = response.getEntity();
        boolean success = Reply.isSuccess(response.getCode());
        int limit = success ? settings.maxResponseBytes() : MAX_ERROR_BYTES;
        // Closing the stream would read the rest, however long.
        byte[] body = entity == null ? new byte[0] : entity.getContent().readNBytes(limit + 1);
        if (body.length <= limit) {
            EntityUtils.consume(entity);
        } else if (success) {
            throw new RequestFailure(
                    RequestFailure.Kind.UNUSABLE,
                    "The reply to %s is larger than Max Response Size (%,d bytes)".formatted(hop.request(), limit));
        }
        return new Reply(response.getCode(), response, body);
    }

    private void answerChallenges(Clients.Attempt attempt, @Nullable UsernamePasswordCredentials digest) {
        BasicCredentialsProvider logins = new BasicCredentialsProvider();
        HttpHost proxy = routes.httpProxy();
        if (proxy != null && settings.proxy().hasCredential()) {
            char[] password = Objects.toString(settings.proxy().getProxyUserPassword(), "")
                    .toCharArray();
            logins.setCredentials(
                    new AuthScope(proxy),
                    new UsernamePasswordCredentials(settings.proxy().getProxyUserName(), password));
            attempt.setAuthCache(proxyLogins);
        }
        if (digest != null) {
            logins.setCredentials(new AuthScope(null, null, -1, null, StandardAuthScheme.DIGEST), digest);
        }
        attempt.setCredentialsProvider(logins);
    }

    private static HttpUriRequestBase messageOf(Request request) {
        HttpUriRequestBase message = new HttpUriRequestBase(request.method(), ROOT);
        message.setScheme(request.url().scheme());
        message.setAuthority(
                new URIAuthority(request.url().host(), request.url().statedPort()));
        message.setPath(request.url().target());
        request.headers().forEach(header -> message.addHeader(header.name(), header.value()));
        if (!message.containsHeader("Accept-Encoding")) {
            message.addHeader("Accept-Encoding", "gzip, deflate");
        }
        Request.Body body = request.body();
        if (body != null) {
            Charset charset =
                    ContentType.getCharset(ContentType.parseLenient(body.contentType()), StandardCharsets.UTF_8);
            message.setHeader("Content-Type", body.contentType());
            message.setEntity(new ByteArrayEntity(body.text().getBytes(charset), null));
        }
        return message;
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
        deadlines.shutdownNow();
    }
}
