package org.nifienrich.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.nifi.processor.Processor;
import org.junit.jupiter.api.AfterEach;
import org.nifienrich.credentials.ApiKeyCredentials;
import org.nifienrich.credentials.UsernamePasswordCredentials;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

/** A processor beside a loopback server. JSON is written with single quotes, to spare the escapes. */
abstract class WebFixture {
    static final String SECRET = "s3cr3t/k+y";

    final WebServer server = WebServer.http(call -> json("{'name':'Ada'}"));
    final MockFlow flow;

    WebFixture(Processor processor) {
        flow = new MockFlow(processor).set("Record Format", "JSON").set("Max Retries", "0");
    }

    @AfterEach
    void stop() {
        flow.close();
        server.close();
    }

    static String quoted(String json) {
        return json.replace('\'', '"');
    }

    static WebReply json(String json) {
        return WebReply.json(quoted(json));
    }

    static String numbered(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> "{'id':" + id + "}")
                .collect(Collectors.joining("\n"));
    }

    void run(String records) {
        flow.run(quoted(records));
    }

    List<String> records(String relationship) {
        return flow.records(relationship).stream()
                .map(record -> record.replace('"', '\''))
                .toList();
    }

    WebServer.Call onlyCall() {
        assertThat(server.calls()).as(flow.errors()).hasSize(1);
        return server.calls().getFirst();
    }

    String retryable() {
        return flow.flowFiles("failure").getFirst().getAttribute("enrich.error.retryable");
    }

    String key() {
        return flow.enable(new ApiKeyCredentials(), Map.of("API Key", SECRET));
    }

    String login() {
        return flow.enable(new UsernamePasswordCredentials(), Map.of("Username", "ann", "Password", "pässword"));
    }
}
