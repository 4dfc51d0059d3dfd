package org.nifienrich.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.TestPool;

/** Tables that change under a running processor, and answers that are too large. */
@Order(1)
class ChangesAndLimitsTest {
    @ParameterizedTest
    @EnumSource
    void columnsMayChangeWhileItRuns(Server kind) {
        for (String condition : List.of("event.k = table.id", "event.k = table.id OR 1 = 0")) {
            try (TestPool pool = kind.newPool();
                    MockFlow flow = Flows.table(pool, "t", condition)) {
                // Often enough for drivers to have prepared the statement on the server.
                for (int run = 0; run < 8; run++) {
                    assertThat(firstOf(flow)).isEqualTo("{\"k\":1,\"id\":1,\"name\":\"n1\"}");
                }
                pool.execute("ALTER TABLE t ADD size INT DEFAULT 7");
                assertThat(firstOf(flow)).isEqualTo("{\"k\":1,\"id\":1,\"name\":\"n1\",\"size\":7}");
                pool.execute(retype(kind, "size", "VARCHAR(9)"), "ALTER TABLE t DROP COLUMN name");
                assertThat(firstOf(flow)).isEqualTo("{\"k\":1,\"id\":1,\"size\":\"7\"}");
                pool.execute(retype(kind, "size", "VARCHAR(90)"));
                assertThat(firstOf(flow)).isEqualTo("{\"k\":1,\"id\":1,\"size\":\"7\"}");
                pool.execute(retype(kind, "id", "VARCHAR(9)"));
                assertThat(firstOf(flow)).isEqualTo("{\"k\":1,\"id\":\"1\",\"size\":\"7\"}");
                assertThat(flow.warnings()).isEmpty();
                pool.execute("DROP TABLE t");
                assertThat(flow.run(Flows.keyed("1", "2")).errors()).contains("rejected");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKeyWithTooManyRowsFailsAlone(Server kind) {
        try (TestPool pool = kind.newPool()
                        .execute(
                                "CREATE TABLE many (id INT, seq INT)",
                                "INSERT INTO many SELECT CASE WHEN seq < 4 THEN seq ELSE 2 END, seq FROM "
                                        + kind.numbers(100_003));
                MockFlow flow = Flows.query(pool, "SELECT seq FROM many WHERE id = @data.n")
                        .set("Multiple Matches", "Array");
                MockFlow first = Flows.query(pool, "SELECT seq FROM many WHERE id = @data.n ORDER BY seq")
                        .set("Multiple Matches", "First Row")) {
            assertThat(flow.run(Flows.numbered(3)).records("failure")).containsExactly("{\"n\":2}");
            assertThat(flow.errors()).contains("More than 100,000 rows");
            assertThat(first.run(Flows.numbered(3)).records("matched"))
                    .containsExactly("{\"n\":1,\"seq\":1}", "{\"n\":2,\"seq\":2}", "{\"n\":3,\"seq\":3}");
            pool.execute("DELETE FROM many WHERE seq = 4");
            assertThat(flow.run(Flows.numbered(3)).records("matched")).hasSize(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anErrorThatOnlyTheDatabaseSeesFailsOneRecordAndBatchingGoesOn(Server kind) {
        String query =
                "SELECT (SELECT name FROM t other WHERE other.id = t.id OR t.id = 7) AS name FROM t WHERE id = @data.n";
        try (TestPool pool = kind.newPool();
                MockFlow flow = Flows.query(pool, query).run(Flows.numbered(60))) {
            assertThat(flow.records("failure")).containsExactly("{\"n\":7}");
            assertThat(flow.records("matched")).hasSize(59);
            assertThat(flow.warnings()).doesNotContain("no longer");
            assertThat(pool.lookups()).isLessThan(20);
        }
    }

    @Test
    void aSyntaxErrorInAValueFailsOneRecordAndBatchingGoesOn() {
        String query = "SELECT id FROM t WHERE to_tsvector(name) @@ to_tsquery(@data.k)";
        try (TestPool pool = Server.POSTGRES.newPool();
                MockFlow flow = Flows.query(pool, query)) {
            assertThat(Flows.answers(flow, Flows.keyed("\"n1\"", "\"n2\"", "\"two words\"", "\"n3\"")))
                    .containsExactly("[[1]]", "[[2]]", "[[3]]");
            assertThat(flow.errors()).contains("Record 3", "syntax error in tsquery");
            assertThat(flow.warnings()).isEmpty();
        }
    }

    @Test
    void batchingTurnsItselfOffWhenOnlyTheBatchIsRejected() {
        // MariaDB takes this word only in the first branch of a UNION.
        try (TestPool pool = Server.MARIADB.newPool();
                MockFlow flow = Flows.query(pool, "SELECT SQL_NO_CACHE name FROM t WHERE id = @data.n OR id = 0")
                        .run(Flows.numbered(90))) {
            assertThat(flow.records("matched")).hasSize(90);
            assertThat(flow.warnings()).contains("no longer sent as copies", "one by one");
            assertThat(flow.verify(Map.of())).contains("key by key").doesNotContain("FAILED");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void aNameThatTheBatchFormsUseTooKeepsItsMeaning(Server kind) {
        String query =
                "SELECT -enrich_keys.id AS enrich_ordinal, name AS enrich_key_0 FROM t enrich_keys WHERE id = @data.n ORDER BY enrich_ordinal";
        try (TestPool pool = kind.newPool();
                MockFlow flow = Flows.query(pool, query)) {
            assertThat(Flows.answers(flow, Flows.numbered(2))).containsExactly("[[-1, n1]]", "[[-2, n2]]");
            assertThat(flow.warnings()).isEmpty();
        }
    }

    @Test
    void theServersOwnTimeoutShrinksABatch() {
        try (TestPool pool = Server.MARIADB.filled(new TestPool(
                        Server.MARIADB.shared.get().newDatabase() + "&sessionVariables=max_statement_time=1"));
                MockFlow flow = Flows.query(pool, "SELECT name FROM t WHERE id = @data.n AND SLEEP(0.03) = 0")
                        .run(Flows.numbered(48))) {
            assertThat(flow.records("matched")).as(flow::errors).hasSize(48);
        }
    }

    private static String firstOf(MockFlow flow) {
        assertThat(flow.run(Flows.keyed("1", "2")).errors()).isEmpty();
        return flow.records("matched").getFirst();
    }

    private static String retype(Server kind, String column, String type) {
        return (kind == Server.POSTGRES ? "ALTER TABLE t ALTER %s TYPE %s" : "ALTER TABLE t MODIFY %s %s")
                .formatted(column, type);
    }
}
