package org.nifienrich.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** A controller service. */
public final class FlowService extends Component {
    FlowService(Rest rest, String id) {
        super(rest, "/controller-services", id);
    }

    public void enable() {
        Wait.until(path + " to be valid", this::problems, List::isEmpty);
        setRunStatus("ENABLED");
        awaitState("ENABLED");
    }

    public void disable() {
        setRunStatus("DISABLED");
        awaitState("DISABLED");
    }

    @Override
    public void configure(Map<String, ?> fields) {
        rest.update(path, fields);
    }

    @Override
    JsonNode configuration() {
        return component();
    }

    private void awaitState(String state) {
        Wait.until(path + " to be " + state, () -> component().get("state").asText(), state::equals);
    }
}
