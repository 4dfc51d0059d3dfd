package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nifienrich.harness.Canvas;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.NiFi;
import org.nifienrich.harness.Wait;

/** Sets a processor up in a browser, as a new user would. It leaves pictures in target/screenshots. */
class CanvasIT {
    @Test
    void configuresVerifiesAndReadsTheHelp() {
        NiFi nifi = SharedNiFi.get();
        try (Canvas canvas = new Canvas(nifi);
                Group group = Example.ORDERS_FROM_DATABASE.importInto(nifi).enableServices()) {
            canvas.open(group).screenshot("canvas");
            FlowProcessor enrich = group.build().processor("EnrichFromDatabase", Map.of());
            enrich.autoTerminate("matched", "unmatched", "failure");

            canvas.configure(group, enrich);
            assertThat(canvas.properties()).contains("Query", "Record Reader").doesNotContain("MongoDB Connection");
            canvas.choose("Database Connection Pooling Service", "Shop database")
                    .type("Query", "SELECT tier, discount FROM customers WHERE id = @data.customer_id")
                    .choose("Record Format", "JSON");
            assertThat(canvas.properties()).doesNotContain("Record Reader");

            assertThat(canvas.verify(Map.of("sample.record", "{\"customer_id\": 2}")))
                    .contains("discount", "silver");
            canvas.screenshot("verify");
            canvas.press("Apply");
            Wait.until(
                    "the settings to be saved",
                    enrich::problems,
                    problems -> problems.stream().allMatch(problem -> problem.contains("Upstream Connections")));

            assertThat(canvas.help(enrich)).contains("EnrichFromDatabase", "Match Criteria", "Errors");
            canvas.screenshot("help");
        }
    }
}
