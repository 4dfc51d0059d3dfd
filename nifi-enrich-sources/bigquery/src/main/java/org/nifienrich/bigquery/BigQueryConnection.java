package org.nifienrich.bigquery;

import com.google.auto.service.AutoService;
import com.google.common.net.InetAddresses;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.DataUnit;
import org.apache.nifi.processor.util.StandardValidators;
import org.nifienrich.api.BigQueryService;
import org.nifienrich.component.AbstractConnection;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;

@AutoService(ControllerService.class)
@Tags({"enrich", "bigquery", "google", "gcp", "database", "warehouse", "connection"})
@CapabilityDescription(
        "Access to Google BigQuery for EnrichFromDatabase, with a limit on what each query may be billed for.")
public final class BigQueryConnection extends AbstractConnection<Account> implements BigQueryService {

    private static final PropertyDescriptor SERVICE_ACCOUNT_KEY = Descriptors.parsed(
                    "Service Account Key",
                    "The content of a service account's JSON key file. Empty uses application default credentials.",
                    GoogleLogin::ofKey)
            .sensitive(true)
            .build();
    private static final PropertyDescriptor PROJECT_ID = Descriptors.text(
                    "Project ID",
                    "The project that runs the queries and is billed for them. Empty takes the key's project.")
            .build();
    private static final PropertyDescriptor LOCATION = Descriptors.text(
                    "Location",
                    "Where the queries run, such as EU or us-east1. Empty takes the location of their tables.")
            .build();
    private static final PropertyDescriptor MAXIMUM_BYTES_BILLED = new PropertyDescriptor.Builder()
            .name("Maximum Bytes Billed")
            .description(
                    "BigQuery refuses, at no charge, a query that would be billed for more. It bills at least 10 MB.")
            .required(true)
            .defaultValue("10 GB")
            .addValidator(StandardValidators.createDataSizeBoundsValidator(1, Long.MAX_VALUE))
            .build();
    private static final PropertyDescriptor ENDPOINT = Descriptors.parsed(
                    "Endpoint",
                    "The root URL of the API. Change it for a regional or private endpoint.",
                    BigQueryConnection::checkEndpoint)
            .required(true)
            .defaultValue("https://bigquery.googleapis.com")
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .build();

    public BigQueryConnection() {
        super("Connect", SERVICE_ACCOUNT_KEY, PROJECT_ID, LOCATION, MAXIMUM_BYTES_BILLED, ENDPOINT);
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return context.getProperty(PROJECT_ID).isSet()
                        || context.getProperty(SERVICE_ACCOUNT_KEY).isSet()
                ? List.of()
                : List.of(Checks.invalid(PROJECT_ID.getName(), "it is required when Service Account Key is empty"));
    }

    @Override
    protected Account open(PropertyContext context) {
        String key = context.getProperty(SERVICE_ACCOUNT_KEY).getValue();
        GoogleLogin login = key == null ? GoogleLogin.ofEnvironment() : GoogleLogin.ofKey(key);
        return new Account(
                login,
                login.client(read(context, ENDPOINT).orElseThrow()),
                read(context, PROJECT_ID)
                        .or(login::projectId)
                        .orElseThrow(() -> new IllegalArgumentException("Set Project ID, as the key names no project")),
                read(context, LOCATION),
                context.getProperty(MAXIMUM_BYTES_BILLED).asDataSize(DataUnit.B).longValue());
    }

    private static Optional<String> read(PropertyContext context, PropertyDescriptor property) {
        return Optional.ofNullable(StringUtils.stripToNull(Descriptors.evaluated(context, property)));
    }

    private static void checkEndpoint(String endpoint) {
        if (!endpoint.strip().matches("https?://\\S+")) {
            throw new IllegalArgumentException("it must be an https:// URL, such as https://bigquery.googleapis.com");
        }
        URI url = URI.create(endpoint.strip());
        String host = Objects.toString(url.getHost(), "");
        boolean loopback = host.equals("localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
        if (host.isEmpty() || !("https".equals(url.getScheme()) || (loopback && "http".equals(url.getScheme())))) {
            throw new IllegalArgumentException(
                    "it must be an https:// URL, as each request carries an access token. Only this machine may have http://");
        }
    }
}
