package org.nifienrich.credentials;

import com.google.auto.service.AutoService;
import java.util.List;
import java.util.Optional;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.util.StandardValidators;
import org.nifienrich.api.Credentials;

@AutoService(ControllerService.class)
@Tags({"enrich", "credentials", "api key", "bearer", "token"})
@CapabilityDescription(
        "An API key or bearer token. It is sent where the operation's security scheme says, or else as a bearer token.")
public final class ApiKeyCredentials extends AbstractControllerService implements Credentials {
    private static final PropertyDescriptor API_KEY = new PropertyDescriptor.Builder()
            .name("API Key")
            .description("The key or token alone, without a prefix such as Bearer.")
            .required(true)
            .sensitive(true)
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(API_KEY);
    }

    @Override
    public Optional<String> username() {
        return Optional.empty();
    }

    @Override
    public String secret() {
        // A pasted key often brings a line break with it.
        return getProperty(API_KEY).getValue().strip();
    }
}
