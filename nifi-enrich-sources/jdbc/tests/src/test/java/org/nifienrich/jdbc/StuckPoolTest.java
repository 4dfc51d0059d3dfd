package org.nifienrich.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.junit.jupiter.api.Test;
import org.nifienrich.processor.LookupEnrich;
import org.nifienrich.table.jdbc.DatabaseLookupTable;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.TestPool;

class StuckPoolTest {
    @Test
    void aPoolThatNeverAnswersIsGivenUpAndItsLateConnectionGoesBack() {
        CountDownLatch greeting = new CountDownLatch(1);
        CountDownLatch lent = new CountDownLatch(1);
        try (TestPool pool = TestPool.h2()) {
            class Stuck extends AbstractControllerService implements DBCPService {
                @Override
                public Connection getConnection() {
                    Uninterruptibles.awaitUninterruptibly(greeting);
                    Thread.interrupted();
                    Connection late = pool.getConnection();
                    lent.countDown();
                    return late;
                }
            }
            try (MockFlow flow = Flows.query(new Stuck(), "SELECT 1 AS one")
                    .set("Request Timeout", "100 millis")
                    .set("Max Retries", "0")
                    .run("{}")) {
                assertThat(flow.errors()).contains("within Request Timeout");
            }
            greeting.countDown();
            await().until(() -> lent.getCount() == 0 && pool.borrowed() == 0);
        }
    }

    @Test
    void aConnectionThatIsLentAsATableIsDisabledIsBackWhenDisablingEnds() throws InterruptedException {
        CountDownLatch lent = new CountDownLatch(1);
        AtomicBoolean holdsBack = new AtomicBoolean();
        DatabaseLookupTable table = new DatabaseLookupTable();
        try (TestPool pool = TestPool.h2();
                MockFlow flow = new MockFlow(new LookupEnrich())) {
            class Slow extends AbstractControllerService implements DBCPService {
                @Override
                public Connection getConnection() {
                    Connection connection = pool.getConnection();
                    try {
                        if (holdsBack.get()) {
                            lent.countDown();
                            Thread.sleep(Long.MAX_VALUE);
                        }
                    } catch (InterruptedException e) {
                        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
                    }
                    return connection;
                }
            }
            flow.enable(
                    table,
                    Map.of(
                            "Database Connection Pooling Service", flow.enable(new Slow(), Map.of()),
                            "Query", "SELECT 1 AS code",
                            "Refresh Interval", "1 millis"));
            holdsBack.set(true);
            lent.await();

            flow.runner().disableControllerService(table);

            assertThat(pool.borrowed()).isZero();
        }
    }
}
