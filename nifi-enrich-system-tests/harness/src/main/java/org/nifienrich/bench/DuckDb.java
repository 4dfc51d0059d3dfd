package org.nifienrich.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.nifienrich.harness.QueuedFile;

/**
 * DuckDB in this JVM, on one thread: with its tables loaded, it joins the FlowFiles, as files, into one file.
 *
 * @param tables the CSV file of each table, by its name
 * @param columns the records' fields and types, which spare it from inferring them
 * @param query reads the records from {@code event}
 */
record DuckDb(Map<String, Supplier<Path>> tables, Encoding encoding, String columns, String query)
        implements Contender {
    /** Its jar has all that JSON and CSV need. */
    private static final Map<String, String> SETTINGS =
            Map.of("threads", "1", "autoinstall_known_extensions", "false", "autoload_known_extensions", "false");

    @Override
    public Running start(Engine engine) {
        try {
            Properties settings = new Properties();
            settings.putAll(SETTINGS);
            Database database = new Database(
                    this, DriverManager.getConnection("jdbc:duckdb:", settings), Files.createTempDirectory("duckdb"));
            tables.forEach((name, file) ->
                    database.execute("CREATE TABLE %s AS FROM read_csv('%s')".formatted(name, file.get())));
            return database;
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private String copy(String files, Path output) {
        boolean json = encoding == Encoding.JSON;
        return "COPY (WITH event AS (FROM read_%s(%s, columns = {%s}, %s)) %s) TO '%s' (%s)"
                .formatted(
                        json ? "json" : "csv",
                        files,
                        columns,
                        json ? "format = 'array'" : "header = true, auto_detect = false",
                        query,
                        output,
                        json ? "FORMAT json" : "FORMAT csv");
    }

    private record Database(DuckDb join, Connection connection, Path folder) implements Running {
        @Override
        public Duration run(List<QueuedFile> flowFiles) {
            StringJoiner files = new StringJoiner("','", "['", "']");
            try {
                FileUtils.cleanDirectory(folder.toFile());
                for (QueuedFile flowFile : flowFiles) {
                    files.add(Files.write(Files.createTempFile(folder, "in", ""), flowFile.bytes())
                            .toString());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            long start = System.nanoTime();
            execute(join.copy(files.toString(), folder.resolve("out")));
            return Duration.ofNanos(System.nanoTime() - start);
        }

        @Override
        public Output process(List<QueuedFile> flowFiles) {
            run(flowFiles);
            try {
                return new Output(
                        List.of(new QueuedFile(Map.of(), Files.readAllBytes(folder.resolve("out")))), List.of());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void execute(String sql) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void close() {
            try (connection) {
                FileUtils.deleteDirectory(folder.toFile());
            } catch (IOException | SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
