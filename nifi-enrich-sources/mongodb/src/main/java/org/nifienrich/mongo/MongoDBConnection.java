package org.nifienrich.mongo;

import com.google.auto.service.AutoService;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.ssl.SSLContextProvider;
import org.nifienrich.api.Credentials;
import org.nifienrich.api.MongoDBService;
import org.nifienrich.component.AbstractConnection;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Dependencies;
import org.nifienrich.component.Descriptors;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Secrets;

@AutoService(ControllerService.class)
@Tags({"enrich", "mongodb", "database", "nosql", "connection"})
@CapabilityDescription("A pool of connections to a MongoDB database, for EnrichFromDatabase.")
public final class MongoDBConnection extends AbstractConnection<MongoDBConnection.Pool> implements MongoDBService {
    /** Short, so that an outage shows soon; the processor's retries outlast an election. */
    private static final int SERVER_SELECTION_SECONDS = 5;

    private static final PropertyDescriptor CONNECTION_STRING = Descriptors.parsed(
                    "Connection String",
                    "The servers and the driver's options: mongodb://host:27017 or mongodb+srv://host.",
                    ConnectionText::new)
            .required(true)
            .sensitive(true)
            .build();
    private static final PropertyDescriptor DATABASE_NAME = Descriptors.parsed(
                    "Database Name",
                    "The database that holds the collections. Empty takes the one in Connection String.",
                    MongoNamespace::checkDatabaseNameValidity)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .build();
    private static final PropertyDescriptor CREDENTIALS = Descriptors.service(
                    "Credentials",
                    "A UsernamePasswordCredentials, which takes the place of any login in Connection String.",
                    Credentials.class)
            .build();
    private static final PropertyDescriptor SSL_CONTEXT_SERVICE = Descriptors.service(
                    "SSL Context Service",
                    "Turns TLS on, with this service's trust store and client certificate.",
                    SSLContextProvider.class)
            .build();

    record Pool(MongoClient client, String databaseName, List<String> secrets) implements Client {
        @Override
        public void verify(Duration timeout, Findings findings) throws LookupException {
            new MongoCalls(this, timeout).verify(findings);
        }

        @Override
        public void close() {
            client.close();
        }
    }

    public MongoDBConnection() {
        super("Connect", CONNECTION_STRING, DATABASE_NAME, CREDENTIALS, SSL_CONTEXT_SERVICE);
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return Checks.problemOf(DATABASE_NAME.getName(), () -> databaseNameOf(context)).stream()
                .toList();
    }

    private static String databaseNameOf(PropertyContext context) {
        return Optional.ofNullable(Descriptors.evaluated(context, DATABASE_NAME))
                .or(() -> Optional.ofNullable(
                                context.getProperty(CONNECTION_STRING).getValue())
                        .flatMap(text -> new ConnectionText(text).database()))
                .orElseThrow(
                        () -> new IllegalArgumentException("it is required when Connection String names no database"));
    }

    @Override
    protected Pool open(PropertyContext context) throws LookupException {
        ConnectionText text =
                new ConnectionText(context.getProperty(CONNECTION_STRING).getValue());
        List<String> secrets = new ArrayList<>(text.secrets());
        Credentials login = context.getProperty(CREDENTIALS).asControllerService(Credentials.class);
        if (login != null) {
            text = text.withLogin(Dependencies.usernameOf(login), login.secret());
            secrets.addAll(text.secrets());
        }
        SSLContextProvider tls = context.getProperty(SSL_CONTEXT_SERVICE).asControllerService(SSLContextProvider.class);
        try {
            MongoClientSettings.Builder settings = MongoClientSettings.builder()
                    .applicationName("NiFi Enrich")
                    .retryReads(false)
                    .applyToClusterSettings(
                            cluster -> cluster.serverSelectionTimeout(SERVER_SELECTION_SECONDS, TimeUnit.SECONDS))
                    .applyConnectionString(text.resolve());
            if (tls != null) {
                settings.applyToSslSettings(ssl -> ssl.enabled(true).context(tls.createContext()));
            }
            return new Pool(MongoClients.create(settings.build()), databaseNameOf(context), List.copyOf(secrets));
        } catch (MongoException | IllegalArgumentException e) {
            // NiFi logs what this throws, so the cause is left out.
            throw new IllegalArgumentException(
                    "Connection String cannot be used: " + Secrets.hide(String.valueOf(e.getMessage()), secrets));
        }
    }
}
