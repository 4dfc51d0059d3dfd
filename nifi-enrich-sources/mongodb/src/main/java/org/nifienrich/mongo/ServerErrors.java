package org.nifienrich.mongo;

import com.mongodb.MongoServerException;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;

/** Says what an error that the server answered with means, by its code. */
final class ServerErrors {
    /** Unauthorized and AuthenticationFailed. */
    private static final Set<Integer> DENIED = Set.of(13, 18);

    /** Atlas has one code for all that it refuses, so only its words tell a limit from a denial. */
    private static final int ATLAS = 8000;

    private static final Pattern ATLAS_LIMIT = Pattern.compile("(?i)pipeline length|stages|too large");

    /** Cosmos DB's throttling, whose message says how long to wait. */
    private static final int TOO_MANY_REQUESTS = 16_500;

    private static final Pattern RETRY_AFTER = Pattern.compile("RetryAfterMs=(\\d{1,9})");

    /** Limits on memory, on a document's size and on a pipeline's length. The last but two is Cosmos DB's. */
    private static final Set<Integer> TOO_LARGE = Set.of(146, 232, 292, 10_334, 16_501, 4_031_700, 7_749_501);

    /** A bad value, type, operator, option or conversion, and a feature or an index that the server lacks. */
    private static final Set<Integer> INVALID =
            Set.of(2, 9, 14, 15, 16, 20, 22, 27, 52, 59, 72, 73, 115, 139, 166, 168, 224, 238, 241, 291, 303);

    /** From here on, a code names the line of the server that refused a stage or a value. */
    private static final int FIRST_LOCATION = 15_000;

    private ServerErrors() {}

    /** The query was tried when its scope was opened, so what is invalid later is down to a key. Any other error may pass. */
    static LookupException classify(MongoServerException error, String said) {
        int code = error.getCode();
        if (TOO_LARGE.contains(code)
                || (code == ATLAS && ATLAS_LIMIT.matcher(said).find())) {
            return new LookupException(Kind.TOO_LARGE, "The query or its result is too large for MongoDB: " + said);
        }
        if (DENIED.contains(code) || code == ATLAS) {
            return LookupException.rejected("MongoDB denied access: " + said);
        }
        if (INVALID.contains(code) || (code >= FIRST_LOCATION && code != TOO_MANY_REQUESTS)) {
            return new LookupException(Kind.BAD_KEY, "MongoDB rejected the query: " + said);
        }
        Matcher wait = RETRY_AFTER.matcher(said);
        return new LookupException(Kind.TRANSIENT, "MongoDB cannot answer now: " + said)
                .withRetryAfter(Duration.ofMillis(wait.find() ? Long.parseLong(wait.group(1)) : 0));
    }
}
