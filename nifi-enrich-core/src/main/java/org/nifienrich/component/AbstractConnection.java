package org.nifienrich.component;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.nifi.annotation.lifecycle.OnDisabled;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.VerifiableControllerService;
import org.apache.nifi.logging.ComponentLog;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Secrets;

/** A service that holds a database's client while it is enabled. Verify tries a client of its own. */
public abstract class AbstractConnection<C extends AbstractConnection.Client> extends AbstractControllerService
        implements VerifiableControllerService {
    private static final Duration VERIFY_TIMEOUT = Duration.ofSeconds(30);

    private final String verifyStep;
    private final List<PropertyDescriptor> properties;
    private volatile @Nullable C client;

    public interface Client extends AutoCloseable {
        /** Text that no message may show. It is read again for each message, so it can follow a token's renewal. */
        List<String> secrets();

        void verify(Duration timeout, Findings findings) throws LookupException;

        @Override
        default void close() {}
    }

    /** @param verifyStep the name under which Verify shows a failure */
    protected AbstractConnection(String verifyStep, PropertyDescriptor... properties) {
        this.verifyStep = verifyStep;
        this.properties = List.of(properties);
    }

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return properties;
    }

    /** It does not wait for the server, so that a flow starts while that is down. It may throw IllegalArgumentException. */
    protected abstract C open(PropertyContext context) throws LookupException;

    @OnEnabled
    public void connect(ConfigurationContext context) throws LookupException {
        Dependencies.awaitEnabled(context, getControllerServiceLookup());
        client = open(context);
    }

    @OnDisabled
    public void disconnect() {
        C open = client;
        client = null;
        if (open != null) {
            open.close();
        }
    }

    public <T> T client(Class<T> type) {
        return type.cast(Objects.requireNonNull(client, () -> getClass().getSimpleName() + " is not enabled"));
    }

    @Override
    public List<ConfigVerificationResult> verify(
            ConfigurationContext context, ComponentLog logger, Map<String, String> variables) {
        try (C trial = open(context)) {
            Findings findings = new Findings(message -> Secrets.hide(message, trial.secrets()));
            try {
                trial.verify(VERIFY_TIMEOUT, findings);
            } catch (LookupException | IllegalArgumentException e) {
                findings.fail(verifyStep, String.valueOf(e.getMessage()));
            }
            return findings.results();
        } catch (LookupException | IllegalArgumentException e) {
            Findings findings = new Findings(UnaryOperator.identity());
            findings.fail(verifyStep, String.valueOf(e.getMessage()));
            return findings.results();
        }
    }
}
