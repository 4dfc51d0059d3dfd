package org.nifienrich.http;

import java.net.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.components.Validator;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.oauth2.OAuth2AccessTokenProvider;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.proxy.ProxyConfiguration;
import org.apache.nifi.proxy.ProxyConfigurationService;
import org.apache.nifi.ssl.SSLContextProvider;
import org.nifienrich.api.Credentials;
import org.nifienrich.source.Checks;
import org.nifienrich.source.Secrets;
import org.nifienrich.source.TemplateChecks;
import org.nifienrich.template.Template;

/** The properties that EnrichFromHTTP and EnrichFromOpenAPI share. */
public final class HttpProperties {
    public static final int DEFAULT_CONCURRENCY = 16;

    /** For text with placeholders, where Expression Language sees no attributes. */
    public static final Validator TEMPLATE = (subject, input, context) -> {
        ValidationResult expressions = TemplateChecks.EXPRESSIONS.validate(subject, input, context);
        return expressions.isValid() ? Checks.parsedBy(Template::parse).validate(subject, input, context) : expressions;
    };

    static final PropertyDescriptor CREDENTIALS = new PropertyDescriptor.Builder()
            .name("Credentials")
            .description(
                    "A UsernamePasswordCredentials, sent as Basic, or an ApiKeyCredentials, sent as a bearer token."
                            + " An OpenAPI operation's security scheme, where it has one, decides how they are sent.")
            .identifiesControllerService(Credentials.class)
            .build();
    static final PropertyDescriptor OAUTH = new PropertyDescriptor.Builder()
            .name("OAuth2 Access Token Provider")
            .description("For an API that takes OAuth2: the service that fetches the bearer token.")
            .identifiesControllerService(OAuth2AccessTokenProvider.class)
            .build();
    static final PropertyDescriptor SSL = new PropertyDescriptor.Builder()
            .name("SSL Context Service")
            .description(
                    "The authorities to trust and, for mutual TLS, the client certificate. Empty trusts what Java trusts.")
            .identifiesControllerService(SSLContextProvider.class)
            .build();
    static final PropertyDescriptor PROXY = new PropertyDescriptor.Builder()
            .name("Proxy Configuration Service")
            .description("An HTTP proxy, with or without a login, or a SOCKS proxy without one.")
            .identifiesControllerService(ProxyConfigurationService.class)
            .build();
    public static final PropertyDescriptor RESPONSE_PATH = new PropertyDescriptor.Builder()
            .name("Response Path")
            .description("A JSONPath to the rows in a JSON reply, such as $.data or $[?(@.valid == true)]. An array is"
                    + " several rows, and nothing selected is a miss. Empty takes the whole reply.")
            .addValidator(Checks.parsedBy(JsonRows::compile))
            .build();
    static final PropertyDescriptor NO_MATCH_CODES = new PropertyDescriptor.Builder()
            .name("No Match Status Codes")
            .description(
                    "The statuses that mean that nothing matches, such as 404, 410. They count only where the URL holds a"
                            + " value of the record, or an OpenAPI operation declares them. A 204 always counts.")
            .defaultValue("404")
            .addValidator(Checks.parsedBy(HttpSettings::statuses))
            .build();
    static final PropertyDescriptor RATE = new PropertyDescriptor.Builder()
            .name("Max Requests Per Second")
            .description("The most requests that this processor sends on each node, evenly spaced, such as 50 or 0.5."
                    + " Retries and redirects count. Empty is unlimited.")
            .addValidator(Checks.parsedBy(HttpSettings::interval))
            .build();
    static final PropertyDescriptor MAX_RESPONSE_SIZE = new PropertyDescriptor.Builder()
            .name("Max Response Size")
            .description("A reply that is larger after decompression fails its record.")
            .required(true)
            .defaultValue("10 MB")
            .addValidator(StandardValidators.createDataSizeBoundsValidator(1, 1L << 30))
            .build();
    public static final PropertyDescriptor READ_ONLY = new PropertyDescriptor.Builder()
            .name("Treat As Read-Only")
            .description(
                    "Set to true where a POST, PUT or DELETE only reads, so that it is cached and retried as GET is, and equal requests are sent once."
                            + " Otherwise it is sent for each record, and retried only after a 429 or a refused connection.")
            .required(true)
            .allowableValues("true", "false")
            .defaultValue("false")
            .build();
    static final PropertyDescriptor ALLOWED_HOSTS = new PropertyDescriptor.Builder()
            .name("Allowed Hosts")
            .description(
                    "Needed only where a record or a redirect chooses the host: those that may be called even on a private"
                            + " network, such as api.example.com, *.example.com, 10.0.0.5:8443. A record's host gets credentials and headers only if it is listed.")
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(Checks.parsedBy(AllowedHosts::parse))
            .build();

    private HttpProperties() {}

    /** A processor's own properties, followed by the shared ones. */
    public static List<PropertyDescriptor> after(PropertyDescriptor... own) {
        return Stream.concat(
                        Stream.of(own),
                        Stream.of(
                                RESPONSE_PATH,
                                CREDENTIALS,
                                OAUTH,
                                SSL,
                                PROXY,
                                NO_MATCH_CODES,
                                RATE,
                                MAX_RESPONSE_SIZE,
                                READ_ONLY,
                                ALLOWED_HOSTS))
                .toList();
    }

    public static PropertyDescriptor input(String name) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .description("A literal, or a template with placeholders such as {{$.id}}.")
                .dynamic(true)
                .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
                .addValidator(TEMPLATE)
                // A body may carry a template in the server's own language.
                .addValidator(name.startsWith("body") ? Validator.VALID : TemplateChecks.DOUBLE_BRACES)
                .build();
    }

    /** The check reads the whole configuration, and throws IllegalArgumentException at a mistake. */
    public static List<ValidationResult> validate(ValidationContext context, Consumer<Configuration> check) {
        List<ValidationResult> problems = new ArrayList<>();
        Configuration configuration = Configuration.of(context);
        configuration
                .inputProperties()
                .filter(property -> Configuration.isCredentialHeader(property) && !property.isSensitive())
                .filter(property -> Template.parse(configuration.required(property))
                        .placeholders()
                        .isEmpty())
                .forEach(property -> problems.add(Checks.invalid(
                        property.getName(),
                        "it holds a secret in the open. Add it again as a sensitive property, or use Credentials")));
        if (context.getProperty(PROXY).isSet() && Logins.isEnabled(context, PROXY)) {
            ProxyConfiguration proxy = HttpSettings.proxyOf(context);
            if (proxy.getProxyType() == Proxy.Type.SOCKS && proxy.hasCredential()) {
                problems.add(Checks.invalid(
                        PROXY.getName(), "a SOCKS proxy with a login is not supported. Use an HTTP proxy"));
            }
        }
        if (Logins.areReadable(context)) {
            String subject = "Configuration";
            Checks.problemOf(subject, () -> check.accept(configuration))
                    .map(problem ->
                            Checks.invalid(subject, Secrets.hide(problem.getExplanation(), configuration.secrets())))
                    .ifPresent(problems::add);
        }
        return problems;
    }
}
