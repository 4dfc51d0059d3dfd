package org.nifienrich.http;

import com.google.common.primitives.Doubles;
import java.net.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.components.Validator;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.oauth2.OAuth2AccessTokenProvider;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.proxy.ProxyConfiguration;
import org.apache.nifi.proxy.ProxyConfigurationService;
import org.apache.nifi.ssl.SSLContextProvider;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Credentials;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.TemplateChecks;
import org.nifienrich.http.reply.NextPage;
import org.nifienrich.http.reply.ReplyErrors;
import org.nifienrich.http.reply.ReplyPath;
import org.nifienrich.http.request.AllowedHosts;
import org.nifienrich.http.request.PageInput;
import org.nifienrich.source.Secrets;
import org.nifienrich.template.Lists;
import org.nifienrich.template.Template;

/** The properties that EnrichFromHTTP and EnrichFromOpenAPI share. */
public final class HttpProperties {
    private static final double SLOWEST_RATE = 0.0001;
    private static final int MOST_PAGES = 100_000;
    /** How Match Criteria and JSONPath name a field. In a template, these are only letters. */
    private static final Pattern BARE_FIELD = Pattern.compile("(?:event|\\$)((?:\\.[\\p{L}\\p{N}_]+|\\[[^\\]?]+])+)");

    /** For text with placeholders, where Expression Language sees no attributes. */
    public static final Validator TEMPLATE = (subject, input, context) -> {
        ValidationResult expressions = TemplateChecks.EXPRESSIONS.validate(subject, input, context);
        return expressions.isValid() ? Checks.parsedBy(Template::parse).validate(subject, input, context) : expressions;
    };

    public static final PropertyDescriptor CREDENTIALS = Descriptors.service(
                    "Credentials",
                    "A UsernamePasswordCredentials, sent as Basic, or an ApiKeyCredentials, sent as a bearer token."
                            + " An OpenAPI operation's security scheme, where it has one, decides how they are sent.",
                    Credentials.class)
            .build();
    public static final PropertyDescriptor OAUTH = Descriptors.service(
                    "OAuth2 Access Token Provider",
                    "For an API that takes OAuth2: the service that fetches the bearer token.",
                    OAuth2AccessTokenProvider.class)
            .build();
    static final PropertyDescriptor SSL = Descriptors.service(
                    "SSL Context Service",
                    "The authorities to trust and, for mutual TLS, the client certificate. Empty trusts what Java trusts.",
                    SSLContextProvider.class)
            .build();
    static final PropertyDescriptor PROXY = Descriptors.service(
                    "Proxy Configuration Service",
                    "An HTTP proxy, with or without a login, or a SOCKS proxy without one.",
                    ProxyConfigurationService.class)
            .build();
    public static final PropertyDescriptor RESPONSE_PATH = Descriptors.parsed(
                    "Response Path",
                    "A JSONPath to the rows in the reply, such as $.data or $[?(@.valid == true)]. An array is"
                            + " several rows, and nothing selected is a miss. Empty takes the whole reply.",
                    ReplyPath::check)
            .build();
    static final PropertyDescriptor ERROR_PATH = Descriptors.parsed(
                    "Error Path",
                    "A JSONPath to an error that the API reports under a success status. Whatever it selects fails the record with that"
                            + " text. $.errors also covers error, error_message and a SOAP fault. An empty string turns this off.",
                    ReplyPath::check)
            .defaultValue(ReplyErrors.USUAL_PATH)
            .build();
    static final PropertyDescriptor NO_MATCH_ERROR = Descriptors.parsed(
                    "No Match Error",
                    "A regular expression. An error in a reply without rows is a miss if one of its texts matches this"
                            + " whole, ignoring case. An empty string makes every error a failure.",
                    Pattern::compile)
            .defaultValue("not[ _]found|no[ _]results?|zero[ _]results")
            .build();
    public static final PropertyDescriptor NEXT_PAGE = Descriptors.parsed(
                    "Next Page",
                    "How to get the next page of a list of rows. Empty follows a Link header, and fails a record whose reply has"
                            + " any other sign of more. None says that the API has no pages. $.next is a JSONPath to the next URL."
                            + " cursor = $.meta.next or cursor = header.X-Next sends that value as the parameter cursor."
                            + " page = +1 and offset = +rows count up from the first request's value.",
                    text -> NextPage.parse(text, PageInput::of))
            .build();
    static final PropertyDescriptor MAX_PAGES = Descriptors.number(
                    "Max Pages",
                    "A key whose rows have more pages fails its record. 1 takes only the first page, on purpose.",
                    1,
                    MOST_PAGES)
            .required(true)
            .defaultValue("100")
            .build();
    public static final PropertyDescriptor NO_MATCH_CODES = Descriptors.parsed(
                    "No Match Status Codes",
                    "The statuses that mean that nothing matches, such as 404, 410. They count only where the URL holds a"
                            + " value of the record, or an OpenAPI operation declares them. A 204 always counts.",
                    HttpProperties::statuses)
            .defaultValue("404")
            .build();
    static final PropertyDescriptor RATE = Descriptors.parsed(
                    "Max Requests Per Second",
                    "The most requests that this processor sends on each node, evenly spaced, such as 50 or 0.5."
                            + " Retries, redirects and pages count. Empty sends as fast as the API allows, and slows down when it answers 429.",
                    HttpProperties::interval)
            .build();
    static final PropertyDescriptor MAX_RESPONSE_SIZE = new PropertyDescriptor.Builder()
            .name("Max Response Size")
            .description("A reply that is larger after decompression fails its record.")
            .required(true)
            .defaultValue("10 MB")
            .addValidator(StandardValidators.createDataSizeBoundsValidator(1, 1L << 30))
            .build();
    public static final PropertyDescriptor READ_ONLY = Descriptors.flag(
                    "Treat As Read-Only",
                    "Set to true where a POST, PUT or DELETE only reads, so that it is cached, retried and paged as GET is, and equal requests are sent once."
                            + " Otherwise it is sent for each record, and retried only after a 429 or a refused connection.",
                    false)
            .build();
    static final PropertyDescriptor ALLOWED_HOSTS = Descriptors.parsed(
                    "Allowed Hosts",
                    "Needed only where a record or a redirect chooses the host: those that may be called even on a private"
                            + " network, such as api.example.com, *.example.com, 10.0.0.5:8443. A record's host gets credentials and headers only if it is listed.",
                    AllowedHosts::parse)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .build();

