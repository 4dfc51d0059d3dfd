package org.nifienrich.processor;

import com.google.auto.service.AutoService;
import org.apache.nifi.annotation.behavior.DynamicProperties;
import org.apache.nifi.annotation.behavior.DynamicProperty;
import org.apache.nifi.annotation.behavior.Restricted;
import org.apache.nifi.annotation.behavior.Restriction;
import org.apache.nifi.annotation.behavior.SupportsSensitiveDynamicProperties;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.documentation.UseCase;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.RequiredPermission;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.Processor;
import org.nifienrich.http.Configuration;
import org.nifienrich.http.Endpoint;
import org.nifienrich.openapi.Binding;
import org.nifienrich.openapi.Documents;
import org.nifienrich.openapi.OpenApiProperties;
import org.nifienrich.source.RemoteOptions;

@AutoService(Processor.class)
@SupportsSensitiveDynamicProperties
@Restricted(
        restrictions =
                @Restriction(
                        requiredPermission = RequiredPermission.READ_FILESYSTEM,
                        explanation =
                                "OpenAPI Document can name any file that NiFi can read, and messages show parts of it."))
@SeeAlso(EnrichFromHTTP.class)
@Tags({"enrich", "lookup", "join", "record", "openapi", "swagger", "rest", "api", "http"})
@CapabilityDescription(
        "Adds to each record the typed fields that an operation of an OpenAPI or Swagger document answers."
                + " Many calls run at once, each can carry many keys, and faults are retried. Verify lists the inputs and the result fields.")
@DynamicProperties({
    @DynamicProperty(
            name = "path.<name>, query.<name>, header.<Name>, cookie.<name>, body.<field> or body",
            value = "A literal or a template",
            description = "An input of the operation. A lone placeholder keeps its list or object value.",
            expressionLanguageScope = ExpressionLanguageScope.ENVIRONMENT),
    @DynamicProperty(
            name = "credentials.<scheme>",
            value = "A credentials service",
            description = "The credentials for one security scheme, where the operation needs several at once.")
})
@UseCase(
        description = "Add a customer's details from a REST API to each order",
        keywords = {"rest", "openapi"},
        configuration = """
                Set "OpenAPI Document" to the API's document and "Operation" to `getCustomer`.
                Add the property `path.id` with the value `{{$.customer_id}}`.
                Set "Credentials", and "Server URL" to where they may go.
                """)
@UseCase(
        description = "Look up many keys in one call",
        keywords = {"batch", "bulk"},
        configuration = """
                Choose an operation that takes a list, and add the property `query.ids` with the value `{{$.customer_id}}`.
                Set "Batch Input" to `query.ids`, "Batch Key Field" to `id` and "Response Path" to `$.data`.
                """)
public final class EnrichFromOpenAPI extends AbstractHttpEnrichProcessor {
    private final Documents documents = new Documents();

    public EnrichFromOpenAPI() {
        super(OpenApiProperties.FIRST, OpenApiProperties.LATER, OpenApiProperties.BATCH_INPUT);
    }

    @Override
    protected PropertyDescriptor getSupportedDynamicPropertyDescriptor(String name) {
        return OpenApiProperties.dynamic(name);
    }

    @Override
    void check(Configuration configuration) {
        Binding.check(configuration, documents, JoinProperties.epochUnit(configuration.context()));
    }

    @Override
    Endpoint endpoint(Configuration configuration, RemoteOptions options) {
        return Binding.of(configuration, documents, options);
    }
}
