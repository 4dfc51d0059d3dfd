package org.nifienrich.http.auth;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.nifi.oauth2.OAuth2AccessTokenProvider;
import org.jspecify.annotations.Nullable;
import org.nifienrich.http.request.Header;
import org.nifienrich.http.request.Request;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;

/** The credentials of a processor, each with its place in a request. */
public final class Authentication {
    public static final Authentication NONE = new Authentication(Map.of(), null, List.of());

    private final Map<Placement, Login> logins;
    private final @Nullable Tokens tokens;
    private final @Nullable UsernamePasswordCredentials digest;

    /** None of the named dynamic properties may take a credential's place. */
    public Authentication(
            Map<Placement, Login> logins, @Nullable OAuth2AccessTokenProvider provider, Collection<String> properties) {
        this.logins = new LinkedHashMap<>(logins);
        this.tokens = provider == null ? null : new Tokens(provider);
        Login challenged = logins.get(Placement.DIGEST);
        this.digest = challenged == null
                ? null
                : new UsernamePasswordCredentials(
                        challenged.username().orElseThrow(), challenged.secret().toCharArray());
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.addAll(properties);
        for (Placement placement : placements()) {
            if (placement.place() != Placement.Place.QUERY) {
                Header.checkedName(placement.name());
            }
            if (!taken.add(placement.property())) {
                throw new IllegalArgumentException(
                        placement.property()
                                + " would be sent twice. Keep only one of Credentials, OAuth2 Access Token Provider and a property for it");
            }
        }
    }

    /** As Basic or Bearer. */
    public static Authentication usual(Logins given, Collection<String> properties) {
        Login login = given.credentials();
        return new Authentication(
                login == null ? Map.of() : Map.of(login.usualPlacement(), login), given.oauth(), properties);
    }

    public Request sign(Request request) throws LookupException, InterruptedException {
        Request signed = request;
        try {
            for (Map.Entry<Placement, Login> entry : logins.entrySet()) {
                Placement placement = entry.getKey();
                Login login = entry.getValue();
                if (!placement.equals(Placement.DIGEST)) {
                    signed = placement.fill(signed, placement.equals(Placement.BASIC) ? login.basic() : login.secret());
                }
            }
            return tokens == null ? signed : Placement.BEARER.fill(signed, tokens.current());
        } catch (InvalidValueException e) {
            throw LookupException.rejected("The credentials cannot be sent. " + e.getMessage());
        }
    }

    /** After a 401: whether the request would now be signed with another token. */
    public boolean renew(Request refused) throws LookupException, InterruptedException {
        return tokens != null
                && tokens.renew(StringUtils.substringAfter(
                        refused.header("Authorization").orElseThrow(), " "));
    }

    public @Nullable UsernamePasswordCredentials digest() {
        return digest;
    }

    public List<String> secrets() {
        List<String> secrets = new ArrayList<>(tokens == null ? List.of() : tokens.recent());
        logins.values().forEach(login -> secrets.addAll(List.of(login.secret(), login.basic())));
        return secrets;
    }

    public List<Placement> placements() {
        return Stream.concat(logins.keySet().stream(), Stream.ofNullable(tokens == null ? null : Placement.BEARER))
                .toList();
    }
}
