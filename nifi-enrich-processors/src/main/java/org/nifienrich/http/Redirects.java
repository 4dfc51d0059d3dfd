package org.nifienrich.http;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.hc.core5.net.PercentCodec;
import org.nifienrich.source.Secrets;
import org.nifienrich.value.InvalidValueException;

/** Decides where each request of a call goes, and what it may take along. */
final class Redirects {
    static final int LIMIT = 10;

    private static final Set<Integer> STATUSES = Set.of(301, 302, 303, 307, 308);

    private final AllowedHosts allowedHosts;
    private final Supplier<Collection<String>> secrets;

    Redirects(AllowedHosts allowedHosts, Supplier<Collection<String>> secrets) {
        this.allowedHosts = allowedHosts;
        this.secrets = secrets;
    }

    static boolean isRedirect(Reply reply) {
        return STATUSES.contains(reply.status()) && reply.header("Location") != null;
    }

    Hop first(Request request, boolean repeatable) {
        boolean trusted = !request.hostFromRecord() || allowedHosts.contains(request.url());
        Request sent =
                trusted ? request : new Request(request.method(), request.url(), List.of(), request.body(), true);
        return new Hop(sent, !trusted, trusted, trusted, repeatable, false);
    }

    Hop next(Hop hop, Reply redirect) throws InvalidValueException {
        Request from = hop.request();
        Url to = from.url().resolve(Objects.requireNonNull(redirect.header("Location")));
        boolean keepsMethod = switch (redirect.status()) {
            case 303 -> false;
            // A 302 to the same path is a server that moved; to another, it points to the result.
            case 302 ->
                Strings.CS
                        .removeEnd(to.path(), "/")
                        .equals(Strings.CS.removeEnd(from.url().path(), "/"));
            default -> true;
        };
        String method = keepsMethod ? from.method() : "GET";
        Request.Body body = keepsMethod ? from.body() : null;
        boolean afterEffect = hop.afterEffect() || (!keepsMethod && !hop.repeatable());
        if (to.hasOriginOf(from.url())) {
            Request moved = new Request(method, to, from.headers(), body, from.hostFromRecord());
            return new Hop(moved, hop.guarded(), hop.entrusted(), hop.ofSource(), hop.repeatable(), afterEffect);
        }
        List<String> known = new ArrayList<>(secrets.get());
        known.addAll(Faults.tokensIn(from));
        if (holdsSecret(to.path(), known) || (body != null && holdsSecret(body.text(), known))) {
            throw new InvalidValueException(
                    "its path or body holds a secret, and " + to.origin() + " is another origin");
        }
        // A server that moves a request often copies its query, key and all.
        String query = Arrays.stream(to.query().split("&"))
                .filter(pair -> !holdsSecret(StringUtils.substringAfter(pair, "="), known))
                .collect(Collectors.joining("&"));
        boolean trusted = allowedHosts.contains(to)
                || (!hop.guarded() && to.host().equals(from.url().host()) && !allowedHosts.contains(from.url()));
        Request moved = new Request(method, to.withQuery(query), List.of(), body, from.hostFromRecord());
        return new Hop(moved, !trusted, false, false, hop.repeatable(), afterEffect);
    }

    /** Also when it is encoded twice, as in the return address of a login page. */
    private static boolean holdsSecret(String text, List<String> secrets) {
        return Stream.of(text, PercentCodec.decode(text, StandardCharsets.UTF_8))
                .anyMatch(spelling -> !Secrets.hide(spelling, secrets).equals(spelling));
    }
}
