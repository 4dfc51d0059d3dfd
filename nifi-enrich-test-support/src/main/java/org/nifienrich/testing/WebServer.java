package org.nifienrich.testing;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import javax.net.ssl.SSLParameters;
import org.apache.commons.lang3.StringUtils;

/** An HTTP server on loopback that keeps connections alive and holds hundreds of delayed calls at once. */
public final class WebServer implements AutoCloseable {
    private static final int BACKLOG = 512;
    private static final int CALLS_KEPT = 10_000;

    static {
        // Without this, each reply waits 40 ms for the client's delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("web-server-", 0).factory());
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final AtomicInteger count = new AtomicInteger();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger mostAtOnce = new AtomicInteger();
    private volatile Function<Call, WebReply> handler;

    /** A request as it arrived. The target is its path and query, still encoded. */
    public record Call(String method, String target, Headers headers, String body, int clientPort, long nanoTime) {
        public String header(String name) {
            return headers.getFirst(name);
        }

        public String path() {
            return URI.create(target).getPath();
        }

        public String lastSegment() {
            return StringUtils.substringAfterLast(path(), "/");
        }

        /** The decoded values of a query parameter. */
        public List<String> query(String name) {
            return Arrays.stream(StringUtils.substringAfter(target, "?").split("&"))
                    .filter(pair -> pair.startsWith(name + "="))
                    .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), StandardCharsets.UTF_8))
                    .toList();
        }
    }

    private WebServer(HttpServer server, Function<Call, WebReply> handler) throws IOException {
        this.server = server;
        this.handler = handler;
        server.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), BACKLOG);
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    public static WebServer http(Function<Call, WebReply> handler) {
        try {
            return new WebServer(HttpServer.create(), handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static WebServer https(
            Certificates certificates, boolean needsClientCertificate, Function<Call, WebReply> handler) {
        try {
            HttpsServer server = HttpsServer.create();
            server.setHttpsConfigurator(new HttpsConfigurator(certificates.serverContext()) {
                @Override
                public void configure(HttpsParameters connection) {
                    SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
                    parameters.setNeedClientAuth(needsClientCertificate);
                    connection.setSSLParameters(parameters);
                }
            });
            return new WebServer(server, handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void answer(Function<Call, WebReply> newHandler) {
        handler = newHandler;
    }

    /** Gives the replies in turn, and then repeats the last. */
    public void answerInTurn(WebReply... replies) {
        AtomicInteger turn = new AtomicInteger();
        answer(call -> replies[Math.min(turn.getAndIncrement(), replies.length - 1)]);
    }

    public int port() {
        return server.getAddress().getPort();
    }

    /** Without a closing slash. */
    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:" + port();
    }

    /** The first 10,000 calls, in the order of their arrival. */
    public List<Call> calls() {
        return List.copyOf(calls);
    }

    public int callCount() {
        return count.get();
    }

    public int mostAtOnce() {
        return mostAtOnce.get();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Call call = new Call(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8),
                    exchange.getRemoteAddress().getPort(),
                    System.nanoTime());
            if (count.incrementAndGet() <= CALLS_KEPT) {
                calls.add(call);
            }
            WebReply reply;
            mostAtOnce.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            try {
                reply = handler.apply(call);
                Thread.sleep(reply.delay());
            } finally {
                inFlight.decrementAndGet();
            }
            reply.send(exchange);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
