package org.nifienrich.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.testing.DatabaseServer;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.PostgresServer;
import org.nifienrich.testing.TestPool;

/** Slow queries, busy pools, dead networks and dead servers. */
@Order(2)
class OutageTest {
    private static final String BY_ID = "SELECT name FROM t WHERE id = @data.n";

    @ParameterizedTest
    @EnumSource
    void aKilledServerFailsTheFlowFileUnchangedAndTheFlowRecovers(Server kind) {
        try (DatabaseServer server = kind.own.get();
                TestPool pool = kind.filled(new TestPool(server.newDatabase()));
                MockFlow flow = Flows.query(pool, BY_ID).set("Max Retries", "1").run(Flows.numbered(3))) {
            assertThat(flow.records("matched")).hasSize(3);
            // MariaDB and MySQL write their logs once a second.
            pool.execute(kind == Server.POSTGRES ? "CHECKPOINT" : "FLUSH LOGS");
            server.kill();
            for (int attempt = 0; attempt < 2; attempt++) {
                MockFlowFile failed =
                        flow.run(Flows.numbered(3)).flowFiles("failure").getFirst();
                failed.assertContentEquals(Flows.numbered(3));
                failed.assertAttributeEquals("enrich.error.retryable", "true");
                assertThat(flow.errors()).containsAnyOf("Cannot connect", "was lost");
            }
            server.start();
            await().atMost(Duration.ofMinutes(1))
                    .pollInSameThread()
                    .until(() -> flow.run(Flows.numbered(3)).records("matched").size() == 3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWrongAccountIsNotRetryable(Server kind) {
        String url = kind.shared.get().newDatabase().replaceAll("user=\\w+", "user=nobody&password=not-a-real-one");
        try (TestPool pool = new TestPool(url);
                MockFlow flow = Flows.query(pool, BY_ID).run(Flows.numbered(1))) {
            // MySQL hides that an account is unknown, by asking it for a random login method.
            assertThat(flow.errors())
                    .contains("refused")
                    .containsPattern(kind == Server.MYSQL ? "nobody|Plugin|Public Key" : "nobody")
                    .doesNotContain("not-a-real-one");
            flow.flowFiles("failure").getFirst().assertAttributeEquals("enrich.error.retryable", "false");
        }
    }

    @Test
    void anAccountWithoutRightsFailsVerifyAndTheFlowFile() {
        String url = PostgresServer.shared().newDatabase();
        try (TestPool owner = Server.POSTGRES.filled(new TestPool(url)).execute("CREATE ROLE stranger LOGIN");
                TestPool pool = new TestPool(url.replace("user=postgres", "user=stranger"));
                MockFlow flow = Flows.query(pool, BY_ID)) {
            assertThat(flow.verify(Map.of())).contains("FAILED", "permission denied");
            assertThat(flow.run(Flows.numbered(3)).errors()).startsWith("The database rejected the query");
            owner.execute("GRANT SELECT ON t TO stranger");
            assertThat(flow.run(Flows.numbered(3)).records("matched")).hasSize(3);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:none://127.0.0.1/db?user=a&password=hunter22&x=y",
                "jdbc:none:thin:a/hunter22@//127.0.0.1/db",
                "jdbc:none://a:hunter22@127.0.0.1/db",
                "jdbc:none://127.0.0.1;PWD={a;hunter22}"
            })
    void aPasswordInThePoolsUrlIsNotShown(String url) {
        class Driverless extends AbstractControllerService implements DBCPService {
            @Override
            public Connection getConnection() {
                throw new ProcessException(new SQLException("No suitable driver for " + url));
            }
        }
        try (MockFlow flow =
                Flows.query(new Driverless(), BY_ID).set("Max Retries", "0").run(Flows.numbered(1))) {
            assertThat(flow.everythingShown())
                    .contains("No suitable driver for jdbc:none:", "127.0.0.1")
                    .doesNotContain("hunter22");
        }
    }

    @Test
    void aPoolOfOneSlowsDownAndFailsNothing() {
        Server kind = Server.POSTGRES;
        try (TestPool pool = kind.filled(new TestPool(kind.shared.get().newDatabase(), 1));
                MockFlow flow = Flows.query(pool, BY_ID + " AND " + kind.sleep("0.2") + " = 0")
                        .set("Batch Size", "1")
                        .set("Max Concurrent Lookups", "8")
                        .set("Max Retries", "0")
                        .run(Flows.numbered(8))) {
            assertThat(flow.errors()).isEmpty();
            assertThat(flow.records("matched")).hasSize(8);
        }
    }

    @Test
    void aPoolThatOthersHoldIsWaitedForUntilTheTimeout() throws SQLException {
        try (TestPool pool = new TestPool("jdbc:h2:mem:", 1);
                Connection held = pool.getConnection();
                MockFlow flow = Flows.query(pool, "SELECT 1 AS one")
                        .set("Request Timeout", "700 millis")
                        .set("Max Retries", "0")
                        .run("{}")) {
            assertThat(flow.errors()).contains("No connection became free", "Max Total Connections");
            assertThat(held.isClosed()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTimeoutEndsTheQueryOnTheServerAndFailsItsRecordAsRetryable(Server kind) {
        try (TestPool pool = kind.newPool();
                MockFlow flow = Flows.query(pool, BY_ID + " AND " + kind.sleep("(id - 1) * 600") + " = 0")
                        .set("Batch Size", "1")
                        .set("Request Timeout", "2 secs")
                        .set("Max Retries", "0")
                        .run(Flows.numbered(2))) {
            assertThat(flow.records("matched")).containsExactly("{\"n\":1,\"name\":\"n1\"}");
            assertThat(flow.errors()).contains("within Request Timeout");
            flow.flowFiles("failure").getFirst().assertAttributeEquals("enrich.error.retryable", "true");
            await().until(() -> kind.sleepers(pool) == 0);
        }
    }

    @Test
    void aBatchTooSlowForTheTimeoutShrinksAndFailsNothing() {
        Server kind = Server.POSTGRES;
        try (TestPool pool = kind.newPool();
                MockFlow flow = Flows.query(pool, BY_ID + " AND " + kind.sleep("0.03 + 0 * id") + " = 0")
                        .set("Request Timeout", "2 secs")
                        .run(Flows.numbered(100))) {
            assertThat(flow.errors()).isEmpty();
            assertThat(flow.records("matched")).hasSize(100);
        }
    }

    @Test
    void aLockedTableIsNotSplitKeyByKey() throws SQLException {
        try (TestPool pool = Server.POSTGRES.newPool();
                MockFlow flow = Flows.query(pool, BY_ID)
                        .set("Request Timeout", "1 sec")
                        .set("Max Retries", "1")
                        .run(Flows.numbered(2));
                Connection locker = pool.getConnection()) {
            locker.setAutoCommit(false);
            locker.createStatement().execute("LOCK TABLE t");
            int before = pool.statements();
            assertThat(flow.run(Flows.numbered(100)).records("failure")).hasSize(100);
            // A timeout shrinks the batches, until enough in a row show that the source is at fault.
            assertThat(pool.statements() - before).isLessThan(50);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStopCancelsTheRunningQuery(Server kind) throws LookupException {
        try (TestPool pool = kind.newPool()) {
            Cancellation cancellation = new Cancellation();
            CompletableFuture<LookupException> failure = failureOf(
                    pool, "SELECT " + kind.sleep("600") + " AS late FROM t", Duration.ofMinutes(10), cancellation);
            await().atMost(Duration.ofMinutes(1)).until(() -> kind.sleepers(pool) == 1);
            cancellation.cancel();
            assertThat(failure).succeedsWithin(Duration.ofSeconds(30)).matches(LookupException::mayPass);
            await().until(() -> kind.sleepers(pool) == 0 && pool.borrowed() == 0);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDeadNetworkEndsSoonAfterTheTimeout(Server kind) throws IOException {
        String url = kind.shared.get().newDatabase();
        try (Relay relay = new Relay(kind.shared.get().port());
                TestPool direct = kind.filled(new TestPool(url));
                TestPool pool = new TestPool(relay.inFrontOf(url) + "&cancelSignalTimeout=1")) {
            CompletableFuture<LookupException> failure = failureOf(
                    pool, "SELECT " + kind.sleep("20") + " AS late", Duration.ofSeconds(3), new Cancellation());
            await().atMost(Duration.ofMinutes(1)).until(() -> kind.sleepers(direct) == 1);
            relay.fallSilent();
            assertThat(failure)
                    .succeedsWithin(Duration.ofSeconds(25))
                    .extracting(LookupException::kind)
                    .isEqualTo(Kind.UNAVAILABLE);
        }
    }

    @Test
    void aConnectionGoesBackAsItCame() throws SQLException {
        try (Connection only =
                DriverManager.getConnection(PostgresServer.shared().newDatabase())) {
            only.setNetworkTimeout(Runnable::run, 123_000);
            try (Session session =
                    new Session(only, Dialect.of(only.getMetaData()), Duration.ofSeconds(30), new Cancellation())) {
                session.begin();
                assertThatThrownBy(() -> session.execute(new BoundSql().append("SELECT 1 / 0"), 1, 1))
                        .hasMessageContaining("zero");
            }
            assertThat(only.getAutoCommit()).isTrue();
            assertThat(only.getNetworkTimeout()).isEqualTo(123_000);
            assertThat(only.createStatement().execute("SELECT 1")).isTrue();
        }
    }

    private static CompletableFuture<LookupException> failureOf(
            TestPool pool, String sql, Duration timeout, Cancellation cancellation) {
        return CompletableFuture.supplyAsync(
                () -> catchThrowableOfType(
                        LookupException.class,
                        () -> Flows.rowsOf(new PlainQuery(pool, timeout, false), sql, cancellation)),
                task -> Thread.ofPlatform().daemon().start(task));
    }
}
