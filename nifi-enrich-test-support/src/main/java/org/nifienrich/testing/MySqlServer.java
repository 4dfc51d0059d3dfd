package org.nifienrich.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** MySQL, from conda-forge. Its URLs name Connector/J. */
public final class MySqlServer extends DatabaseServer {
    private static final String INSTALL =
            "micromamba create -p FOLDER -c conda-forge mysql-server=8.4, and set MYSQL_SERVER_HOME to FOLDER";
    private static final Object EMPTY_DATA = new Object();
    private static @Nullable MySqlServer shared;

    private final Path server;

    private MySqlServer(Path server) {
        super(new ServerProcess("mysql", null), "mysql", "root", "");
        this.server = server;
        try {
            copyEmptyData();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start();
    }

    /** Making a data folder takes far longer than starting on one, so each version's first is kept under target. */
    private void copyEmptyData() throws IOException {
        process.run(List.of(server.toString(), "--no-defaults", "--version"));
        Path kept = Path.of(
                "target", "mysql-data-" + UUID.nameUUIDFromBytes(process.log().getBytes(StandardCharsets.UTF_8)));
        Path data = process.home().resolve("data");
        synchronized (EMPTY_DATA) {
            if (Files.isDirectory(kept)) {
                FileUtils.copyDirectory(kept.toFile(), data.toFile());
                return;
            }
            process.run(withData("--initialize-insecure"));
            // A run that is ended here must leave no half of a folder under that name.
            Path copy = Files.createTempDirectory(Files.createDirectories(kept.getParent()), "mysql-copy");
            FileUtils.copyDirectory(data.toFile(), copy.toFile());
            if (!copy.toFile().renameTo(kept.toFile())) {
                FileUtils.deleteDirectory(copy.toFile());
            }
        }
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
                "--performance-schema=OFF",
                "--innodb-doublewrite=OFF",
                "--innodb-redo-log-capacity=16M",
                "--innodb-flush-log-at-trx-commit=2");
        return Stream.concat(common, Stream.of(options)).toList();
    }
}
