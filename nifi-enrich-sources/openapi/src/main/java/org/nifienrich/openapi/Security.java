package org.nifienrich.openapi;

import io.swagger.v3.oas.models.security.SecurityScheme;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.nifienrich.http.auth.Authentication;
import org.nifienrich.http.auth.Login;
import org.nifienrich.http.auth.Logins;
import org.nifienrich.http.auth.Placement;
import org.nifienrich.http.auth.Placement.Place;

/**
 * Matches the credentials that a processor has to the security schemes of its operation.
 *
 * @param properties the names of the dynamic properties, which may fill a scheme's place themselves
 */
record Security(Operation operation, Logins given, Set<String> properties) {
    /**
     * One of the operation's ways to log in, filled as far as it can be.
     *
     * @param lacking the schemes for which there is nothing
     * @param usesAll whether every credentials service found a place
     */
    private record Attempt(Map<Placement, Login> logins, List<String> lacking, boolean usesAll) {}

    /** The properties that would fill the places of the document's schemes, used by this operation or not. */
    Set<String> places() {
        return operation.schemes().keySet().stream()
                .flatMap(name -> placementOf(name).stream())
                .map(Placement::property)
                .collect(Collectors.toSet());
    }

    Authentication authentication() {
        given.byScheme().forEach(this::checkFits);
        List<Attempt> attempts = attempts();
        Optional<Attempt> complete =
                attempts.stream().filter(attempt -> attempt.lacking().isEmpty()).findFirst();
        if (complete.isEmpty() && !given.byScheme().isEmpty()) {
            throw new IllegalArgumentException((attempts.isEmpty()
                            ? "The credentials are for schemes that are not used together. "
                            : "Add " + Logins.PREFIX
                                    + attempts.getFirst().lacking().getFirst() + ". ")
                    + operation + " takes " + describe());
        }
        return complete.or(() -> attempts.stream().findFirst())
                .map(attempt -> new Authentication(attempt.logins(), given.oauth(), properties))
                .orElseGet(() -> Authentication.usual(given, properties));
    }

    boolean isSatisfied() {
        return operation.security().isEmpty()
                || operation.security().stream()
                        .map(this::attempt)
                        .anyMatch(attempt -> attempt.lacking().isEmpty());
    }

    String describe() {
        String ways = operation.security().stream()
                .map(names -> names.isEmpty()
                        ? "no credentials"
                        : names.stream()
                                .map(name -> name + " ("
                                        + placementOf(name)
                                                .map(Placement::toString)
                                                .orElse("no header") + ")")
                                .collect(Collectors.joining(" and ")))
                .collect(Collectors.joining(", or "));
        return ways.isEmpty() ? "no credentials" : ways;
    }

    private void checkFits(String scheme, Login login) {
        if (schemes().noneMatch(scheme::equals)) {
            throw new IllegalArgumentException(
                    Logins.PREFIX + scheme + " names no scheme of " + operation + ", which takes " + describe());
        }
        if (placementOf(scheme).filter(placement -> placement.fits(login)).isEmpty()) {
            throw new IllegalArgumentException(Logins.PREFIX + scheme + " holds " + login + ", which does not fit. "
                    + operation + " takes " + describe());
        }
    }

    private List<Attempt> attempts() {
        return operation.security().stream()
                .map(this::attempt)
                .filter(Attempt::usesAll)
                .toList();
    }

    private Attempt attempt(List<String> schemes) {
        Map<Placement, Login> logins = new LinkedHashMap<>();
        List<String> lacking = new ArrayList<>();
        Login spare = given.credentials();
        for (String scheme : schemes) {
            Placement placement = placementOf(scheme).orElse(null);
            Login named = given.byScheme().get(scheme);
            if (placement == null || (named == null && isFilledElsewhere(placement))) {
                continue;
            }
            if (named != null) {
                logins.put(placement, named);
            } else if (spare != null && placement.fits(spare)) {
                logins.put(placement, spare);
                spare = null;
            } else if (!logins.containsKey(placement)) {
                lacking.add(scheme);
            }
        }
        return new Attempt(
                logins,
                lacking,
                spare == null && schemes.containsAll(given.byScheme().keySet()));
    }

    private boolean isFilledElsewhere(Placement placement) {
        return (given.oauth() != null && placement.equals(Placement.BEARER))
                || properties.stream().anyMatch(placement.property()::equalsIgnoreCase);
    }

    private Stream<String> schemes() {
        return operation.security().stream().flatMap(List::stream);
    }

    /** Empty for mutual TLS, which the SSL Context Service provides, and for a scheme that the document does not define. */
    private Optional<Placement> placementOf(String name) {
        SecurityScheme scheme = operation.schemes().get(name);
        if (scheme == null || scheme.getType() == null) {
            return Optional.empty();
        }
        return switch (scheme.getType()) {
            case MUTUALTLS -> Optional.empty();
            case OAUTH2, OPENIDCONNECT -> Optional.of(Placement.BEARER);
            case HTTP ->
                Optional.ofNullable(scheme.getScheme())
                        .map(word -> new Placement(
                                Place.AUTHORIZATION,
                                Strings.CI.equalsAny(word, "basic", "digest", "bearer")
                                        ? StringUtils.capitalize(word.toLowerCase(Locale.ROOT))
                                        : word));
            case APIKEY ->
                scheme.getIn() == null || scheme.getName() == null
                        ? Optional.empty()
                        : Optional.of(new Placement(Place.valueOf(scheme.getIn().name()), scheme.getName()));
        };
    }
}
