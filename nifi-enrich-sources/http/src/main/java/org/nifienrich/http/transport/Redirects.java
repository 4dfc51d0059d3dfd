package org.nifienrich.http.transport;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.hc.core5.net.PercentCodec;
import org.nifienrich.http.request.AllowedHosts;
import org.nifienrich.http.request.Pairs;
import org.nifienrich.http.request.Request;
import org.nifienrich.http.request.Url;
import org.nifienrich.source.Secrets;
import org.nifienrich.value.InvalidValueException;

/** Decides where each request of a call goes, and what it may take along. */
record Redirects(AllowedHosts allowedHosts, Function<Hop, List<String>> secrets) {
    static final int LIMIT = 10;

    private static final Set<Integer> STATUSES = Set.of(301, 302, 303, 307, 308);

    static boolean isRedirect(Reply reply) {
        return STATUSES.contains(reply.status()) && reply.header("Location") != null;
    }

    Hop first(Request request, boolean readOnly) {
        Hop.Effect effect = readOnly ? Hop.Effect.NONE : Hop.Effect.PENDING;
        return !request.hostFromRecord() || allowedHosts.contains(request.url())
                ? new Hop(request, Hop.Host.SOURCE, effect)
                : new Hop(request.withHeaders(List.of()), Hop.Host.GUARDED, effect);
    }

    Hop next(Hop hop, Reply redirect) throws InvalidValueException {
        Url to = hop.request().url().resolve(Objects.requireNonNull(redirect.header("Location")));
        return move(
                hop,
                to,
                switch (redirect.status()) {
                    case 303 -> false;
                    // A 302 to the same path is a server that moved; to another, it points to the result.
                    case 302 -> hasPathOf(hop, to);
                    default -> true;
                });
    }

    /** A link is followed like a 302. Servers leave the key out of their links, so it is put back within the origin. */
    Hop nextPage(Hop hop, String link) throws InvalidValueException {
        Url from = hop.request().url();
        Url to = from.resolve(link);
        if (to.hasOriginOf(from) && hop.isOfSource()) {
            List<String> known = secrets.apply(hop);
            for (String pair : Pairs.of(from.query()).pairs()) {
                Pairs query = Pairs.of(to.query());
                if (query.value(Pairs.nameOf(pair)).isEmpty() && holdsSecret(Pairs.valueOf(pair), known)) {
                    to = to.withQuery(query.plus(pair).toString());
                }
            }
        }
        return move(hop, to, hasPathOf(hop, to));
    }

    private static boolean hasPathOf(Hop hop, Url to) {
        return Strings.CS
                .removeEnd(to.path(), "/")
                .equals(Strings.CS.removeEnd(hop.request().url().path(), "/"));
    }

    private Hop move(Hop hop, Url to, boolean keepsMethod) throws InvalidValueException {
        Request from = hop.request();
        String method = keepsMethod ? from.method() : "GET";
        Request.Body body = keepsMethod ? from.body() : null;
        Hop.Effect effect = keepsMethod || hop.isRepeatable() ? hop.effect() : Hop.Effect.DONE;
        if (to.hasOriginOf(from.url())) {
            return new Hop(new Request(method, to, from.headers(), body, from.hostFromRecord()), hop.host(), effect);
        }
        List<String> known = secrets.apply(hop);
        if (holdsSecret(to.path(), known) || (body != null && holdsSecret(body.text(), known))) {
            throw new InvalidValueException(
                    "its path or body holds a secret, and " + to.origin() + " is another origin");
        }
        // A server that moves a request often copies its query, key and all.
        String query = Arrays.stream(to.query().split("&"))
                .filter(pair -> !holdsSecret(StringUtils.substringAfter(pair, "="), known))
                .collect(Collectors.joining("&"));
        boolean allowed = allowedHosts.contains(to)
                || (hop.host() != Hop.Host.GUARDED
                        && to.host().equals(from.url().host())
                        && !allowedHosts.contains(from.url()));
        Request moved = new Request(method, to.withQuery(query), List.of(), body, from.hostFromRecord());
        return new Hop(moved, allowed ? Hop.Host.ALLOWED : Hop.Host.GUARDED, effect);
    }

    /** Also when it is encoded twice, as in the return address of a login page. */
    private static boolean holdsSecret(String text, List<String> secrets) {
        return Stream.of(text, PercentCodec.decode(text, StandardCharsets.UTF_8))
                .anyMatch(spelling -> !Secrets.hide(spelling, secrets).equals(spelling));
    }
}
