package org.nifienrich.http.request;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;
import org.nifienrich.value.Values;

/**
 * The input that says which page a request asks for. It is read and replaced in a finished request.
 *
 * @param place query, header or body
 */
public record PageInput(String place, String name) {
    /** A name with no place before it is a query parameter. */
    public static PageInput of(String property) {
        String place = StringUtils.substringBefore(property, ".");
        if (!property.contains(".") || !Strings.CS.equalsAny(place, "query", "header", "body", "path", "cookie")) {
            return new PageInput("query", property);
        }
        if (Strings.CS.equalsAny(place, "path", "cookie")) {
            throw new IllegalArgumentException(
                    "Next Page can fill a query parameter, a header or a field of the body, but not " + property);
        }
        String name = StringUtils.substringAfter(property, ".");
        return new PageInput(place, place.equals("header") ? Header.checkedName(name) : name);
    }

    public @Nullable Object valueIn(Request request) throws InvalidValueException {
        return switch (place) {
            case "query" -> Pairs.of(request.url().query()).value(name).orElse(null);
            case "header" -> request.header(name).orElse(null);
            default -> {
                Request.Body body = bodyOf(request);
                yield Bodies.isForm(body.contentType())
                        ? Pairs.of(body.text()).value(name).orElse(null)
                        : FieldPath.parse(name).select(Json.parse(body.text()), 0);
            }
        };
    }

    public Request fill(Request request, Object value) throws InvalidValueException {
        String text = Values.text(value);
        return switch (place) {
            case "query" ->
                request.withUrl(request.url()
                        .withQuery(
                                Pairs.of(request.url().query()).with(name, text).toString()));
            case "header" ->
                request.withHeaders(List.of(Header.checked(name, text))).withDefaults(request.headers());
            default -> {
                Request.Body body = bodyOf(request);
                String filled = Bodies.isForm(body.contentType())
                        ? Pairs.of(body.text()).with(name, text).toString()
                        : Json.write(put(
                                Json.parse(body.text()), FieldPath.parse(name).names(), value));
                yield new Request(
                        request.method(),
                        request.url(),
                        request.headers(),
                        new Request.Body(body.contentType(), filled),
                        request.hostFromRecord());
            }
        };
    }

    private Request.Body bodyOf(Request request) throws InvalidValueException {
        Request.Body body = request.body();
        if (body == null || !(Bodies.isJson(body.contentType()) || Bodies.isForm(body.contentType()))) {
            throw new InvalidValueException("Next Page names " + this + ", but the request has no JSON or form body");
        }
        return body;
    }

    private static Object put(@Nullable Object tree, List<String> names, Object value) {
        if (names.isEmpty()) {
            return value;
        }
        Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
        if (tree instanceof Map<?, ?> existing) {
            fields.putAll(existing);
        }
        fields.put(names.getFirst(), put(fields.get(names.getFirst()), names.subList(1, names.size()), value));
        return fields;
    }

    @Override
    public String toString() {
        return place + "." + name;
    }
}
