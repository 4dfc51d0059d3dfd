package org.nifienrich.component;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.ControllerServiceLookup;
import org.nifienrich.api.Credentials;
import org.nifienrich.source.LookupException;

/**
 * The services that a service uses. The Stateless engine enables all of a group's services at once, and never starts the
 * group if one of them throws, as it does by calling another that is not yet enabled.
 */
public final class Dependencies {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(20);

    private Dependencies() {}

    /** For a source that takes no bare key. */
    public static String usernameOf(Credentials login) throws LookupException {
        return login.username()
                .orElseThrow(
                        () -> LookupException.rejected("Credentials has no username. Use UsernamePasswordCredentials"));
    }

    /** Waits for every service that a property names. One that is still not enabled is refused by NiFi when it is used. */
    public static void awaitEnabled(ConfigurationContext context, ControllerServiceLookup services) {
        List<String> identifiers = context.getProperties().keySet().stream()
                .filter(property -> property.getControllerServiceDefinition() != null)
                .map(property -> context.getProperty(property).getValue())
                .filter(identifier -> identifier != null && services.getControllerService(identifier) != null)
                .toList();
        Instant deadline = Instant.now().plus(LONGEST_WAIT);
        try {
            while (!identifiers.stream().allMatch(services::isControllerServiceEnabled)
                    && Instant.now().isBefore(deadline)) {
                Thread.sleep(POLL);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
