package org.nifienrich.openapi;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.http.Batching;
import org.nifienrich.http.Configuration;
import org.nifienrich.http.Endpoint;
import org.nifienrich.http.HttpProperties;
import org.nifienrich.http.auth.Authentication;
import org.nifienrich.http.auth.Placement;
import org.nifienrich.http.reply.JsonDocuments;
import org.nifienrich.http.reply.NextPage;
import org.nifienrich.http.reply.ResponseFormat;
import org.nifienrich.http.request.Slots;
import org.nifienrich.http.request.Url;
import org.nifienrich.source.Findings;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.template.Template;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;

/** A processor's properties, bound to its operation. Making one finds every mistake that needs no network. */
public final class Binding {
    private final @Nullable Url documentUrl;
    private final Operation operation;
    private final Conformer conformer;
    private final Security security;
    private final Authentication authentication;
    private final Targets targets;
    private final @Nullable BatchInput batch;
    private final OperationRequests firstRequests;
    private final Endpoint endpoint;

    private Binding(Configuration configuration, Document document, @Nullable Url documentUrl, EpochUnit epochUnit) {
        this.documentUrl = documentUrl;

        operation = document.operation(configuration.text(OpenApiProperties.OPERATION));
        if (operation.jsonResponseType().isEmpty() && !operation.responseTypes().isEmpty()) {
            throw new IllegalArgumentException(
                    operation + " answers with " + String.join(" or ", operation.responseTypes())
                            + ", not JSON. EnrichFromHTTP reads XML, CSV, text and web pages");
        }
        conformer = new Conformer(operation.schemas(), epochUnit);
        security = new Security(
                operation, configuration.logins(), configuration.inputs().keySet());
        configuration.checkSecrets(security.places());
        authentication = security.authentication();
        targets = new Targets(operation, security.places());
        Batching batching = Batching.of(configuration, OpenApiProperties.BATCH_INPUT);
        FieldType rowType =
                RowTypes.of(configuration.text(HttpProperties.RESPONSE_PATH), batching, operation.responseType());
        batch = batching == null
                ? null
                : BatchInput.of(
                        configuration.required(OpenApiProperties.BATCH_INPUT).strip(), targets, operation.schemas());
        firstRequests = requests(configuration);
        checkInputs(firstRequests.inputs());
        NextPage nextPage = NextPage.parse(configuration.text(HttpProperties.NEXT_PAGE), targets::pageInput);
        nextPage.checkStart(firstRequests);
        endpoint = new Endpoint(
                this::requests,
                authentication,
                ResponseFormat.JSON,
                new JsonDocuments(),
                nextPage,
                rowType,
                batching,
                security.places(),
                Servers.comparePaths(operation, configuration),
                this::describe);
    }

    /** Checks all that can be checked without fetching the document. */
    public static void check(Configuration configuration, Documents documents, EpochUnit epochUnit) {
        String setting = configuration.required(OpenApiProperties.DOCUMENT);
        if (!Url.isMeant(setting)) {
            new Binding(configuration, documents.local(setting), null, epochUnit).checkLiterals();
            return;
        }
        Url.of(setting);
        configuration.checkSecrets(Set.of());
        Servers.requireChosenForCredentials(configuration, Set.of(), "");
    }

    /** Fetches a document that is at a URL. */
    public static Endpoint of(Configuration configuration, Documents documents, RemoteOptions options) {
        String setting = configuration.required(OpenApiProperties.DOCUMENT);
        Url url = Url.isMeant(setting) ? Url.of(setting) : null;
        Document document = url == null
                ? documents.local(setting)
                : Documents.fetch(url, configuration.transport(options, Set.of()));
        return new Binding(configuration, document, url, options.epochUnit()).endpoint;
    }

    private OperationRequests requests(Configuration configuration) {
        Map<String, Template> templates = new LinkedHashMap<>();
        configuration.inputs().forEach((name, text) -> templates.put(name, Template.parse(text)));
        Slots slots = new Slots(templates.values());
        List<Input> inputs = new ArrayList<>();
        List<Template> shared = new ArrayList<>();
        templates.forEach((name, template) -> {
            Target target = targets.find(name);
            inputs.add(
                    batch != null && batch.isKey(target)
                            ? new Input(
                                    batch.input(), batch.keySchema(), template, slots, operation.schemas(), conformer)
                            : new Input(target, target.schema(), template, slots, operation.schemas(), conformer));
            if (batch == null || !batch.variesByKey(target)) {
                shared.add(template);
            }
        });
        targets.checkComplete(
                inputs.stream().map(Input::target).toList(),
                authentication.placements().stream().map(Placement::property).collect(Collectors.toSet()));
        Url server = Servers.choose(operation, configuration, security.places(), documentUrl);
        return new OperationRequests(operation, server, slots, inputs, targets, Slots.attributesIn(shared), batch);
    }

    private void checkInputs(List<Input> inputs) {
        BatchInput batched = batch;
        if (batched != null && inputs.stream().noneMatch(input -> batched.isKey(input.target()) && input.holdsKey())) {
            throw new IllegalArgumentException("Batch Input needs the dynamic property "
                    + batched.input().property() + ", with the placeholder of one record's key, such as {{$.id}}");
        }
    }

    private void checkLiterals() {
        try {
            firstRequests.probe(Map.of());
        } catch (InvalidValueException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private void describe(Findings findings) {
        findings.pass(
                "Operation", operation.method() + " " + firstRequests.outline().url());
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
