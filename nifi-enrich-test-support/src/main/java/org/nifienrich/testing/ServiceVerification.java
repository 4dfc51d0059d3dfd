package org.nifienrich.testing;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.controller.VerifiableControllerService;
import org.apache.nifi.util.MockComponentLog;
import org.apache.nifi.util.MockConfigurationContext;

/** Presses the Verify button of a service that refers to no other. */
public final class ServiceVerification {
    private ServiceVerification() {}

    /** What it shows, as lines of {@code OUTCOME step: explanation}. */
    public static <S extends ControllerService & VerifiableControllerService> String of(
            S service, Map<String, String> settings) {
        Map<PropertyDescriptor, String> properties = new HashMap<>();
        settings.forEach((name, value) -> properties.put(service.getPropertyDescriptor(name), value));
        return service
                .verify(
                        new MockConfigurationContext(service, properties, null, Map.of()),
                        new MockComponentLog("service", service),
                        Map.of())
                .stream()
                .map(result ->
                        result.getOutcome() + " " + result.getVerificationStepName() + ": " + result.getExplanation())
                .collect(Collectors.joining("\n"));
    }
}
