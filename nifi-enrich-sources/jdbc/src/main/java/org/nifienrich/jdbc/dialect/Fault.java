package org.nifienrich.jdbc.dialect;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;

/** What a database's error says about its cause. */
public enum Fault {
    /** A value, bound or read. */
    VALUE(Kind.BAD_KEY, "The database refused a value: "),
    /** The statement is wrong, or else the type of a value in it. */
    STATEMENT(Kind.REJECTED, Fault.REJECTION),
    /** The error's code does not say. */
    UNKNOWN(Kind.REJECTED, Fault.REJECTION),
    /** The account, its rights or the database's state. */
    REFUSED(Kind.REJECTED, Fault.REJECTION),
    /** A limit of the server's on a statement's size or work. */
    TOO_LARGE(Kind.TOO_LARGE, "The statement is too large for the database: "),
    /** The server's own limit of time. */
    TIMEOUT(Kind.TIMEOUT, "The database ended the query at its own limit of time: "),
    TRANSIENT(Kind.TRANSIENT, "The database could not answer now: "),
    CONNECTION(Kind.UNAVAILABLE, "The connection to the database was lost: ");

    /** PostgreSQL counts it in the statement that it was sent, which is not the text that the user wrote. */
    public static final Pattern POSITION = Pattern.compile("\\s+Position: (\\d{1,9})");

    private static final String REJECTION = "The database rejected the query: ";

    private final Kind kind;
    private final String lead;

    Fault(Kind kind, String lead) {
        this.kind = kind;
        this.lead = lead;
    }

    /** By the standard's classes of SQLSTATE, and then by JDBC's classes of exception. */
    static Fault of(SQLException failure) {
        return switch (StringUtils.left(stateOf(failure), 2)) {
            case "08" -> CONNECTION;
            case "21", "22", "23" -> VALUE;
            case "25", "28", "3D", "3F" -> REFUSED;
            case "54" -> TOO_LARGE;
            case "40" -> TRANSIENT;
            case "42", "0A" -> STATEMENT;
            default ->
                switch (failure) {
                    case SQLTransientConnectionException e -> CONNECTION;
                    case SQLNonTransientConnectionException e -> CONNECTION;
                    case SQLRecoverableException e -> CONNECTION;
                    case SQLTimeoutException e -> TIMEOUT;
                    case SQLTransientException e -> TRANSIENT;
                    default -> failure.getCause() instanceof IOException ? CONNECTION : UNKNOWN;
                };
        };
    }

    public static String stateOf(SQLException failure) {
        return Objects.toString(failure.getSQLState(), "");
    }

    public LookupException toException(SQLException failure) {
        String said = POSITION.matcher(String.valueOf(failure.getMessage())).replaceAll("");
        return new LookupException(kind, lead + StringUtils.normalizeSpace(said), failure)
                .withSummary(lead + "SQLSTATE " + stateOf(failure) + ", error " + failure.getErrorCode());
    }

    /** The fault under which a vendor's error number is listed. */
    static Optional<Fault> byNumber(SQLException failure, Map<Fault, Set<Integer>> numbers) {
        return numbers.entrySet().stream()
                .filter(listed -> listed.getValue().contains(failure.getErrorCode()))
                .map(Map.Entry::getKey)
                .findAny();
    }
}
