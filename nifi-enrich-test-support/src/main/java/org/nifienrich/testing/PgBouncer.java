package org.nifienrich.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** PgBouncer in transaction mode, in front of a PostgreSQL server. Its clients share two connections to each database. */
public final class PgBouncer implements AutoCloseable {
    private final ServerProcess process = new ServerProcess("pgbouncer", "postgres");
    private final PostgresServer server;

    public PgBouncer(PostgresServer server) {
        this.server = server;
        Path program = Programs.require("pgbouncer", "sudo apt-get install pgbouncer");
        try {
            Files.writeString(process.home().resolve("users.txt"), "\"postgres\" \"\"\n");
            Files.writeString(process.home().resolve("pgbouncer.ini"), """
                    [databases]
                    * = host=127.0.0.1 port=%d
                    [pgbouncer]
                    listen_addr = 127.0.0.1
                    listen_port = %d
                    unix_socket_dir =
                    auth_type = trust
                    auth_file = users.txt
                    pool_mode = transaction
                    default_pool_size = 2
                    server_round_robin = 1
                    ignore_startup_parameters = extra_float_digits
                    """.formatted(server.port(), process.port()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process.start(
                List.of(program.toString(), "pgbouncer.ini"),
                () -> new Socket(InetAddress.getLoopbackAddress(), process.port()).close());
    }

    /** The URL of an empty database. Before version 1.21, PgBouncer cannot follow statements that are prepared by name. */
    public String newDatabase() {
        return server.newDatabase().replace(":" + server.port() + "/", ":" + process.port() + "/")
                + "&prepareThreshold=0";
    }

    @Override
    public void close() {
        process.close();
    }
}
