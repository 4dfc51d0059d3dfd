package org.nifienrich.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A database server on loopback. Its user needs no password. */
public abstract class DatabaseServer implements AutoCloseable {
    protected final ServerProcess process;
    private final String user;
    private final String subprotocol;
    private final String adminDatabase;
    private final AtomicInteger databases = new AtomicInteger();

    DatabaseServer(ServerProcess process, String subprotocol, String user, String adminDatabase) {
        this.process = process;
        this.subprotocol = subprotocol;
        this.user = user;
        this.adminDatabase = adminDatabase;
    }

    abstract List<String> command();

    public int port() {
        return process.port();
    }

    /** Creates an empty database and returns its JDBC URL, which ends in {@code ?user=...}. */
    public String newDatabase() {
        String name = "test" + databases.incrementAndGet();
        try {
            administer("CREATE DATABASE " + name);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return url(name);
    }

    /** Ends the server as a crash would. */
    public void kill() {
        process.kill();
    }

    /** Starts the server on its port and data, and returns once it answers. */
    public final void start() {
        process.start(command(), () -> administer("SELECT 1"));
    }

    @Override
    public void close() {
        process.close();
    }

    private String url(String database) {
        return "jdbc:%s://127.0.0.1:%d/%s?user=%s".formatted(subprotocol, port(), database, user);
    }

    private void administer(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url(adminDatabase));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
