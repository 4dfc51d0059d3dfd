package org.nifienrich.jdbc.session;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.dialect.Fault;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.OpeningCache;

/**
 * The database that a pool gives for a FlowFile's attributes.
 *
 * @param name its product and catalog, for provenance
 */
public record Database(
        Connections connections, Map<String, String> attributes, OpeningCache cache, Dialect dialect, String name) {
    /** DBCPConnectionPoolLookup picks a pool by this attribute. */
    public static final String NAME_ATTRIBUTE = "database.name";

    @FunctionalInterface
    public interface Work<T> {
        T run(Session session) throws SQLException, LookupException;
    }

    public static Database connect(
            Connections connections, Map<String, String> attributes, OpeningCache cache, Cancellation cancellation)
            throws LookupException {
        Database unknown = new Database(connections, Map.copyOf(attributes), cache, Dialect.UNKNOWN, "");
        return unknown.remember(
                "database",
                () -> unknown.call(cancellation, session -> {
                    DatabaseMetaData metadata = session.connection().getMetaData();
                    String name = metadata.getDatabaseProductName() + " "
                            + Objects.toString(session.connection().getCatalog(), "");
                    return new Database(connections, unknown.attributes, cache, Dialect.of(metadata), name.strip());
                }));
    }

    /** Asks once for all the texts of a query whose Expression Language changes. */
    public <T> T remember(String topic, OpeningCache.Question<T> question) throws LookupException {
        return cache.get(Arrays.asList(attributes.get(NAME_ATTRIBUTE), topic), question);
    }

    /** The same, for a question about some SQL whose answer does not depend on its literals. */
    public <T> T remember(String topic, String sql, OpeningCache.Question<T> question) throws LookupException {
        return remember(topic + " of " + OpeningCache.withoutLiterals(sql), question);
    }

    /** The server and the account. MySQL adds the client's host to the account's name, and that differs between nodes. */
    public String origin(Cancellation cancellation) throws LookupException {
        Work<String> reading = session -> {
            DatabaseMetaData metadata = session.connection().getMetaData();
            String user = metadata.getUserName();
            return metadata.getURL() + " "
                    + (name.startsWith("MySQL") ? StringUtils.substringBeforeLast(user, "@") : user);
        };
        return name + " "
                + remember(
                        "origin",
                        () -> OpeningCache.attempt(() -> call(cancellation, reading))
                                .orElse(""));
    }

    /** The query's columns, as they were when the source was opened. */
    public List<ColumnInfo> describe(BoundSql sql, Cancellation cancellation) throws LookupException {
        return remember("columns", sql.text(), () -> call(cancellation, session -> session.describe(sql)));
    }

    /** Runs the work on a borrowed connection, within Request Timeout. A SQLException becomes the cause. */
    public <T> T call(Cancellation cancellation, Work<T> work) throws LookupException {
        return call(cancellation, connections.timeout(), work);
    }

    /** The same, for work that is given up sooner. */
    public <T> T call(Cancellation cancellation, Duration limit, Work<T> work) throws LookupException {
        Connection connection = connections.borrow(attributes, cancellation);
        Session session = new Session(connection, dialect, ObjectUtils.min(limit, connections.timeout()), cancellation);
        try (connection;
                session) {
            session.begin();
            T result = work.run(session);
            // A cancelled query can end with no error and too few rows, as MySQL's does in SLEEP or GET_LOCK.
            session.checkDeadline();
            return result;
        } catch (SQLException e) {
            Fault fault = dialect.classify(e);
            if (session.isLate() && !cancellation.isCancelled() && fault != Fault.CONNECTION) {
                String reason = "The database did not answer within Request Timeout ("
                        + connections.timeout().toMillis() + " ms)";
                throw new LookupException(Kind.TIMEOUT, reason, new SQLTimeoutException(reason, e));
            }
            throw (cancellation.isCancelled() ? Fault.TRANSIENT : fault).toException(e);
        } finally {
            connections.givenBack();
        }
    }

    /** Empty where the failure is not the database's own. */
    public Optional<Fault> faultOf(LookupException failure) {
        return failure.getCause() instanceof SQLException cause
                ? Optional.of(dialect.classify(cause))
                : Optional.empty();
    }
}
