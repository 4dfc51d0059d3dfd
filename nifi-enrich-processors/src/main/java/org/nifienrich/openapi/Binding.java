package org.nifienrich.openapi;

import io.swagger.v3.oas.models.media.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.http.Api;
import org.nifienrich.http.Authentication;
import org.nifienrich.http.Configuration;
import org.nifienrich.http.HttpProperties;
import org.nifienrich.http.HttpSource;
import org.nifienrich.http.Logins;
import org.nifienrich.http.Placement;
import org.nifienrich.http.ResponseFormat;
import org.nifienrich.http.SingleLookup;
import org.nifienrich.http.Slots;
import org.nifienrich.http.Url;
import org.nifienrich.source.Findings;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.Secrets;
import org.nifienrich.source.Warnings;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;

/** A processor's properties, bound to its operation. Making one finds every mistake that needs no network. */
public final class Binding {
    private static final int OPERATIONS_SHOWN = 300;

    private final Configuration configuration;
    private final Document document;
    private final Operation operation;
    private final Security security;
    private final Authentication authentication;
    private final Targets targets;
    private final FieldType rowType;
    private final @Nullable Batch batch;
    private final Url server;
    private final OperationRequests requests;

    private Binding(Configuration configuration, Document document, @Nullable Url documentUrl) {
        this.configuration = configuration;
        this.document = document;
        operation = document.operation(configuration.text(OpenApiProperties.OPERATION));
        if (operation.jsonResponseType().isEmpty() && !operation.responseTypes().isEmpty()) {
            throw new IllegalArgumentException(
                    operation + " answers with " + String.join(" or ", operation.responseTypes())
                            + ", not JSON. EnrichFromHTTP reads text and web pages");
        }
        Map<String, String> properties = configuration.inputs();
        security = new Security(operation, Logins.from(configuration), properties.keySet());
        authentication = security.authentication();
        targets = new Targets(operation, security.places());
        rowType = RowTypes.at(configuration.text(HttpProperties.RESPONSE_PATH), operation.responseType());
        batch = batchOf(configuration, targets, operation.schemas(), rowType);
        Map<String, Template> templates = new LinkedHashMap<>();
        properties.forEach((name, text) -> templates.put(name, Template.parse(text)));
        Slots slots = new Slots(templates.values());
        Conformer conformer = new Conformer(operation.schemas());
        List<Input> inputs = new ArrayList<>();
        for (Map.Entry<String, Template> property : templates.entrySet()) {
            Target target = targets.find(property.getKey());
            boolean isKey = batch != null && batch.isKey(target);
            Schema<?> schema = batch != null && isKey ? batch.keySchema() : target.schema();
            inputs.add(new Input(
                    isKey && batch != null ? batch.input() : target,
                    schema,
                    property.getValue(),
                    slots,
                    operation.schemas(),
                    conformer));
        }
        targets.checkComplete(
                inputs.stream().map(Input::target).toList(),
                authentication.placements().stream().map(Placement::property).collect(Collectors.toSet()));
        Batch batched = batch;
        if (batched != null && inputs.stream().noneMatch(input -> batched.isKey(input.target()) && input.holdsKey())) {
            throw new IllegalArgumentException("Batch Input needs the dynamic property "
                    + batched.input().property() + ", with the placeholder of one record's key, such as {{$.id}}");
        }
        server = Servers.choose(operation, configuration, documentUrl);
        requests = new OperationRequests(operation, server, slots, inputs, targets);
    }

    /** Checks all that can be checked without fetching the document. */
    public static void check(Configuration configuration, Documents documents) {
        String setting = configuration.required(OpenApiProperties.DOCUMENT);
        if (!Documents.isUrl(setting)) {
            new Binding(configuration, documents.local(setting), null).checkLiterals();
            return;
        }
        Url.of(setting);
        checkBatchPair(configuration);
        Servers.requireChosenForCredentials(configuration, "");
    }

    /** Fetches a document that is at a URL. */
    public static HttpSource source(
            Configuration configuration, Documents documents, RemoteOptions options, Warnings warnings) {
        String setting = configuration.required(OpenApiProperties.DOCUMENT);
        if (!Documents.isUrl(setting)) {
            return new Binding(configuration, documents.local(setting), null).source(options, warnings);
        }
        Url url = Url.of(setting);
        try {
            byte[] text = Api.download(url, DocumentText.MAX_BYTES, configuration, options);
            return new Binding(configuration, Document.of(DocumentText.parse(text, url.toString())), url)
                    .source(options, warnings);
        } catch (IllegalArgumentException e) {
            // The cause is left out, as its message may show a sensitive literal.
            throw new IllegalArgumentException(Secrets.hide(String.valueOf(e.getMessage()), configuration.secrets()));
        }
    }

    private void checkLiterals() {
        try {
            requests.probe(Map.of());
        } catch (InvalidValueException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private HttpSource source(RemoteOptions options, Warnings warnings) {
        Api api = new Api(
                new Api.Plan(requests, authentication, ResponseFormat.JSON, rowType), configuration, options, warnings);
        return new HttpSource(
                api,
                batch == null ? new SingleLookup(api) : new BatchLookup(api, requests, batch, options),
                this::describe);
    }

    private static @Nullable Batch batchOf(
            Configuration configuration, Targets targets, Schemas schemas, FieldType rowType) {
        checkBatchPair(configuration);
        String input = configuration.text(OpenApiProperties.BATCH_INPUT);
        return input == null
                ? null
                : Batch.of(
                        input.strip(),
                        configuration.required(OpenApiProperties.BATCH_KEY_FIELD),
                        targets,
                        schemas,
                        rowType);
    }

    private static void checkBatchPair(Configuration configuration) {
        if ((configuration.text(OpenApiProperties.BATCH_INPUT) == null)
                != (configuration.text(OpenApiProperties.BATCH_KEY_FIELD) == null)) {
            throw new IllegalArgumentException("Batch Input and Batch Key Field are set together, or not at all");
        }
    }

    private void describe(Findings findings) {
        List<Document.Entry> entries = document.entries();
        findings.pass(
                "Operations",
                entries.stream()
                                .limit(OPERATIONS_SHOWN)
                                .map(Document.Entry::toString)
                                .collect(Collectors.joining(", "))
                        + (entries.size() > OPERATIONS_SHOWN
                                ? " and " + (entries.size() - OPERATIONS_SHOWN) + " more"
                                : ""));
        findings.pass("Operation", operation + " on " + server);
        Map<Boolean, List<Target>> inputs =
                targets.listed().stream().collect(Collectors.partitioningBy(targets::isAlwaysRequired));
        findings.pass("Required inputs", describe(inputs.getOrDefault(true, List.of())));
        findings.pass("Optional inputs", describe(inputs.getOrDefault(false, List.of())));
        String sent =
                authentication.placements().stream().map(Placement::toString).collect(Collectors.joining(" and "));
        String explanation = "The operation takes " + security.describe()
                + (sent.isEmpty() ? "" : ". Credentials are sent as " + sent);
        if (security.isSatisfied()) {
            findings.pass("Security", explanation);
        } else {
            findings.warn("Security", explanation + ". What is set does not meet that");
        }
    }

    private String describe(List<Target> inputs) {
        return inputs.isEmpty()
                ? "None"
                : inputs.stream()
                        .map(input ->
                                input.property() + " (" + operation.schemas().describe(input.schema()) + ")")
                        .collect(Collectors.joining(", "));
    }
}
