package org.nifienrich.mongo;

import com.mongodb.ConnectionString;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection string. The driver's own messages about one quote parts of it, so none of them is passed on. */
final class ConnectionText {
    private static final Pattern PARTS = Pattern.compile(
            "(?s)(?<scheme>mongodb(?:\\+srv)?://)(?:[^/?@:]*(?::(?<password>[^/?@]*))?@)?(?<rest>[^@=]*(?:=.*)?)");
    private static final Pattern SECRET_OPTION = Pattern.compile("(?i)(?:password=|token:)([^&;,]+)");
    private static final String MALFORMED =
            "It must read mongodb://host:27017/database?option=value, or mongodb+srv://host."
                    + " Percent-encode any of : / ? @ % in a username or password, or set Credentials instead";

    private final MatchResult parts;
    private final @Nullable String database;

    /** Uses no network. */
    ConnectionText(String written) {
        Matcher matcher = PARTS.matcher(written.strip());
        if (!matcher.matches()) {
            throw new IllegalArgumentException(MALFORMED);
        }
        parts = matcher.toMatchResult();
        database = databaseOf(parts.group());
    }

    private static @Nullable String databaseOf(String text) {
        // The driver asks DNS while it parses +srv, and wants a login, which may come from Credentials, for a
        // mechanism.
        String offline =
                text.replaceFirst("^mongodb\\+srv", "mongodb").replaceAll("(?i)(?<=[?&;])(srv|auth)\\w+=[^&;]*", "");
        try {
            return new ConnectionString(offline).getDatabase();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(MALFORMED);
        }
    }

    Optional<String> database() {
        return Optional.ofNullable(database);
    }

    /** With the login in the string, the driver applies authSource and authMechanism to it. */
    ConnectionText withLogin(String username, String secret) {
        return new ConnectionText(
                parts.group("scheme") + encode(username) + ":" + encode(secret) + "@" + parts.group("rest"));
    }

    /** May ask DNS. */
    ConnectionString resolve() {
        return new ConnectionString(parts.group());
    }

    List<String> secrets() {
        Stream<String> options =
                SECRET_OPTION.matcher(parts.group("rest")).results().map(option -> option.group(1));
        Stream<String> passwords = Stream.concat(Stream.ofNullable(parts.group("password")), options)
                .flatMap(secret -> Stream.of(secret, URLDecoder.decode(secret, StandardCharsets.UTF_8)));
        return Stream.concat(Stream.of(parts.group()), passwords).toList();
    }

    private static String encode(String part) {
        return URLEncoder.encode(part, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
