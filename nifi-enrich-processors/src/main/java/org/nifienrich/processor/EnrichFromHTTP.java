package org.nifienrich.processor;

import com.google.auto.service.AutoService;
import org.apache.nifi.annotation.behavior.DynamicProperties;
import org.apache.nifi.annotation.behavior.DynamicProperty;
import org.apache.nifi.annotation.behavior.SupportsSensitiveDynamicProperties;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.documentation.UseCase;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.Processor;
import org.nifienrich.http.Configuration;
import org.nifienrich.http.Endpoint;
import org.nifienrich.http.UrlEndpoint;
import org.nifienrich.source.RemoteOptions;

@AutoService(Processor.class)
@SupportsSensitiveDynamicProperties
@SeeAlso(EnrichFromOpenAPI.class)
@Tags({"enrich", "lookup", "join", "record", "http", "rest", "api", "json", "xml", "soap", "html"})
@CapabilityDescription(
        "Adds to each record what a URL answers: the fields of a reply in JSON, XML or CSV, text, or a web page."
                + " Many calls run at once, each can carry many keys, equal ones are sent once, pages are followed, and faults are retried.")
@DynamicProperties({
    @DynamicProperty(
            name = "header.<Name>",
            value = "A literal or a template",
            description = "A request header. A literal key or token must be a sensitive property.",
            expressionLanguageScope = ExpressionLanguageScope.ENVIRONMENT),
    @DynamicProperty(
            name = "query.<name>",
            value = "A literal or a template",
            description =
                    "A query parameter, added to the URL's own. A literal key or token must be a sensitive property.",
            expressionLanguageScope = ExpressionLanguageScope.ENVIRONMENT)
})
@UseCase(
        description = "Add the fields of a JSON API's reply to each record",
        keywords = {"rest", "json"},
        configuration = """
                Set "URL" to `https://api.example.com/customers/{{$.customer_id}}`.
                Set "Credentials" to an ApiKeyCredentials service to send a bearer token.
                """)
@UseCase(
        description = "Add the visible text of the page that each record links to",
        keywords = {"page", "scrape"},
        configuration = """
                Set "URL" to `{{$.link}}`, "Response Format" to `HTML Text` and "Output Path" to `page_text`.
                """)
@UseCase(
        description = "Embed 100 texts in one call",
        keywords = {"batch", "bulk", "embedding"},
        configuration = """
                Set "Method" to `POST`, "Treat As Read-Only" to `true` and "Request Body" to `{"model": "small", "input": {{batch}}}`.
                Set "Batch Item" to `{{$.text}}`, "Batch Path" to `$.data` and "Batch Key Field" to `index`.
                Set "Result Fields" to `embedding`.
                """)
public final class EnrichFromHTTP extends AbstractHttpEnrichProcessor {
    public EnrichFromHTTP() {
        super(UrlEndpoint.FIRST, UrlEndpoint.LATER, UrlEndpoint.BATCH_ITEM);
    }

    @Override
    protected PropertyDescriptor getSupportedDynamicPropertyDescriptor(String name) {
        return UrlEndpoint.dynamic(name);
    }

    @Override
    void check(Configuration configuration) {
        UrlEndpoint.of(configuration, getLogger());
    }

    @Override
    Endpoint endpoint(Configuration configuration, RemoteOptions options) {
        return UrlEndpoint.of(configuration, getLogger());
    }
}
