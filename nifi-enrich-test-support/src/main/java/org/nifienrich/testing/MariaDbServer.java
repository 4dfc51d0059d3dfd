package org.nifienrich.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MariaDB, from Debian's package or the PATH. */
public final class MariaDbServer extends DatabaseServer {
    private static final String INSTALL = "sudo apt-get install mariadb-server";
    private static @Nullable MariaDbServer shared;

    private final Path server;

    private MariaDbServer(Path server, Path installer) {
        super(new ServerProcess("mariadb", "mysql"), "mariadb", "root", "");
        this.server = server;
        process.run(withData(installer, "--auth-root-authentication-method=normal", "--skip-test-db"));
        start();
    }

    /** The one server of this JVM. Take a new database from it, and neither kill nor close it. */
    public static synchronized MariaDbServer shared() {
        if (shared == null) {
            shared = startPrivate();
        }
        return shared;
    }

    public static MariaDbServer startPrivate() {
        return new MariaDbServer(
                Programs.require("mariadbd", INSTALL), Programs.require("mariadb-install-db", INSTALL));
    }

    @Override
    List<String> command() {
        return withData(
                server,
                "--bind-address=127.0.0.1",
                "--port=" + port(),
                "--socket=" + process.home().resolve("socket"),
                "--character-set-server=utf8mb4");
    }

    private List<String> withData(Path program, String... options) {
        Stream<String> common = Stream.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + process.home().resolve("data"),
                "--innodb-log-file-size=16M",
                "--innodb-flush-log-at-trx-commit=2");
        return Stream.concat(common, Stream.of(options)).toList();
    }
}
