package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.nifienrich.harness.Examples;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.NiFi;
import org.nifienrich.harness.Wait;

/** Each flow in the folder examples, with what it needs and the records that it must give. */
enum Example {
    ORDERS_FROM_DATABASE("Add the customer", () -> ExampleServers.database(ExampleServers.newShop()), """
            {"order_id":1001,"customer_id":1,"total":120.5,"customer":"Harbour Books","tier":"gold","discount":0.15}
            {"order_id":1002,"customer_id":2,"total":18.75,"customer":"Maple Bakery","tier":"silver","discount":0.05}
            {"order_id":1004,"customer_id":1,"total":9.99,"customer":"Harbour Books","tier":"gold","discount":0.15}
            """, """
            {"order_id":1003,"customer_id":7,"total":64.2}
            """),
    TIMER_DRIVEN_QUERY("Count customers by tier", () -> ExampleServers.database(ExampleServers.newShop()), """
            {"tier":"gold","customers":2}
            {"tier":"silver","customers":1}
            """, ""),
    RETRY_LATE_ARRIVALS(
            "Add the customer",
            () -> ExampleServers.database(ExampleServers.addLateCustomer(ExampleServers.newShop())),
            """
            {"order_id":1001,"customer_id":1,"total":120.5,"customer":"Harbour Books","tier":"gold","discount":0.15}
            {"order_id":1002,"customer_id":2,"total":18.75,"customer":"Maple Bakery","tier":"silver","discount":0.05}
            {"order_id":1003,"customer_id":7,"total":64.2,"customer":"Late Lanterns","tier":"new","discount":0.01}
            {"order_id":1004,"customer_id":1,"total":9.99,"customer":"Harbour Books","tier":"gold","discount":0.15}
            """,
            ""),
    OPENAPI_LOOKUP("Add the customer", ExampleServers::customerApi, """
            {"order_id":1001,"customer_id":1,"total":120.5,"customer":{"name":"Harbour Books","tier":"gold"}}
            {"order_id":1002,"customer_id":2,"total":18.75,"customer":{"name":"Maple Bakery","tier":"silver"}}
            {"order_id":1004,"customer_id":1,"total":9.99,"customer":{"name":"Harbour Books","tier":"gold"}}
            """, """
            {"order_id":1003,"customer_id":7,"total":64.2}
            """),
    HTTP_LOOKUP("Add the town", ExampleServers::postcodeApi, """
            {"delivery":1,"postcode":"AB1 2CD","town":"Aberdeen","region":"Scotland"}
            {"delivery":2,"postcode":"ZZ9 9ZZ","town":null,"region":"unknown"}
            """, ""),
    LOGS_WITH_TABLES("Add the account", ExampleServers::directory, """
            {"action":"login","ip":"10.20.3.4","user":"deploy","zone":"data centre","account":{"name":"Deployment robot","department":"Engineering"}}
            {"action":"export","ip":"10.1.1.9","user":"BILLING","zone":"internal","account":{"name":"Billing desk","department":"Finance"}}
            {"action":"login","ip":"203.0.113.7","user":"guest","zone":"outside"}
            """, ""),
    EVENTS_FROM_KAFKA_TABLE("Add the device", ExampleServers::deviceTopic, """
            {"device":"pump-1","reading":{"celsius":71,"site":"Reservoir","limit":80}}
            {"device":"pump-2","reading":{"celsius":64,"site":"Quay","limit":75}}
            """, """
            {"device":"pump-9","reading":{"celsius":20}}
            """),
    MONGODB_LOOKUP("Add the products", ExampleServers::catalogue, """
            {"order_id":1001,"items":[\
            {"sku":"LAMP-1","quantity":1,"title":"Desk lamp","price":39.95,"height_cm":45},\
            {"sku":"MUG-2","quantity":4,"title":"Enamel mug","price":8.25,"height_cm":9}]}
            """, """
            {"order_id":1002,"items":[{"sku":"GONE-3","quantity":2}]}
            """);

    private final String enricher;
    private final Supplier<Map<String, Object>> parameters;
    private final String matched;
    private final String unmatched;

    Example(String enricher, Supplier<Map<String, Object>> parameters, String matched, String unmatched) {
        this.enricher = enricher;
        this.parameters = parameters;
        this.matched = matched;
        this.unmatched = unmatched;
    }

    String fileName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Starts the servers that it needs, and returns the parameters that point at them. */
    Map<String, Object> parameters() {
        return parameters.get();
    }

    Group importInto(NiFi nifi) {
        Map<String, Object> values = parameters();
        return Examples.importInto(nifi, fileName()).setParameters(values);
    }

    /** The last enricher of the flow. */
    FlowProcessor enricher(Group group) {
        return group.processor(enricher);
    }

    /** Runs the flow once, and checks every record that it gives. */
    void check(Group group) {
        checkOutput(group.start());
    }

    /** Waits for the running flow's records, checks them, and leaves the flow stopped and empty. */
    void checkOutput(Group group) {
        assertThat(awaitMatched(group))
                .containsExactlyElementsOf(matched.lines().toList());
        if (!unmatched.isEmpty()) {
            assertThat(group.queue("unmatched").records())
                    .containsExactlyElementsOf(unmatched.lines().toList());
        }
        assertThat(group.queuedFlowFiles()).isEqualTo(unmatched.isEmpty() ? 1 : 2);
        group.clearQueues();
    }

    /** Waits for the running flow's matched records, and stops it. */
    static List<String> awaitMatched(Group group) {
        FlowQueue matched = group.queue("matched");
        FlowQueue failure = group.queue("failure");
        Wait.until("the example's output", () -> matched.size() + failure.size(), flowFiles -> flowFiles > 0);
        group.stop();
        assertThat(failure.flowFiles()).isEmpty();
        return matched.records();
    }
}