    /** The groups in which the dialogs show these. */
    public static final List<PropertyDescriptor> ROWS = List.of(NEXT_PAGE, MAX_PAGES, ERROR_PATH, NO_MATCH_ERROR);

    public static final List<PropertyDescriptor> CONNECTION =
            List.of(SSL, PROXY, ALLOWED_HOSTS, RATE, MAX_RESPONSE_SIZE);

    private HttpProperties() {}

    public static PropertyDescriptor input(String name) {
        // A body may carry a template in the server's own language.
        return input(name, name.startsWith("body") ? Validator.VALID : TemplateChecks.DOUBLE_BRACES);
    }

    static PropertyDescriptor input(String name, Validator braces) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .description("A literal, or a template with placeholders such as {{$.id}}.")
                .dynamic(true)
                .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
                .addValidator(TEMPLATE)
                .addValidator(HttpProperties::checkIsNoBareField)
                .addValidator(braces)
                .build();
    }

    static ValidationResult checkIsNoBareField(String subject, String input, ValidationContext context) {
        Matcher field = BARE_FIELD.matcher(input.strip());
        return field.matches()
                ? Checks.invalid(
                        subject, "it would be sent as those letters. Write the field as {{$" + field.group(1) + "}}")
                : Validator.VALID.validate(subject, input, context);
    }

    static Set<Integer> statuses(@Nullable String text) {
        Set<Integer> statuses = new HashSet<>();
        for (String status : Lists.split(text)) {
            if (!status.matches("[2-5]\\d\\d") || status.equals("401")) {
                throw new IllegalArgumentException(
                        "'" + status + "' is not a status that can mean a miss, such as 404 or 410");
            }
            statuses.add(Integer.valueOf(status));
        }
        return statuses;
    }

    static Duration interval(@Nullable String perSecond) {
        if (perSecond == null || perSecond.isBlank() || perSecond.strip().equalsIgnoreCase("unlimited")) {
            return Duration.ZERO;
        }
        Double rate = Doubles.tryParse(perSecond.strip());
        if (rate == null || rate.isNaN() || rate < SLOWEST_RATE) {
            throw new IllegalArgumentException(
                    "it must be a positive number, such as 50 or 0.5, or empty for no limit");
        }
        return Duration.ofNanos((long) Math.ceil(1e9 / rate));
    }

    /**
     * Checks what the properties mean together.
     *
     * @param applied see {@link Configuration#applied}
     * @param check reads the whole configuration, and throws IllegalArgumentException at a mistake
     */
    public static List<ValidationResult> validate(
            ValidationContext context, Set<String> applied, Consumer<Configuration> check) {
        List<ValidationResult> problems = new ArrayList<>();
        Configuration configuration = Configuration.of(context, context.getProperties(), applied);
        if (context.getProperty(PROXY).isSet() && isEnabled(context, PROXY)) {
            ProxyConfiguration proxy = configuration.proxy();
            if (proxy.getProxyType() == Proxy.Type.SOCKS && proxy.hasCredential()) {
                problems.add(Checks.invalid(
                        PROXY.getName(), "a SOCKS proxy with a login is not supported. Use an HTTP proxy"));
            }
        }
        // A service that is not enabled cannot be asked, and NiFi reports that itself.
        if (configuration.properties().keySet().stream()
                .filter(property -> property.getControllerServiceDefinition() == Credentials.class)
                .allMatch(property -> isEnabled(context, property))) {
            String subject = "Configuration";
            Checks.problemOf(subject, () -> check.accept(configuration))
                    .map(problem -> Checks.invalid(
                            subject, Secrets.hide(problem.getExplanation(), configuration.secrets(Set.of()))))
                    .ifPresent(problems::add);
        }
        return problems;
    }

    private static boolean isEnabled(ValidationContext context, PropertyDescriptor property) {
        ControllerService service = context.getProperty(property).asControllerService();
        return service != null && context.getControllerServiceLookup().isControllerServiceEnabled(service);
    }
}
