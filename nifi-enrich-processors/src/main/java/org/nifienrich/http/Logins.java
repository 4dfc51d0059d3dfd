package org.nifienrich.http;

import java.util.Map;
import java.util.TreeMap;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.oauth2.OAuth2AccessTokenProvider;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Credentials;

/**
 * The credentials that a processor is given.
 *
 * @param byScheme those of the {@code credentials.<scheme>} properties
 */
public record Logins(
        @Nullable Login credentials, @Nullable OAuth2AccessTokenProvider oauth, Map<String, Login> byScheme) {
    public static final String PREFIX = "credentials.";

    /** A service that is not enabled cannot be asked, and NiFi reports that itself: check {@link #areReadable} first. */
    public static Logins from(Configuration configuration) {
        PropertyContext context = configuration.context();
        Map<String, Login> byScheme = new TreeMap<>();
        configuration
                .schemeProperties()
                .forEach(property -> byScheme.put(
                        property.getName().substring(PREFIX.length()),
                        Login.of(context.getProperty(property).asControllerService(Credentials.class))));
        Credentials credentials =
                context.getProperty(HttpProperties.CREDENTIALS).asControllerService(Credentials.class);
        return new Logins(
                credentials == null ? null : Login.of(credentials),
                context.getProperty(HttpProperties.OAUTH).asControllerService(OAuth2AccessTokenProvider.class),
                byScheme);
    }

    public static boolean areReadable(ValidationContext context) {
        return context.getProperties().keySet().stream()
                .filter(property -> property.getControllerServiceDefinition() == Credentials.class)
                .allMatch(property -> !context.getProperty(property).isSet() || isEnabled(context, property));
    }

    static boolean isEnabled(ValidationContext context, PropertyDescriptor property) {
        ControllerService service = context.getProperty(property).asControllerService();
        return service != null && context.getControllerServiceLookup().isControllerServiceEnabled(service);
    }
}
