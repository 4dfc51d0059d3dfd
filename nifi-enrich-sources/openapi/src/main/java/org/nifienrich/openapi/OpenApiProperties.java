package org.nifienrich.openapi;

import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.components.resource.ResourceCardinality;
import org.apache.nifi.components.resource.ResourceType;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.util.StandardValidators;
import org.nifienrich.api.Credentials;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.http.HttpProperties;
import org.nifienrich.http.auth.Logins;

/** The properties of EnrichFromOpenAPI. */
public final class OpenApiProperties {
    static final PropertyDescriptor DOCUMENT = new PropertyDescriptor.Builder()
            .name("OpenAPI Document")
            .description("OpenAPI 3 or Swagger 2.0, in JSON or YAML: a file, a NiFi asset, a URL or pasted text."
                    + " A URL is fetched at each start and by Verify.")
            .required(true)
            .identifiesExternalResource(
                    ResourceCardinality.SINGLE, ResourceType.FILE, ResourceType.URL, ResourceType.TEXT)
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();
    static final PropertyDescriptor OPERATION = new PropertyDescriptor.Builder()
            .name("Operation")
            .description(
                    "An operationId, or a method and a path such as GET /customers/{id}. While it is empty or wrong,"
                            + " Verify lists the operations, and so does the processor's warning unless the document is at a URL. Then add a property for each input, such as path.id with the value {{$.customer_id}}.")
            .addValidator(Validator.VALID)
            .build();
    static final PropertyDescriptor SERVER_URL = new PropertyDescriptor.Builder()
            .name("Server URL")
            .description(
                    "Replaces the document's whole server URL, base path included. Empty takes the operation's first"
                            + " server. Required with credentials, so that no document chooses where they go.")
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(HttpProperties.TEMPLATE)
            .addValidator(Checks.parsedBy(Servers::parse))
            .build();
    public static final PropertyDescriptor BATCH_INPUT = new PropertyDescriptor.Builder()
            .name("Batch Input")
            .description("For an operation that takes a list of keys: that input, such as query.ids or body.items[].id."
                    + " Its dynamic property gives one record's key, and keys then travel Batch Size (100) at a time.")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();

    /** What a first flow needs. */
    public static final List<PropertyDescriptor> FIRST = List.of(
            DOCUMENT,
            OPERATION,
            SERVER_URL,
            HttpProperties.CREDENTIALS,
            HttpProperties.OAUTH,
            HttpProperties.RESPONSE_PATH);

    public static final List<PropertyDescriptor> LATER = Stream.of(
                    HttpProperties.ROWS, List.of(HttpProperties.NO_MATCH_CODES, HttpProperties.READ_ONLY))
            .flatMap(List::stream)
            .toList();

    private OpenApiProperties() {}

    public static PropertyDescriptor dynamic(String name) {
        return name.startsWith(Logins.PREFIX)
                ? Descriptors.service(name, "The credentials for this security scheme.", Credentials.class)
                        .dynamic(true)
                        .build()
                : HttpProperties.input(name);
    }
}
