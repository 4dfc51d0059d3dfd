package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nifienrich.harness.FlowBuilder;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Inbox;
import org.nifienrich.harness.Wait;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

class ProvenanceIT {
    private static final int FLOW_FILES = 3;

    @ParameterizedTest
    @CsvSource({"JSON, CONTENT_MODIFIED", "Attributes, ATTRIBUTES_MODIFIED"})
    void namesTheSourceOnceForEachFlowFileAndHidesItsQuery(String format, String eventType) {
        try (WebServer api = WebServer.http(call -> WebReply.json("{\"known\":true}"));
                Group group = SharedNiFi.get().root().createGroup("provenance")) {
            FlowBuilder flow = group.build();
            FlowProcessor enrich = flow.processor("EnrichFromHTTP", flow.recordFormat(format));
            enrich.set(Map.of("URL", api.url() + "/files?name=@attribute.filename", "Response Format", "JSON"));
            FlowQueue output = flow.queue(enrich, "matched", "unmatched", "failure");
            Inbox inbox = flow.inbox(enrich);
            for (int file = 0; file < FLOW_FILES; file++) {
                inbox.add("{\"id\":1} {\"id\":2}");
            }
            group.start();
            output.awaitSize(FLOW_FILES);

            List<String> events = Wait.until("the events", enrich::provenance, found -> found.size() >= FLOW_FILES);
            assertThat(events).hasSize(FLOW_FILES).containsOnly(eventType + ": Looked up in " + api.url() + "/files");
        }
    }
}
