package org.nifienrich.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.TestPool;
import org.nifienrich.value.Json;

/**
 * Compares batches with the same keys alone, on schemas where one plan for all keys goes wrong. The cost is the server's
 * own count: pages of tables and indexes on PostgreSQL, and rows on MariaDB. Each flow is new, so its first batch counts.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Isolated("The product chooses one of these batches by the clock")
class BatchCostTest {
    private static final int ROWS = 20_000;
    private static final int KEYS = 60;

    /** Draws for each query and each value of Multiple Matches. */
    private static final int DRAWS = Integer.getInteger("cost.draws", 1);

    private final String postgresUrl = Server.POSTGRES.shared.get().newDatabase();
    private final String mariaDbUrl = Server.MARIADB.shared.get().newDatabase();

    /** With one connection, its own counters are all that there are. */
    @AutoClose
    private final TestPool postgres = new TestPool(postgresUrl, 1)
            .execute(
                    "CREATE TABLE big WITH (autovacuum_enabled = off) AS SELECT seq AS id, seq AS loose, 'Name ' || seq AS name, seq % 50 AS tenant, CASE WHEN seq % 200 = 0 THEN seq ELSE 0 END AS status, seq * sign(seq % 4)::int AS owner, seq AS at FROM "
                            + Server.POSTGRES.numbers(ROWS),
                    "ALTER TABLE big ADD PRIMARY KEY (id)",
                    "CREATE INDEX ON big (status) WHERE status > 0",
                    "CREATE INDEX ON big (owner, at)",
                    "CREATE INDEX ON big (lower(name))",
                    "CREATE INDEX ON big (name text_pattern_ops)",
                    "CREATE TABLE parts (id INT PRIMARY KEY, name TEXT) PARTITION BY RANGE (id)",
                    "DO $$ BEGIN FOR n IN 0..99 LOOP EXECUTE format('CREATE TABLE part_%s PARTITION OF parts FOR VALUES FROM (%s) TO (%s) WITH (autovacuum_enabled = off)', n, n * 250, n * 250 + 250); END LOOP; END $$",
                    "INSERT INTO parts SELECT id, name FROM big",
                    "CREATE VIEW doubled AS SELECT id, name FROM big UNION ALL SELECT id, upper(name) FROM big",
                    "CREATE VIEW distinctive AS SELECT DISTINCT id, name FROM big",
                    "CREATE VIEW ranked AS SELECT id, rank() OVER (PARTITION BY id ORDER BY name) AS place FROM big",
                    "ALTER TABLE big ENABLE ROW LEVEL SECURITY",
                    "CREATE POLICY own ON big USING (tenant < 40)",
                    "CREATE VIEW guarded AS SELECT * FROM big",
                    "GRANT SELECT ON big TO pg_monitor",
                    "ALTER VIEW guarded OWNER TO pg_monitor",
                    "CREATE EXTENSION postgres_fdw",
                    "CREATE SERVER itself FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port '%d', dbname '%s')"
                            .formatted(Server.POSTGRES.shared.get().port(), databaseOf(postgresUrl)),
                    "CREATE USER MAPPING FOR postgres SERVER itself OPTIONS (user 'postgres')",
                    "CREATE FOREIGN TABLE far (id INT, owner INT, name TEXT) SERVER itself OPTIONS (table_name 'big')",
                    "CREATE ROLE cost_reader LOGIN",
                    "GRANT SELECT ON big, parts, doubled, distinctive, ranked, guarded TO cost_reader",
                    "VACUUM ANALYZE",
                    "SELECT pg_stat_force_next_flush()");

    @AutoClose
    private final TestPool mariaDb = new TestPool(mariaDbUrl, 1)
            .execute(
                    "CREATE TABLE big (id INT PRIMARY KEY, loose INT, name VARCHAR(20), tag VARCHAR(20), owner INT, at INT, KEY (name), KEY (owner, at))",
                    "INSERT INTO big SELECT seq, seq, CONCAT('Name ', seq), CONCAT('Name ', seq), seq * SIGN(seq % 4), seq FROM "
                            + Server.MARIADB.numbers(ROWS),
                    "CREATE TABLE parts (id INT, name VARCHAR(20), KEY (id)) PARTITION BY HASH (id) PARTITIONS 16",
                    "INSERT INTO parts SELECT id, name FROM big",
                    "CREATE VIEW doubled AS SELECT id, name FROM big UNION ALL SELECT id, upper(name) FROM big",
                    "CREATE VIEW distinctive AS SELECT DISTINCT id, name FROM big",
                    "CREATE VIEW grouped AS SELECT id, COUNT(*) AS items FROM big GROUP BY id",
                    "CREATE VIEW plain AS SELECT * FROM big",
                    "CREATE VIEW slow AS SELECT id, name, CONCAT(MD5(tag), loose) AS code FROM big",
                    "CREATE USER cost_reader@'127.0.0.1'",
                    "GRANT SELECT ON * TO cost_reader@'127.0.0.1'",
                    "ANALYZE TABLE big, parts");

    @AutoClose
    private final TestPool postgresReader = new TestPool(postgresUrl.replace("user=postgres", "user=cost_reader"), 1);

    @AutoClose
    private final TestPool mariaDbReader = new TestPool(mariaDbUrl.replace("user=root", "user=cost_reader"), 1);

    /**
     * How a query is tried.
     *
     * @param leastRights whether the account may only SELECT
     * @param heavyAt the position of a key that has thousands of rows, or -1
     */
    private record Draw(Server kind, boolean firstRow, boolean leastRights, int keys, int heavyAt) {
        static Draw of(Server kind, boolean firstRow, Random random) {
            int keys = List.of(2, 5, 17, 33, KEYS).get(random.nextInt(5));
            int heavyAt = List.of(-1, 0, keys - 1, random.nextInt(keys)).get(random.nextInt(4));
            return new Draw(kind, firstRow, random.nextBoolean(), keys, heavyAt);
        }
    }

    private record Run(List<String> answers, long cost, int statements, String warnings) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRES | SELECT name FROM big WHERE id = @data.id
            POSTGRES | SELECT name FROM parts WHERE id = @data.id
            POSTGRES | SELECT id FROM big WHERE status = @data.status
            POSTGRES | SELECT id FROM big WHERE status = @data.status ORDER BY id LIMIT 1
            POSTGRES | SELECT id FROM big WHERE lower(name) = lower(@data.name)
            POSTGRES | SELECT id FROM big WHERE name LIKE '@data.name%' ORDER BY id LIMIT 1
            POSTGRES | SELECT name FROM big WHERE id = @data.id OR id = @data.status ORDER BY id
            POSTGRES | SELECT name FROM big WHERE id <= @data.id ORDER BY id DESC LIMIT 1
            POSTGRES | SELECT name FROM doubled WHERE id = @data.id ORDER BY name
            POSTGRES | SELECT name FROM distinctive WHERE id = @data.id
            POSTGRES | SELECT place FROM ranked WHERE id = @data.id
            POSTGRES | SELECT name FROM guarded WHERE id = @data.id
            POSTGRES | SELECT id FROM guarded WHERE lower(name) = lower(@data.name)
            POSTGRES | SELECT id FROM big WHERE owner = @data.owner ORDER BY at DESC
            POSTGRES | SELECT id FROM big WHERE owner = @data.owner ORDER BY name
            POSTGRES | SELECT count(name) AS items FROM big WHERE owner = @data.owner OR id = -@data.id
            MARIADB  | SELECT name FROM big WHERE id = @data.id
            MARIADB  | SELECT id FROM big WHERE owner = @data.owner ORDER BY at DESC
            MARIADB  | SELECT id FROM plain WHERE owner = @data.owner ORDER BY name
            MARIADB  | SELECT count(name) AS items FROM big WHERE owner = @data.owner
            MARIADB  | SELECT id FROM big WHERE name = @data.name
            MARIADB  | SELECT name FROM parts WHERE id = @data.id
            MARIADB  | SELECT name FROM doubled WHERE id = @data.id ORDER BY HEX(name)
            MARIADB  | SELECT name FROM distinctive WHERE id = @data.id
            MARIADB  | SELECT items FROM grouped WHERE id = @data.id
            MARIADB  | SELECT name FROM big WHERE id <= @data.id ORDER BY id DESC LIMIT 1
            """)
    void noBatchCostsMoreThanTwiceItsKeys(Server kind, String query) throws SQLException {
        Random random = new Random(Shop.SEED + query.hashCode());
        List<Draw> draws = new ArrayList<>(List.of(new Draw(kind, false, false, KEYS, -1)));
        for (int draw = 0; draw < 2 * DRAWS; draw++) {
            draws.add(Draw.of(kind, draw % 2 == 0, random));
        }
        for (Draw draw : draws) {
            Run alone = run(draw, query, "1");
            Run batched = run(draw, query, "1000");

            String drawn = draw + ", seed " + Shop.SEED;
            assertThat(batched.answers()).as(drawn).isEqualTo(alone.answers());
            assertThat(batched.cost()).as(drawn).isLessThanOrEqualTo(2 * alone.cost());
            assertThat(alone.cost()).as(drawn).isPositive();
            if (!(draw.leastRights() && batched.warnings().contains("SHOW VIEW"))) {
                assertThat(batched.warnings()).as(drawn).isEmpty();
                assertThat(batched.statements()).as(drawn).isLessThanOrEqualTo(kind == Server.POSTGRES ? 1 : 2);
            }
        }
    }

    /** A batch of 33 is padded to 48 on PostgreSQL, whose partial index calls for a statement for each key. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRES | SELECT count(name) AS items FROM big WHERE status = @data.status
            MARIADB  | SELECT count(name) AS items FROM big WHERE owner = @data.owner
            """)
    void aHeavyKeyAtTheEndIsAskedForOnce(Server kind, String query) throws SQLException {
        Draw draw = new Draw(kind, false, false, 33, 32);

        assertThat(run(draw, query, "1000").cost())
                .isLessThanOrEqualTo(run(draw, query, "1").cost() * 11 / 10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRES | SELECT id FROM big WHERE id <= @data.id ORDER BY id DESC
            POSTGRES | SELECT id FROM big WHERE id <= @data.id ORDER BY id DESC FETCH FIRST 5000 ROWS ONLY
            POSTGRES | SELECT id FROM big WHERE owner = @data.owner AND loose > 0 ORDER BY at
            MARIADB  | SELECT id FROM big WHERE id <= @data.id ORDER BY id DESC
            MARIADB  | SELECT id FROM big WHERE id <= @data.id ORDER BY id DESC LIMIT 1, 5000
            MARIADB  | SELECT id FROM plain WHERE owner = @data.owner ORDER BY at
            """)
    void firstRowCostsOneRowAKey(Server kind, String query) throws SQLException {
        for (String batchSize : List.of("1", "1000")) {
            Run run = run(new Draw(kind, true, false, 28, 9), query, batchSize);

            assertThat(run.cost()).as("Batch Size %s", batchSize).isLessThan(28 * 8);
        }
    }

    @Test
    void whereExplainIsRefusedTheClockFindsOneScan() throws SQLException {
        String query = "SELECT id FROM slow WHERE code = @data.name";
        Run run = run(new Draw(Server.MARIADB, false, true, 1000, -1), query, "1000");

        assertThat(run.cost()).isLessThan(6L * ROWS);
        assertThat(run.warnings()).contains("refuses EXPLAIN", "SHOW VIEW");
        try (MockFlow flow = Flows.query(mariaDbReader, query)) {
            assertThat(flow.verify(Map.of())).contains("SHOW VIEW").doesNotContain("FAILED");
            mariaDb.execute("GRANT SHOW VIEW ON slow TO cost_reader@'127.0.0.1'");
            // A session keeps its rights for a database until it selects it again.
            mariaDbReader.execute("USE " + databaseOf(mariaDbUrl));
            assertThat(flow.verify(Map.of())).doesNotContain("EXPLAIN");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM far WHERE owner = @data.owner ORDER BY id DESC LIMIT 1",
                "SELECT id FROM far WHERE id <= @data.id ORDER BY id DESC LIMIT 1",
                "SELECT name FROM far WHERE id = @data.id"
            })
    void aTableOnAnotherServerCostsThatServerNoMore(String query) throws SQLException {
        assertThat(farCost(query, "1000")).isLessThanOrEqualTo(farCost(query, "1") * 11 / 10);
    }

    /** The rows that are read in the other session, which reports them when it ends. */
    private long farCost(String query, String batchSize) throws SQLException {
        String rowsRead = "SELECT 0, seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'big'";
        long before = count(postgres.execute("SELECT pg_stat_force_next_flush()"), rowsRead);
        run(new Draw(Server.POSTGRES, false, false, KEYS, -1), query, batchSize);
        postgres.execute("SELECT postgres_fdw_disconnect_all()");
        await().until(() ->
                count(postgres, "SELECT 0, count(*) FROM pg_stat_activity WHERE application_name = 'postgres_fdw'")
                        == 0);
        return count(postgres, rowsRead) - before;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRES | SELECT name FROM big WHERE loose = @data.id
            POSTGRES | SELECT * FROM big WHERE loose = @data.id AND id >= @data.id ORDER BY id
            POSTGRES | SELECT count(*) AS items, max(b.name) AS name FROM big b WHERE b.loose = @data.id
            POSTGRES | SELECT name FROM big WHERE loose = @data.id ORDER BY tenant DESC LIMIT 1
            MARIADB  | SELECT name FROM big WHERE loose = @data.id
            MARIADB  | SELECT * FROM big WHERE tag = @data.name ORDER BY loose
            """)
    void withoutAnIndexABatchScansOnce(Server kind, String query) throws SQLException {
        long scan = run(new Draw(kind, false, false, KEYS, -1), query, "1").cost() / KEYS;
        for (boolean firstRow : List.of(false, true)) {
            Draw draw = new Draw(kind, firstRow, false, KEYS, -1);
            Run batched = run(draw, query, "1000");

            assertThat(batched.answers())
                    .isEqualTo(run(draw, query, "1").answers())
                    .anyMatch(rows -> rows.contains("Name"));
            assertThat(batched.cost()).as("%s", draw).isLessThan(scan * 5 / 2);
        }
    }

    /** Compiling a plan shows in no count of pages. */
    @Test
    void postgresCompilesNoPlanForABatch() {
        try (MockFlow flow = Flows.query(
                postgres, "SELECT current_setting('jit') AS jit FROM big WHERE id = @data.n OR id = -@data.n")) {
            assertThat(Flows.answers(flow, Flows.numbered(KEYS))).hasSize(KEYS).containsOnly("[[off]]");
        }
    }

    private Run run(Draw draw, String query, String batchSize) throws SQLException {
        TestPool pool = draw.kind() == Server.POSTGRES
                ? (draw.leastRights() ? postgresReader : postgres)
                : (draw.leastRights() ? mariaDbReader : mariaDb);
        List<Map<String, Object>> records = new ArrayList<>(new Random(Shop.SEED)
                .ints(1, ROWS * 11 / 10)
                .distinct()
                .limit(draw.keys())
                .mapToObj(id -> Map.<String, Object>of(
                        "id", id, "owner", id, "name", "Name " + id, "status", 200 * (1 + id % 100) + id % 2))
                .toList());
        if (draw.heavyAt() >= 0) {
            records.set(draw.heavyAt(), Map.of("id", ROWS, "owner", 0, "name", "Name 1", "status", 0));
        }
        long costBefore = cost(draw.kind(), pool);
        int statementsBefore = pool.lookups();
        try (MockFlow flow = Flows.query(pool, query)
                .set("Batch Size", batchSize)
                .set("Max Concurrent Lookups", "1")
                .set("Multiple Matches", draw.firstRow() ? "First Row" : "Array")
                .set("Output Path", "found")
                .set("No Match Condition", "Blank")
                .run(Json.write(records))) {
            assertThat(flow.errors()).isEmpty();
            return new Run(
                    flow.records("matched"),
                    cost(draw.kind(), pool) - costBefore,
                    pool.lookups() - statementsBefore,
                    flow.warnings().replaceAll(".*first 100.*", "").strip());
        }
    }

    private static long cost(Server kind, TestPool pool) throws SQLException {
        if (kind == Server.POSTGRES) {
            pool.execute("SELECT pg_stat_force_next_flush()");
        }
        String query = kind == Server.POSTGRES
                ? "SELECT 0, sum(heap_blks_hit + heap_blks_read + coalesce(idx_blks_hit + idx_blks_read, 0)) FROM pg_statio_user_tables"
                : "SHOW SESSION STATUS LIKE 'Rows_read'";
        return count(pool, query);
    }

    private static long count(TestPool pool, String query) throws SQLException {
        try (Connection connection = pool.getConnection();
                ResultSet count = connection.createStatement().executeQuery(query)) {
            count.next();
            return count.getLong(2);
        }
    }

    private static String databaseOf(String url) {
        return StringUtils.substringBefore(StringUtils.substringAfterLast(url, "/"), "?");
    }
}
