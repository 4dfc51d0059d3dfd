package org.nifienrich.credentials;

import com.google.auto.service.AutoService;
import java.util.List;
import java.util.Optional;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.util.StandardValidators;
import org.nifienrich.api.Credentials;

@AutoService(ControllerService.class)
@Tags({"enrich", "credentials", "password", "basic", "login"})
@CapabilityDescription("A username and password for an API, a directory, Kafka or MongoDB.")
public final class UsernamePasswordCredentials extends AbstractControllerService implements Credentials {
    private static final PropertyDescriptor USERNAME = new PropertyDescriptor.Builder()
            .name("Username")
            .description("The account's name. For a directory, its DN.")
            .required(true)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();
    private static final PropertyDescriptor PASSWORD = new PropertyDescriptor.Builder()
            .name("Password")
            .description("The account's password.")
            .required(true)
            .sensitive(true)
            .addValidator(StandardValidators.NON_EMPTY_VALIDATOR)
            .build();

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(USERNAME, PASSWORD);
    }

    @Override
    public Optional<String> username() {
        return Optional.of(getProperty(USERNAME).evaluateAttributeExpressions().getValue());
    }

    @Override
    public String secret() {
        return getProperty(PASSWORD).getValue();
    }
}
