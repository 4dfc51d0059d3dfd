package org.nifienrich.redis;

import java.security.cert.CertificateException;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** What an error of Redis or of the network says about its cause. */
final class RedisFaults {
    private RedisFaults() {}

    static LookupException of(JedisException failure) {
        if (!(failure instanceof JedisDataException)) {
            Throwable[] attempts = failure.getSuppressed();
            String said = attempts.length > 0
                    ? failure.getMessage() + " " + attempts[0].getMessage()
                    : ExceptionUtils.getRootCause(failure).getMessage();
            return ExceptionUtils.indexOfType(failure, CertificateException.class) >= 0
                    ? new LookupException(
                            Kind.REJECTED,
                            "Redis's certificate is not trusted, or is for another host. Check SSL Context Service: "
                                    + said,
                            failure)
                    : new LookupException(
                            Kind.UNAVAILABLE,
                            "Cannot reach Redis. If it is up, check whether Connection String needs redis:// or rediss://: "
                                    + said,
                            failure);
        }
        String said = String.valueOf(failure.getMessage());
        String code = StringUtils.substringBefore(said, " ");
        if (Strings.CS.equalsAny(code, "LOADING", "BUSY", "CLUSTERDOWN", "MASTERDOWN", "TRYAGAIN")
                || said.contains("max number of clients")) {
            return new LookupException(Kind.UNAVAILABLE, "Redis cannot answer now: " + said, failure);
        }
        // An unknown command's error goes on to quote its arguments.
        return new LookupException(
                Kind.REJECTED, adviceOn(code, said) + StringUtils.substringBefore(said, ", with args"), failure);
    }

    /** Why one key has no answer, or empty where the error is about all keys. */
    static Optional<Answer> ofKey(JedisDataException error, String command) {
        String said = String.valueOf(error.getMessage());
        if (said.startsWith("WRONGTYPE")) {
            return Optional.of(Answer.Failed.permanently(
                    "The Redis key holds a type that " + command + " does not read: " + said));
        }
        boolean aboutKey = said.startsWith("NOPERM")
                ? !said.contains("to run")
                : said.startsWith("ERR")
                        && !Strings.CS.containsAny(
                                said,
                                "unknown command",
                                "syntax error",
                                "wrong number of arguments",
                                "max number of clients");
        return aboutKey
                ? Optional.of(new Answer.Failed("Redis refused a value: " + said, false, "Redis refused a value"))
                : Optional.empty();
    }

    private static String adviceOn(String code, String said) {
        if (Strings.CS.equalsAny(code, "NOAUTH", "WRONGPASS")
                || Strings.CS.containsAny(said, "AUTH", "invalid password")) {
            return "Redis refused the login. Check Credentials, and Sentinel Credentials where sentinels have their own: ";
        }
        if (Strings.CS.equalsAny(code, "MOVED", "ASK")) {
            return "This server is a node of a cluster. Set Mode to Cluster: ";
        }
        return Strings.CI.containsAny(said, "cluster support disabled", "command 'sentinel'", "command 'cluster'")
                ? "The server is not of the kind that Mode says: "
                : "Redis rejected the command: ";
    }
}
