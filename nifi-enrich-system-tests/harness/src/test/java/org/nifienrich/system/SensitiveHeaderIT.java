package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.nifienrich.harness.FlowBuilder;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.Group;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

/** Only a real NiFi can mark a dynamic property as sensitive. */
class SensitiveHeaderIT {
    private static final String HEADER = "header.Authorization";

    @Test
    void isSentAndNeverShownEvenWhenTheServerEchoesIt() {
        String token = UUID.randomUUID().toString();
        try (WebServer api = WebServer.http(call ->
                        WebReply.text("Refused " + call.header("Authorization")).withStatus(401));
                Group group = SharedNiFi.get().root().createGroup("header")) {
            FlowBuilder flow = group.build();
            Map<String, String> properties = Map.of("Record Format", "JSON", "URL", api.url() + "/{{$.id}}");
            FlowProcessor enrich = flow.processor("EnrichFromHTTP", properties).autoTerminate("matched", "unmatched");
            enrich.configure(Map.of(
                    "properties", Map.of(HEADER, "Bearer " + token), "sensitiveDynamicPropertyNames", List.of(HEADER)));
            FlowQueue failure = flow.queue(enrich, "failure");
            flow.inbox(enrich).add("{\"id\": 1}");

            group.enableServices();
            String verification = String.join("\n", enrich.verify(Map.of("sample.record", "{\"id\": 1}")));
            group.start();

            String error =
                    failure.awaitSize(1).flowFiles().getFirst().attributes().get("enrich.error");
            assertThat(api.calls()).map(call -> call.header("Authorization")).containsOnly("Bearer " + token);
            assertThat(List.of(error, verification, group.bulletins().toString()))
                    .allSatisfy(shown -> assertThat(shown).contains("401").doesNotContain(token));
            assertThat(group.export().toString()).doesNotContain(token);
            assertThat(SharedNiFi.get().logLinesWith(token)).isEmpty();
        }
    }
}
