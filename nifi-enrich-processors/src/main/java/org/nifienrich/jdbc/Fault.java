package org.nifienrich.jdbc;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;

/** What a database's error says about its cause. */
enum Fault {
    /** A value, bound or read. */
    VALUE(Kind.BAD_KEY),
    /** The statement is wrong, or else the type of a value in it. */
    STATEMENT(Kind.REJECTED),
    /** The error's code does not say. */
    UNKNOWN(Kind.REJECTED),
    /** The account, its rights or the database's state. */
    REFUSED(Kind.REJECTED),
    TRANSIENT(Kind.TRANSIENT),
    CONNECTION(Kind.UNAVAILABLE);

    private final Kind kind;

    Fault(Kind kind) {
        this.kind = kind;
    }

    /** By the standard's classes of SQLSTATE, and then by JDBC's classes of exception. */
    static Fault of(SQLException failure) {
        return switch (StringUtils.left(stateOf(failure), 2)) {
            case "08" -> CONNECTION;
            case "21", "22", "23" -> VALUE;
            case "28", "3D", "3F" -> REFUSED;
            case "40" -> TRANSIENT;
            case "42", "0A" -> STATEMENT;
            default ->
                switch (failure) {
                    case SQLTransientConnectionException e -> CONNECTION;
                    case SQLNonTransientConnectionException e -> CONNECTION;
                    case SQLRecoverableException e -> CONNECTION;
                    case SQLTransientException e -> TRANSIENT;
                    default -> failure.getCause() instanceof IOException ? CONNECTION : UNKNOWN;
                };
        };
    }

    static String stateOf(SQLException failure) {
        return Objects.toString(failure.getSQLState(), "");
    }

    LookupException toException(SQLException failure) {
        String lead = switch (this) {
            case VALUE -> "The database refused a value: ";
            case STATEMENT, UNKNOWN, REFUSED -> "The database rejected the query: ";
            case TRANSIENT -> "The database could not answer now: ";
            case CONNECTION -> "The connection to the database was lost: ";
        };
        return new LookupException(kind, lead + StringUtils.normalizeSpace(failure.getMessage()), failure);
    }

    /** The fault under which a vendor's error number is listed. */
    static Optional<Fault> byNumber(SQLException failure, Map<Fault, Set<Integer>> numbers) {
        return numbers.entrySet().stream()
                .filter(listed -> listed.getValue().contains(failure.getErrorCode()))
                .map(Map.Entry::getKey)
                .findAny();
    }
}
