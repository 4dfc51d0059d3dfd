package org.nifienrich.openapi;

import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityScheme;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.nifienrich.api.FieldType;
import org.nifienrich.http.request.Bodies;

/**
 * One operation, as swagger-parser has read it. Nothing changes it.
 *
 * @param security the ways to log in, of which one is enough. Each names the schemes that it needs at once.
 * @param responseTypes the content types of the success response
 */
record Operation(
        String method,
        String path,
        List<String> servers,
        List<List<String>> security,
        io.swagger.v3.oas.models.Operation model,
        Map<String, SecurityScheme> schemes,
        Schemas schemas,
        Set<String> responseTypes,
        Optional<String> jsonResponseType,
        FieldType responseType) {
    /** A body that can be sent. */
    record Body(String contentType, MediaType media) {}

    static Operation of(
            Document.Entry entry,
            List<String> servers,
            List<List<String>> security,
            io.swagger.v3.oas.models.Operation model,
            Components components) {
        // A fragment only tells apart operations that share a path.
        String path = Strings.CS.prependIfMissing(StringUtils.substringBefore(entry.path(), "#"), "/");
        Schemas schemas = new Schemas(components);
        Content response = model.getResponses().values().stream()
                .map(ApiResponse::getContent)
                .filter(content -> content != null && !content.isEmpty())
                .findFirst()
                .orElseGet(Content::new);
        Optional<String> json = jsonTypeIn(response)
                .or(() -> response.keySet().stream().filter(Bodies::isJsonLines).findFirst());
        Schema<?> schema = json.map(response::get).map(MediaType::getSchema).orElse(null);
        return new Operation(
                entry.method(),
                path,
                servers,
                security,
                model,
                Objects.requireNonNullElse(components.getSecuritySchemes(), Map.of()),
                schemas,
                response.keySet(),
                json,
                ResultTypes.of(schemas.resolve(schema), schemas));
    }

    static boolean mayBeJson(String contentType) {
        return Bodies.isJson(contentType) || Strings.CS.startsWithAny(contentType, "*/*", "application/*");
    }

    List<Parameter> parameters() {
        return Schemas.orEmpty(model.getParameters());
    }

    boolean declares(int status) {
        return model.getResponses().containsKey(Integer.toString(status));
    }

    boolean needsBody() {
        return model.getRequestBody() != null
                && Boolean.TRUE.equals(model.getRequestBody().getRequired());
    }

    Set<String> bodyTypes() {
        return bodyContent().keySet();
    }

    /** JSON where the operation takes it, else a form. */
    Optional<Body> body() {
        Content content = bodyContent();
        return jsonTypeIn(content)
                .or(() -> content.keySet().stream().filter(Bodies::isForm).findFirst())
                .map(type ->
                        new Body(type.contains("*") ? Bodies.JSON : type, Objects.requireNonNull(content.get(type))));
    }

    private Content bodyContent() {
        return model.getRequestBody() == null || model.getRequestBody().getContent() == null
                ? new Content()
                : model.getRequestBody().getContent();
    }

    private static Optional<String> jsonTypeIn(Content content) {
        return content.containsKey(Bodies.JSON)
                ? Optional.of(Bodies.JSON)
                : content.keySet().stream()
                        .filter(Operation::mayBeJson)
                        .min(Comparator.comparing(type -> type.contains("*")));
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
