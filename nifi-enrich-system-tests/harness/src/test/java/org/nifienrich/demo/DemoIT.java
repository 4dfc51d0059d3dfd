package org.nifienrich.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.nifienrich.harness.Group;
import org.nifienrich.system.SharedNiFi;

class DemoIT {
    @Test
    void printsTheEnrichedOrdersAndTheCanvasAddress() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try (Group group = Demo.run(SharedNiFi.get(), new PrintStream(printed, true, StandardCharsets.UTF_8))) {
            assertThat(printed.toString(StandardCharsets.UTF_8)).isEqualTo("""

                    matched:
                      {"order_id":1001,"customer_id":1,"total":120.5,"customer":"Harbour Books","tier":"gold","discount":0.15}
                      {"order_id":1002,"customer_id":2,"total":18.75,"customer":"Maple Bakery","tier":"silver","discount":0.05}
                      {"order_id":1004,"customer_id":1,"total":9.99,"customer":"Harbour Books","tier":"gold","discount":0.15}

                    unmatched:
                      {"order_id":1003,"customer_id":7,"total":64.2}

                    Canvas: %s
                    """.formatted(group.canvasAddress()));
        }
    }
}
