package org.nifienrich.system;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.nifienrich.harness.Wait;

/** What a test asks of a database directly. */
final class Sql {
    private Sql() {}

    static void execute(String url, String sql) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The first column of each row, as text. */
    static List<String> column(String url, String query) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs the statement in a transaction that lasts until the connection is closed. */
    static Connection holding(String url, String lockingStatement) throws SQLException {
        Connection connection = DriverManager.getConnection(url);
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(lockingStatement);
        }
        return connection;
    }

    /** Returns when a query on this PostgreSQL is waiting for a lock. */
    static void awaitBlockedQuery(String url) {
        Wait.until(
                "a blocked query",
                () -> column(url, "SELECT pid FROM pg_locks WHERE NOT granted"),
                found -> !found.isEmpty());
    }
}
