package org.nifienrich.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Map;
import java.util.Optional;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;

/** The database that a pool gives for a FlowFile's attributes. */
record Database(Connections connections, Map<String, String> attributes, Dialect dialect) {
    @FunctionalInterface
    interface Work<T> {
        T run(Session session) throws SQLException, LookupException;
    }

    static Database connect(Connections connections, Map<String, String> attributes, Cancellation cancellation)
            throws LookupException {
        Dialect dialect = new Database(connections, attributes, new Dialect())
                .call(cancellation, session -> Dialect.of(session.connection().getMetaData()));
        return new Database(connections, Map.copyOf(attributes), dialect);
    }

    /** Runs the work on a borrowed connection, within Request Timeout. A SQLException becomes the cause. */
    <T> T call(Cancellation cancellation, Work<T> work) throws LookupException {
        Connection connection = connections.borrow(attributes, cancellation);
        Session session = new Session(connection, dialect, connections.timeout(), cancellation);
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

    /** As {@link #call}, for work whose rejection only means that there is nothing to learn. */
    <T> Optional<T> attempt(Cancellation cancellation, Work<T> work) throws LookupException {
        try {
            return Optional.of(call(cancellation, work));
        } catch (LookupException e) {
            if (e.mayPass()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Empty where the failure is not the database's own. */
    Optional<Fault> faultOf(LookupException failure) {
        return failure.getCause() instanceof SQLException cause
                ? Optional.of(dialect.classify(cause))
                : Optional.empty();
    }
}
