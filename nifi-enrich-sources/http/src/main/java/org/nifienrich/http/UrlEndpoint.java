package org.nifienrich.http;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.PropertyValue;
import org.apache.nifi.components.Validator;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.nifienrich.api.FieldType;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.TemplateChecks;
import org.nifienrich.http.auth.Authentication;
import org.nifienrich.http.reply.DocumentParser;
import org.nifienrich.http.reply.JsonDocuments;
import org.nifienrich.http.reply.NextPage;
import org.nifienrich.http.reply.RecordDocuments;
import org.nifienrich.http.reply.ResponseFormat;
import org.nifienrich.http.request.AllowedHosts;
import org.nifienrich.http.request.BatchItem;
import org.nifienrich.http.request.PageInput;
import org.nifienrich.http.request.SecretNames;
import org.nifienrich.http.request.TemplatedRequests;
import org.nifienrich.http.request.UrlTemplate;
import org.nifienrich.template.Template;

/** The properties of EnrichFromHTTP, and what they mean together. */
public final class UrlEndpoint {
    static final String URL_NAME = "URL";

    /** Two slashes after the host, or after a segment that commonly ends a base URL. */
    private static final Pattern AFTER_BASE =
            Pattern.compile("(?i)^(https?://[^/?#]+(?:[^?#]*?/(?:api|rest|v\\d[\\w.]*))??)//(?!/)");
    /** The first two slashes of the path, unless they are those of a URL within it. */
    private static final Pattern AFTER_EXPRESSION = Pattern.compile("(?i)^(https?://[^?#]*?[^:/?#])//(?!/)");

    private static final Validator BRACES = (subject, input, context) ->
            TemplateChecks.DOUBLE_BRACES.validate(subject, input.replace(BatchItem.MARK, ""), context);

    private static final PropertyDescriptor URL = new PropertyDescriptor.Builder()
            .name(URL_NAME)
            .description("The address, with {{$.field}} for a field and @attribute.name for an attribute:"
                    + " https://api.example.com/users/{{$.id}}. Values are encoded for you, unless one is the whole URL."
                    + " For a header, add a property named header.<Name>.")
            .required(true)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(HttpProperties.TEMPLATE)
            .addValidator(BRACES)
            .addValidator(TemplateChecks.URL_BRACES)
            .build();
    private static final PropertyDescriptor METHOD = new PropertyDescriptor.Builder()
            .name("Method")
            .description(
                    "The HTTP method. Any but GET is sent once for each record, unless Treat As Read-Only is true.")
            .required(true)
            .allowableValues("GET", "POST", "PUT", "DELETE")
            .defaultValue("GET")
            .build();
    private static final PropertyDescriptor REQUEST_BODY = new PropertyDescriptor.Builder()
            .name("Request Body")
            .description(
                    "The body, with placeholders: {\"name\": \"{{$.name}}\", \"tags\": {{$.tags}}}. Values are escaped for you."
                            + " It is JSON, unless the property header.Content-Type names a form, XML or plain text.")
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(HttpProperties.TEMPLATE)
            .build();
    public static final PropertyDescriptor BATCH_ITEM = new PropertyDescriptor.Builder()
            .name("Batch Item")
            .description("For an API that takes many keys at once: one record's part of the request, such as {{$.id}}."
                    + " Write {{batch}} where the items go, in the URL, a query.<name> property or Request Body."
                    + " Keys then travel Batch Size (100) at a time.")
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(HttpProperties.TEMPLATE)
            .addValidator(HttpProperties::checkIsNoBareField)
            .build();
    private static final PropertyDescriptor RESPONSE_FORMAT = new PropertyDescriptor.Builder()
            .name("Response Format")
            .description(
                    "What the reply becomes. JSON and Record Reader add its fields to the record; text goes to Output Path, or to the field enrichment.")
            .required(true)
            .allowableValues(ResponseFormat.class)
            .defaultValue(ResponseFormat.JSON)
            .build();
    private static final PropertyDescriptor RESPONSE_READER = Descriptors.service(
                    "Response Reader",
                    "Reads each reply, such as an XMLReader for XML and SOAP, or a CSVReader.",
                    RecordReaderFactory.class)
            .required(true)
            .dependsOn(RESPONSE_FORMAT, ResponseFormat.RECORD_READER)
            .build();

