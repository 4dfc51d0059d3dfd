package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nifienrich.harness.Examples;
import org.nifienrich.harness.FlowBuilder;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.FlowService;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Inbox;
import org.nifienrich.harness.QueuedFile;
import org.nifienrich.harness.Wait;
import org.nifienrich.testing.Certificates;
import org.nifienrich.testing.MariaDbServer;
import org.nifienrich.testing.PostgresServer;

/** EnrichFromDatabase through NiFi's own pools, readers and writers. */
class DatabaseIT {
    private static final String MUSIC = """
            CREATE TABLE artist AS SELECT n AS id, 'Ártist "' || n || '"' AS name FROM generate_series(1, 50) n;
            CREATE TABLE album AS SELECT n AS id, n % 50 + 1 AS artist_id, 'Album ' || n AS title FROM generate_series(1, 300) n;
            CREATE TABLE track AS SELECT n AS id, n % 300 + 1 AS album_id, (n / 7.0)::NUMERIC(10, 2) AS price,
                CASE WHEN n % 3 > 0 THEN 'O''Composer ' || n END AS composer FROM generate_series(1, 4000) n;
            CREATE TABLE line AS SELECT n AS line_id, n * 37 % 4400 AS track_id FROM generate_series(1, 5000) n;
            ALTER TABLE track ADD PRIMARY KEY (id);
            """;
    private static final String TRACKS = "track JOIN album ON album.id = album_id JOIN artist ON artist.id = artist_id";
    private static final String COLUMNS = "composer, price, title AS album, name AS artist";
    private static final String NAME_QUERY = "SELECT name FROM customers WHERE id = {{$.id}}";

    private final Group group = SharedNiFi.get().root().createGroup("database");
    private final FlowBuilder flow = group.build();

    @AfterEach
    void removeGroup() {
        group.close();
    }

    @ParameterizedTest
    @CsvSource({"DBCPConnectionPool, Reader and Writer", "HikariCPConnectionPool, JSON"})
    void equalsTheDatabasesOwnJoin(String poolType, String format) {
        String url = PostgresServer.shared().newDatabase();
        Sql.execute(url, MUSIC);
        FlowProcessor enrich = enricher(
                pool(poolType, url),
                format,
                "SELECT " + COLUMNS + " FROM " + TRACKS + " WHERE track.id = {{$.track_id}}");
        FlowQueue matched = flow.queue(enrich, "matched");
        FlowQueue rest = flow.queue(enrich, "unmatched", "failure");
        flow.inbox(enrich).add(String.join("\n", jsonRows(url, "SELECT * FROM line")));

        group.start();

        assertThat(matched.awaitSize(1).records())
                .isEqualTo(jsonRows(
                        url, "SELECT line.*, " + COLUMNS + " FROM line, " + TRACKS + " WHERE track.id = track_id"));
        assertThat(rest.records())
                .isNotEmpty()
                .isEqualTo(jsonRows(url, "SELECT * FROM line WHERE track_id NOT IN (SELECT id FROM track)"));
        assertThat(enrich.counters().get("Round Trips")).isBetween(1L, 100L);
    }

    @Test
    void worksOnMariaDb() {
        String url = MariaDbServer.shared().newDatabase();
        Examples.loadShop(url, "root", "");
        assertFindsACustomer(flow.pool("DBCPConnectionPool", url, "root", ""));
    }

    @Test
    void worksOverVerifiedTls(@TempDir Path folder) throws IOException {
        Certificates certificates = new Certificates();
        Path authority = Files.writeString(folder.resolve("authority.pem"), certificates.authorityPem());
        Path stranger = Files.writeString(folder.resolve("stranger.pem"), new Certificates().authorityPem());
        try (PostgresServer server = PostgresServer.startWithTls(certificates)) {
            String url = server.newDatabase();
            Examples.loadShop(url, "postgres", "");
            String trusting = url + "&sslmode=verify-full&sslrootcert=";

            assertThat(verification(url + "&sslmode=disable")).contains("FAILED", "no encryption");
            assertThat(verification(trusting + stranger)).contains("FAILED", "SSL error");
            assertFindsACustomer(pool("DBCPConnectionPool", trusting + authority));
        }
    }

