package org.nifienrich.processor;

import com.google.auto.service.AutoService;
import java.util.Collection;
import java.util.Map;
import org.apache.nifi.annotation.behavior.DynamicProperty;
import org.apache.nifi.annotation.behavior.SupportsSensitiveDynamicProperties;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.documentation.UseCase;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.Processor;
import org.nifienrich.api.FieldType;
import org.nifienrich.http.Api;
import org.nifienrich.http.Authentication;
import org.nifienrich.http.Configuration;
import org.nifienrich.http.HttpProperties;
import org.nifienrich.http.HttpSource;
import org.nifienrich.http.Logins;
import org.nifienrich.http.ResponseFormat;
import org.nifienrich.http.SingleLookup;
import org.nifienrich.http.TemplatedRequests;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.source.TemplateChecks;
import org.nifienrich.source.Warnings;

@AutoService(Processor.class)
@SupportsSensitiveDynamicProperties
@SeeAlso(EnrichFromOpenAPI.class)
@Tags({"enrich", "lookup", "join", "record", "http", "rest", "api", "json", "html"})
@CapabilityDescription("Adds to each record what a URL answers: text, the fields of a JSON reply, or a web page."
        + " Many calls run at once, equal ones are sent once, and faults are retried.")
@DynamicProperty(
        name = "header.<Name>",
        value = "A literal or a template",
        description = "A request header. A literal Authorization or Cookie must be a sensitive property.",
        expressionLanguageScope = ExpressionLanguageScope.ENVIRONMENT)
@UseCase(
        description = "Add the fields of a JSON API's reply to each record",
        keywords = {"rest", "json"},
        configuration = """
                Set "URL" to `https://api.example.com/customers/{{$.customer_id}}` and "Response Format" to `JSON`.
                Set "Credentials" to an ApiKeyCredentials service to send a bearer token.
                """)
@UseCase(
        description = "Add the visible text of the page that each record links to",
        keywords = {"page", "scrape"},
        configuration = """
                Set "URL" to `{{$.link}}`, "Response Format" to `HTML Text` and "Output Path" to `page_text`.
                """)
public final class EnrichFromHTTP extends AbstractRemoteEnrichProcessor {
    private static final PropertyDescriptor URL = new PropertyDescriptor.Builder()
            .name("URL")
            .description("The address, with {{$.field}} for a field and @attribute.name for an attribute:"
                    + " https://api.example.com/users/{{$.id}}. Values are encoded for you, unless one is the whole URL."
                    + " For a header, add a property named header.<Name>.")
            .required(true)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(HttpProperties.TEMPLATE)
            .addValidator(TemplateChecks.DOUBLE_BRACES)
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
    private static final PropertyDescriptor RESPONSE_FORMAT = new PropertyDescriptor.Builder()
            .name("Response Format")
            .description(
                    "What the reply becomes. Choose JSON to add its fields to the record; text goes to Output Path, or to the field enrichment.")
            .required(true)
            .allowableValues(ResponseFormat.class)
            .defaultValue(ResponseFormat.TEXT)
            .build();

    public EnrichFromHTTP() {
        super(HttpProperties.after(URL, METHOD, REQUEST_BODY, RESPONSE_FORMAT), HttpProperties.DEFAULT_CONCURRENCY);
    }

    @Override
    protected PropertyDescriptor getSupportedDynamicPropertyDescriptor(String name) {
        return HttpProperties.input(name);
    }

    @Override
    protected Collection<ValidationResult> validateSource(ValidationContext context) {
        return HttpProperties.validate(context, EnrichFromHTTP::planOf);
    }

    @Override
    protected RemoteSource createRemoteSource(ProcessContext context, RemoteOptions options, Warnings warnings) {
        Configuration configuration = Configuration.of(context);
        Api api = new Api(planOf(configuration), configuration, options, warnings);
        return new HttpSource(api, new SingleLookup(api), findings -> {});
    }

    private static Api.Plan planOf(Configuration configuration) {
        Map<String, String> headers = configuration.inputs();
        ResponseFormat format =
                configuration.context().getProperty(RESPONSE_FORMAT).asAllowableValue(ResponseFormat.class);
        TemplatedRequests requests = new TemplatedRequests(
                configuration.required(METHOD), configuration.required(URL), headers, configuration.text(REQUEST_BODY));
        requests.check(configuration, format);
        return new Api.Plan(
                requests,
                Authentication.usual(Logins.from(configuration), headers.keySet()),
                format,
                FieldType.Scalar.ANY);
    }
}
