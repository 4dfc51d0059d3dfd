package org.nifienrich.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL, from Debian's package or the PATH. */
public final class PostgresServer extends DatabaseServer {
    private static final String INSTALL = "sudo apt-get install postgresql";
    private static @Nullable PostgresServer shared;

    private final List<String> command = new ArrayList<>();

    private PostgresServer(Path postgres, @Nullable Certificates certificates) {
        super(new ServerProcess("postgres", "postgres"), "postgresql", "postgres", "postgres");
        process.run(List.of(
                program("initdb").toString(),
                "--pgdata=data",
                "--username=postgres",
                "--auth=trust",
                "--encoding=UTF8",
                "--no-locale",
                "--no-sync"));
        command.addAll(List.of(
                postgres.toString(), "-D", "data", "-F", "-h", "127.0.0.1", "-p", String.valueOf(port()), "-k", ""));
        if (certificates != null) {
            write("server.crt", certificates.serverCertificatePem());
            write("server.key", certificates.serverKeyPem());
            write("pg_hba.conf", "hostssl all all 127.0.0.1/32 trust\n");
            command.add("--ssl=on");
        }
        start();
    }

    /** The one server of this JVM. Take a new database from it, and neither kill nor close it. */
    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = startPrivate();
        }
        return shared;
    }

    public static PostgresServer startPrivate() {
        return new PostgresServer(program("postgres"), null);
    }

    /** A private server that refuses connections without TLS. */
    public static PostgresServer startWithTls(Certificates certificates) {
        return new PostgresServer(program("postgres"), certificates);
    }

    @Override
    List<String> command() {
        return command;
    }

    private static Path program(String name) {
        Path[] folders = Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Stream::of)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"))
                .toArray(Path[]::new);
        return Programs.require(name, INSTALL, folders);
    }

    private void write(String name, String content) {
        try {
            Path file = Files.writeString(process.home().resolve("data").resolve(name), content);
            Files.setOwner(file, Files.getOwner(process.home()));
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
