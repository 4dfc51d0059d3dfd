package org.nifienrich.openapi;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.http.request.Bodies;

/**
 * Cuts one operation out of a document, as an OpenAPI 3.1 document with no outside reference, and has swagger-parser read
 * that. The parser is never asked to resolve, as it would fetch URLs and stumble over other operations.
 */
final class OperationReader {
    private static final ObjectMapper TREES = new ObjectMapper();

    private final References references;
    private final DocumentNode root;
    private final Document.Entry entry;
    private final SchemaCopier schemas;
    private final @Nullable Swagger2 swagger;

    OperationReader(References references, DocumentNode root, Document.Entry entry) {
        this.references = references;
        this.root = root;
        this.entry = entry;
        this.schemas = new SchemaCopier(references);
        this.swagger = root.get("openapi").exists() ? null : new Swagger2(root, entry.operation(), schemas);
    }

    Operation read() {
        Map<String, Object> operation = new LinkedHashMap<>();
        List<DocumentNode> parameters = parameters();
        if (swagger != null) {
            operation.putAll(swagger.upgrade(parameters));
        } else {
            operation.put("parameters", parameters.stream().map(this::parameter).toList());
            DocumentNode body = references.follow(entry.operation().get("requestBody"));
            if (body.exists()) {
                operation.put(
                        "requestBody", Map.of("required", body.get("required").isTrue(), "content", content(body)));
            }
        }
        operation.put("responses", responses());
        List<List<String>> security = entry.operation().get("security").or(root.get("security")).elements().stream()
                .map(alternative -> List.copyOf(alternative.fields().keySet()))
                .toList();
        Map<String, Object> cut = Map.of(
                "openapi", "3.1.0",
                "info", Map.of("title", "One operation", "version", "1"),
                "paths", Map.of("/", Map.of("post", operation)),
                "components", Map.of("schemas", schemas.table(), "securitySchemes", schemes(security)));
        SwaggerParseResult result = new OpenAPIV3Parser().parseJsonNode(null, TREES.valueToTree(cut));
        OpenAPI parsed = result.getOpenAPI();
        if (parsed == null) {
            throw new IllegalArgumentException("The operation " + entry + " cannot be read: " + result.getMessages());
        }
        return Operation.of(
                entry,
                swagger != null ? swagger.servers() : servers(),
                security,
                Objects.requireNonNull(parsed.getPaths().get("/")).getPost(),
                parsed.getComponents());
    }

    /** The operation's own parameter replaces the path's. */
    private List<DocumentNode> parameters() {
        Map<String, DocumentNode> parameters = new LinkedHashMap<>();
        Stream.of(entry.item(), entry.operation())
                .flatMap(owner -> references.follow(owner.get("parameters")).elements().stream())
                .map(references::follow)
                .forEach(parameter -> parameters.put(
                        parameter.get("in").text() + "." + parameter.get("name").text(), parameter));
        return List.copyOf(parameters.values());
    }

    private Map<String, Object> parameter(DocumentNode parameter) {
        // These are new in OpenAPI 3.2, and the parser would drop them without a word.
        for (String field : List.of("in", "style")) {
            String word = parameter.get(field).text();
            if (word.equals(field.equals("in") ? "querystring" : "cookie")) {
                throw new IllegalArgumentException(
                        "The parameter " + parameter.get("name").text() + " of " + entry + " has '" + field + ": "
                                + word + "', which is not supported. EnrichFromHTTP can send it");
            }
        }
        Map<String, Object> copy = parameter.scalars("in", "required", "style", "explode", "allowReserved");
        copy.put("name", parameter.get("name").text());
        if (parameter.get("content").exists()) {
            copy.put("content", content(parameter));
        } else {
            copy.put("schema", schemas.refer(parameter.get("schema")));
        }
        return copy;
    }

    /** Only JSON and forms are ever sent or read, so only their schemas matter. */
    private Map<String, Object> content(DocumentNode owner) {
        Map<String, Object> content = new LinkedHashMap<>();
        owner.get("content").fields().forEach((type, written) -> {
            DocumentNode media = references.follow(written);
            Map<String, Object> encodings = new LinkedHashMap<>();
            media.get("encoding")
                    .fields()
                    .forEach((name, encoding) ->
                            encodings.put(name, encoding.scalars("style", "explode", "allowReserved")));
            boolean used = Operation.mayBeJson(type) || Bodies.isForm(type) || Bodies.isJsonLines(type);
            content.put(
                    type,
                    used
                            ? Map.of(
                                    "schema",
                                    schemas.refer(media.get("itemSchema").or(media.get("schema"))),
                                    "encoding",
                                    encodings)
                            : Map.of());
        });
        return content;
    }

    /** Every status is kept, but only the lowest success with a body has its content read. */
    private Map<String, Object> responses() {
        Map<String, Object> responses = new LinkedHashMap<>();
        Map<String, DocumentNode> declared = new TreeMap<>(
                references.follow(entry.operation().get("responses")).fields());
        boolean hasSuccess = declared.keySet().stream().anyMatch(status -> status.startsWith("2"));
        boolean found = false;
        for (Map.Entry<String, DocumentNode> response : declared.entrySet()) {
            String status = response.getKey().toUpperCase(Locale.ROOT);
            Map<String, Object> content = Map.of();
            if (!found && (hasSuccess ? status.startsWith("2") : status.equals("DEFAULT"))) {
                DocumentNode success = references.follow(response.getValue());
                content = swagger != null ? swagger.responseContent(success) : content(success);
                found = !content.isEmpty();
            }
            responses.put(status, Map.of("description", status, "content", content));
        }
        return responses;
    }

    private List<String> servers() {
        return Stream.of(entry.operation(), entry.item(), root)
                .map(owner -> owner.get("servers").elements().stream()
                        .map(OperationReader::withDefaults)
                        .toList())
                .filter(list -> !list.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private static String withDefaults(DocumentNode server) {
        String url = server.get("url").text();
        for (Map.Entry<String, DocumentNode> variable :
                server.get("variables").fields().entrySet()) {
            DocumentNode value = variable.getValue().get("default");
            url = value.exists() ? url.replace("{" + variable.getKey() + "}", value.text()) : url;
        }
        return url;
    }

    private Map<String, Object> schemes(List<List<String>> security) {
        DocumentNode declared = references.follow(
                swagger != null
                        ? root.get("securityDefinitions")
                        : root.get("components").get("securitySchemes"));
        Map<String, Object> schemes = new LinkedHashMap<>();
        // A key that only other operations use is a secret too. Its reference is not followed, so that it can do no
        // harm.
        Stream<String> keys = declared.fields().keySet().stream()
                .filter(name -> declared.get(name).get("type").text().equals("apiKey"));
        Stream.concat(security.stream().flatMap(List::stream), keys).forEach(name -> {
            DocumentNode scheme = references.follow(declared.get(name));
            schemes.put(
                    name,
                    scheme.get("type").text().equals("basic")
                            ? Map.of("type", "http", "scheme", "basic")
                            : scheme.scalars("type", "scheme", "in", "name"));
        });
        return schemes;
    }
}