    /** What a first flow needs. */
    public static final List<PropertyDescriptor> FIRST = List.of(
            URL,
            METHOD,
            REQUEST_BODY,
            Descriptors.shownWith(HttpProperties.READ_ONLY, METHOD, "POST", "PUT", "DELETE"),
            HttpProperties.CREDENTIALS,
            HttpProperties.OAUTH,
            RESPONSE_FORMAT,
            RESPONSE_READER,
            HttpProperties.RESPONSE_PATH);

    public static final List<PropertyDescriptor> LATER = Stream.concat(
                    HttpProperties.ROWS.stream()
                            .map(property -> Descriptors.shownWith(property, RESPONSE_FORMAT, "JSON", "Record Reader")),
                    Stream.of(HttpProperties.NO_MATCH_CODES))
            .toList();

    private UrlEndpoint() {}

    /** Finds every mistake that needs no network. */
    public static Endpoint of(Configuration configuration, ComponentLog log) {
        ResponseFormat format =
                configuration.context().getProperty(RESPONSE_FORMAT).asAllowableValue(ResponseFormat.class);
        configuration.checkSecrets(Set.of());
        checkNoSecretIn(Objects.requireNonNull(configuration.properties().get(URL)));
        TemplatedRequests requests = requests(configuration);
        if (format.isWebPage() && Strings.CI.startsWith(requests.outline().url(), "http:")) {
            throw new IllegalArgumentException(
                    "A web page is read only over HTTPS. Use an https:// URL, or Response Format Text");
        }
        if (!format.hasRows() && StringUtils.isNotBlank(configuration.text(HttpProperties.RESPONSE_PATH))) {
            throw new IllegalArgumentException("Response Path needs Response Format JSON or Record Reader");
        }
        Batching batching = Batching.of(configuration, BATCH_ITEM);
        if (batching != null && !format.hasRows()) {
            throw new IllegalArgumentException("Batch Item needs Response Format JSON or Record Reader");
        }
        if (batching != null && batching.path() == null && !requests.hasItemOfOneValue()) {
            throw new IllegalArgumentException(
                    "Rows can echo only a Batch Item with one placeholder. For more, set Batch Path");
        }
        requests.check(configuration.hasCredentials(Set.of()));
        Authentication authentication = Authentication.usual(
                configuration.logins(), configuration.inputs().keySet());
        NextPage nextPage =
                NextPage.parse(format.hasRows() ? configuration.text(HttpProperties.NEXT_PAGE) : null, PageInput::of);
        nextPage.checkStart(requests);
        PropertyValue readers = configuration.context().getProperty(RESPONSE_READER);
        DocumentParser parser = format == ResponseFormat.RECORD_READER
                ? new RecordDocuments(readers.asControllerService(RecordReaderFactory.class), log)
                : new JsonDocuments();
        return new Endpoint(
                UrlEndpoint::requests,
                authentication,
                format,
                parser,
                nextPage,
                format.hasRows() ? FieldType.Scalar.ANY : FieldType.Scalar.TEXT,
                batching,
                Set.of(),
                Optional.empty(),
                findings -> {});
    }

    public static PropertyDescriptor dynamic(String name) {
        return HttpProperties.input(name, BRACES);
    }

    /** A base URL that ends in a slash doubles the one after it. Other doubled slashes may be meant, and are kept. */
    private static String urlOf(Configuration now) {
        boolean startsWithExpression = Strings.CS.startsWith(now.properties().get(URL), "${");
        return (startsWithExpression ? AFTER_EXPRESSION : AFTER_BASE)
                .matcher(now.required(URL).strip())
                .replaceFirst("$1/");
    }

    private static void checkNoSecretIn(String url) {
        for (Map.Entry<String, Template> parameter : UrlTemplate.parametersOf(url)) {
            String property = parameter.getKey();
            String value = parameter.getValue().toString();
            if (parameter.getValue().placeholders().isEmpty()
                    && Configuration.isLiteral(value)
                    && SecretNames.NONE.isSecret(property, value)) {
                throw new IllegalArgumentException("URL holds a secret in the open. Take "
                        + StringUtils.substringAfter(property, ".") + " out of it, and add " + property
                        + " as a sensitive property");
            }
        }
    }

    private static TemplatedRequests requests(Configuration now) {
        return new TemplatedRequests(
                now.required(METHOD),
                urlOf(now),
                now.inputs(),
                now.text(REQUEST_BODY),
                now.text(BATCH_ITEM),
                AllowedHosts.parse(now.text(HttpProperties.ALLOWED_HOSTS)));
    }
}
