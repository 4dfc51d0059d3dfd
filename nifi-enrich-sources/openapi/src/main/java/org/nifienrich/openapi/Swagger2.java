package org.nifienrich.openapi;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.http.request.Bodies;

/**
 * Respells the parts of a Swagger 2.0 operation that OpenAPI 3 changed. swagger-parser's own converter works on a whole
 * document, drops the tsv format, and brings a second parser with it.
 */
record Swagger2(DocumentNode root, DocumentNode operation, SchemaCopier schemas) {
    /** Keeps a list's format, as OpenAPI 3 has no style for tabs, nor for spaces and bars outside a query. */
    static final String COLLECTION_FORMAT = "x-collection-format";

    /** The operation's parameters and requestBody. */
    Map<String, Object> upgrade(List<DocumentNode> declared) {
        Map<String, Object> upgraded = new LinkedHashMap<>();
        List<Map<String, Object>> parameters = new ArrayList<>();
        List<DocumentNode> form = new ArrayList<>();
        for (DocumentNode parameter : declared) {
            switch (parameter.get("in").text()) {
                case "formData" -> form.add(parameter);
                case "body" ->
                    upgraded.put(
                            "requestBody",
                            Map.of(
                                    "required", parameter.get("required").isTrue(),
                                    "content",
                                            content(
                                                    "consumes",
                                                    Bodies.JSON,
                                                    Map.of("schema", schemas.refer(parameter.get("schema"))))));
                default -> parameters.add(parameter(parameter));
            }
        }
        if (!form.isEmpty()) {
            upgraded.put("requestBody", formBody(form));
        }
        upgraded.put("parameters", parameters);
        return upgraded;
    }

    Map<String, Object> responseContent(DocumentNode response) {
        return response.get("schema").exists()
                ? content("produces", Bodies.JSON, Map.of("schema", schemas.refer(response.get("schema"))))
                : Map.of();
    }

    /** The parameter carries its schema's keywords itself. */
    private Map<String, Object> parameter(DocumentNode parameter) {
        Map<String, Object> copy = parameter.scalars("in", "required");
        copy.put("name", parameter.get("name").text());
        copy.put("schema", schemas.refer(parameter));
        copy.put(COLLECTION_FORMAT, collectionFormat(parameter));
        return copy;
    }

    private Map<String, Object> formBody(List<DocumentNode> fields) {
        Map<String, Object> properties = new LinkedHashMap<>();
        Map<String, Object> encodings = new LinkedHashMap<>();
        List<String> required = new ArrayList<>();
        for (DocumentNode field : fields) {
            String name = field.get("name").text();
            properties.put(name, schemas.refer(field));
            encodings.put(name, Map.of(COLLECTION_FORMAT, collectionFormat(field)));
            if (field.get("required").isTrue()) {
                required.add(name);
            }
        }
        Map<String, Object> schema = Map.of("type", "object", "properties", properties, "required", required);
        Map<String, Object> content = content("consumes", Bodies.FORM, Map.of("schema", schema, "encoding", encodings));
        // A document often says that it consumes JSON at its top, and forgets to say otherwise for a form.
        if (content.keySet().removeIf(Operation::mayBeJson) && content.isEmpty()) {
            content.put(Bodies.FORM, Map.of("schema", schema, "encoding", encodings));
        }
        return Map.of("required", !required.isEmpty(), "content", content);
    }

    private Map<String, Object> content(String keyword, String usual, Map<String, Object> media) {
        List<String> types = operation.get(keyword).or(root.get(keyword)).texts();
        Map<String, Object> content = new LinkedHashMap<>();
        (types.isEmpty() ? List.of(usual) : types).forEach(type -> content.put(type, media));
        return content;
    }

    private static String collectionFormat(DocumentNode parameter) {
        return StringUtils.defaultIfEmpty(parameter.get("collectionFormat").text(), "csv");
    }

    /** The order of schemes means nothing, so HTTPS comes first. */
    List<String> servers() {
        String base = root.get("basePath").text();
        if (!root.get("host").exists()) {
            return List.of(StringUtils.defaultIfEmpty(base, "/"));
        }
        List<String> schemes = operation.get("schemes").or(root.get("schemes")).texts();
        return Stream.of("https", "http")
                .filter(scheme -> schemes.isEmpty() ? scheme.equals("https") : schemes.contains(scheme))
                .map(scheme -> scheme + "://" + root.get("host").text() + base)
                .toList();
    }
}
