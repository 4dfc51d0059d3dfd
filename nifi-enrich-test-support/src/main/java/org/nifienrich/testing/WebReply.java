package org.nifienrich.testing;

import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * What a {@link WebServer} answers.
 *
 * @param delay the wait before the status line
 * @param pause the wait after each byte of the body
 */
public record WebReply(int status, Map<String, String> headers, byte[] body, Duration delay, Duration pause) {
    public static WebReply of(String contentType, byte[] body) {
        return new WebReply(200, Map.of("Content-Type", contentType), body, Duration.ZERO, Duration.ZERO);
    }

    public static WebReply json(String json) {
        return of("application/json", json.getBytes(StandardCharsets.UTF_8));
    }

    public static WebReply text(String text) {
        return of("text/plain; charset=UTF-8", text.getBytes(StandardCharsets.UTF_8));
    }

    public static WebReply status(int status) {
        return text("").withStatus(status);
    }

    public static WebReply redirect(int status, String location) {
        return status(status).withHeader("Location", location);
    }

    public WebReply withStatus(int newStatus) {
        return new WebReply(newStatus, headers, body, delay, pause);
    }

    public WebReply withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new WebReply(status, more, body, delay, pause);
    }

    public WebReply after(Duration newDelay) {
        return new WebReply(status, headers, body, newDelay, pause);
    }

    public WebReply dripping(Duration newPause) {
        return new WebReply(status, headers, body, delay, newPause);
    }

    /** Announces the whole body, and closes the connection after this many of its bytes. */
    public WebReply cutAfter(int bytes) {
        return new WebReply(status, headers, Arrays.copyOf(body, bytes), delay, pause)
                .withHeader("Content-Length", Integer.toString(body.length));
    }

    public WebReply gzipped() {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(compressed)) {
            gzip.write(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new WebReply(status, headers, compressed.toByteArray(), delay, pause)
                .withHeader("Content-Encoding", "gzip");
    }

    void send(HttpExchange exchange) throws IOException, InterruptedException {
        headers.forEach(exchange.getResponseHeaders()::set);
        int announced = NumberUtils.toInt(headers.get("Content-Length"), body.length);
        exchange.sendResponseHeaders(status, announced == 0 ? -1 : announced);
        OutputStream output = exchange.getResponseBody();
        int step = pause.isZero() ? body.length : 1;
        for (int sent = 0; sent < body.length; sent += step) {
            output.write(body, sent, step);
            output.flush();
            if (!pause.isZero()) {
                Thread.sleep(pause);
            }
        }
    }
}
