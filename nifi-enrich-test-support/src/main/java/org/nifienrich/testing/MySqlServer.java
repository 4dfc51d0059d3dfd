package org.nifienrich.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL, from conda-forge. Its URLs name Connector/J. */
public final class MySqlServer extends DatabaseServer {
    private static final String INSTALL =
            "micromamba create -p FOLDER -c conda-forge mysql-server=8.4, and set MYSQL_SERVER_HOME to FOLDER";
    private static @Nullable MySqlServer shared;

    private final Path server;

    private MySqlServer(Path server) {
        super(new ServerProcess("mysql", null), "mysql", "root", "");
        this.server = server;
        process.run(withData("--initialize-insecure"));
        start();
    }

    /** The one server of this JVM. Take a new database from it, and neither kill nor close it. */
    public static synchronized MySqlServer shared() {
        if (shared == null) {
            shared = startPrivate();
        }
        return shared;
    }

    /** The PATH is left out, since MariaDB puts a mysqld of its own there. */
    public static MySqlServer startPrivate() {
        return new MySqlServer(
                Programs.requireIn("mysqld", INSTALL, Programs.condaFolder("MYSQL_SERVER_HOME", "mysql")));
    }

    /** The collation is the default of Oracle's builds, which conda-forge's changes. TLS is slow under emulation. */
    @Override
    List<String> command() {
        return withData(
                "--bind-address=127.0.0.1",
                "--port=" + port(),
                "--socket=" + process.home().resolve("socket"),
                "--mysqlx=OFF",
                "--tls-version=",
                "--character-set-server=utf8mb4",
                "--collation-server=utf8mb4_0900_ai_ci");
    }

    private List<String> withData(String... options) {
        Stream<String> common = Stream.of(
                server.toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + process.home().resolve("data"),
                "--skip-log-bin",
                "--innodb-flush-log-at-trx-commit=2");
        return Stream.concat(common, Stream.of(options)).toList();
    }
}