    @ParameterizedTest
    @CsvSource({"DBCPConnectionPool, JSON", "HikariCPConnectionPool, Reader and Writer"})
    void aCrashInMidFlowFileFailsTheOriginalAndTheFlowRecovers(String poolType, String format) throws SQLException {
        try (PostgresServer server = PostgresServer.startPrivate()) {
            String url = server.newDatabase();
            // The lookup of a late record waits for a lock, so the crash always comes when most are answered.
            Sql.execute(url, """
                    CREATE FUNCTION twice(n INTEGER) RETURNS INTEGER LANGUAGE plpgsql AS $$ BEGIN
                        IF n = 45000 THEN PERFORM pg_advisory_xact_lock_shared(1); END IF;
                        RETURN 2 * n;
                    END $$;
                    CREATE TABLE numbers AS SELECT generate_series(1, 50000) AS n;
                    ALTER TABLE numbers ADD PRIMARY KEY (n)""");
            FlowProcessor enrich =
                    enricher(pool(poolType, url), format, "SELECT twice(n) FROM numbers WHERE n = {{$.n}}");
            FlowQueue output = flow.queue(enrich, "matched", "unmatched");
            FlowQueue failure = flow.queue(enrich, "failure");
            Inbox inbox = flow.inbox(enrich);
            String input = numbered(n -> "{ \"n\" : " + n + " }\n").collect(Collectors.joining());

            try (Connection lock = Sql.holding(url, "SELECT pg_advisory_xact_lock(1)")) {
                inbox.add(input);
                group.start();
                Sql.awaitBlockedQuery(url);
                server.kill();
            }
            QueuedFile failed = failure.awaitSize(1).flowFiles().getFirst();
            assertThat(failed.content()).isEqualTo(input);
            assertThat(failed.attributes())
                    .containsEntry("enrich.error.retryable", "true")
                    .containsKey("enrich.error");
            assertThat(output.size()).isZero();

            server.start();
            inbox.add(input);
            Wait.until("a second outcome", () -> output.size() + failure.size(), flowFiles -> flowFiles > 1);
            assertThat(failure.flowFiles()).map(QueuedFile::attributes).hasSize(1);
            assertThat(output.records())
                    .isEqualTo(numbered(n -> "{\"n\":" + n + ",\"twice\":" + 2 * n + "}")
                            .toList());
        }
    }

    private static Stream<String> numbered(IntFunction<String> record) {
        return IntStream.rangeClosed(1, 50_000).mapToObj(record);
    }

    /** What Verify says of a processor whose pool has this URL. */
    private static String verification(String url) {
        try (Group other = SharedNiFi.get().root().createGroup("verify")) {
            FlowService pool = other.build().pool("DBCPConnectionPool", url, "postgres", "");
            pool.enable();
            FlowProcessor enrich = other.build()
                    .processor(
                            "EnrichFromDatabase",
                            Map.of(
                                    "Database Connection Pooling Service",
                                    pool,
                                    "Record Format",
                                    "JSON",
                                    "Query",
                                    NAME_QUERY));
            return String.join("\n", enrich.verify(Map.of()));
        }
    }

    private void assertFindsACustomer(FlowService pool) {
        FlowProcessor enrich = enricher(pool, "Reader and Writer", NAME_QUERY);
        FlowQueue output = flow.queue(enrich, "matched", "unmatched", "failure");
        flow.inbox(enrich).add("{\"id\": 2}\n{\"id\": 3}");
        group.start();
        assertThat(output.awaitSize(1).records())
                .containsExactly("{\"id\":2,\"name\":\"Maple Bakery\"}", "{\"id\":3,\"name\":\"North Cycles\"}");
    }

    private FlowService pool(String type, String url) {
        return flow.pool(type, url, "postgres", "");
    }

    private FlowProcessor enricher(FlowService pool, String format, String query) {
        FlowProcessor enrich = flow.processor("EnrichFromDatabase", flow.recordFormat(format));
        enrich.set(Map.of("Database Connection Pooling Service", pool, "Query", query));
        return enrich;
    }

    private static List<String> jsonRows(String url, String query) {
        return Sql.column(url, "SELECT row_to_json(result) FROM (" + query + ") result ORDER BY line_id");
    }
}
