package org.nifienrich.http.request;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A call without its credentials. Equal requests have equal answers, so this is also the key of a lookup.
 *
 * @param hostFromRecord whether a record or an attribute chose the host
 */
public record Request(
        String method,
        Url url,
        List<Header> headers,
        @Nullable Body body,
        boolean hostFromRecord) {
    public record Body(String contentType, String text) {}

    public static Request get(Url url) {
        return new Request("GET", url, List.of(), null, false);
    }

    public Optional<String> header(String name) {
        return headers.stream()
                .filter(header -> header.is(name))
                .map(Header::value)
                .findFirst();
    }

    public Request withUrl(Url other) {
        return new Request(method, other, headers, body, hostFromRecord);
    }

    public Request withHeaders(List<Header> others) {
        return new Request(method, url, others, body, hostFromRecord);
    }

    /** Adds those of the headers that it lacks. */
    public Request withDefaults(List<Header> defaults) {
        List<Header> all = new ArrayList<>(headers);
        for (Header fallback : defaults) {
            if (headers.stream().noneMatch(header -> header.is(fallback.name()))) {
                all.add(fallback);
            }
        }
        return withHeaders(all);
    }

    @Override
    public String toString() {
        return method + " " + url;
    }
}
