package org.nifienrich.table.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nifienrich.testing.ServiceFlow.eventually;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.components.state.Scope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.nifienrich.testing.PostgresServer;
import org.nifienrich.testing.ServiceFlow;
import org.nifienrich.testing.TestPool;

/** A stored table takes half as many changes as it has rows. The long form is -Dtables.rows=20000000, in a 512 MB heap. */
@Timeout(value = 1, unit = TimeUnit.HOURS)
@Isolated("It measures the heap")
class ManyChangesTest {
    private static final int ROWS = Integer.getInteger("tables.rows", 100_000);
    private static final int BATCH = ROWS / 200;
    private static final int BATCHES = 100;

    /** Room for four batches, so that the table must merge. */
    private static final long MAX_TABLE_SIZE = 1400L * BATCH;

    @Test
    void theHeapStaysFlatAndTheSourceIsLoadedOnce(@TempDir Path storage) throws IOException {
        DatabaseLookupTable table = new DatabaseLookupTable();
        try (TestPool pool = new TestPool(PostgresServer.shared().newDatabase());
                ServiceFlow flow = new ServiceFlow(table)) {
            pool.execute(
                    "CREATE UNLOGGED TABLE t AS SELECT id, 0 AS changed, 'Firm ' || id AS name FROM (SELECT generate_series(1, "
                            + ROWS + ") AS id) ids",
                    "CREATE INDEX ON t (changed)",
                    "CREATE INDEX ON t (id)",
                    "ANALYZE t");
            flow.processor().set("Result Fields", "changed");
            flow.use("Database Connection Pooling Service", pool, Map.of())
                    .set("Query", "SELECT * FROM t")
                    .set("Refresh Interval", "1 day")
                    .set("Key Columns", "id")
                    .set("Change Column", "changed")
                    .set("Change Interval", Math.max(10, ROWS / 20_000) + " millis")
                    .set("Change Overlap", "0 secs")
                    .set("Storage Directory", storage.toString())
                    .set("Max Table Size", MAX_TABLE_SIZE + " B")
                    .enable("event.id = table.id");
            String loaded = stateOf(flow, table).get("Last Loaded");
            change(pool, flow, 1, 1, 1);
            long before = liveHeap();

            LongSummaryStatistics heap = new LongSummaryStatistics();
            LongSummaryStatistics millis = new LongSummaryStatistics();
            int version = 1;
            for (int batch = 0; batch < BATCHES; batch++) {
                // The rows that change move on now and then, as each day's active customers do.
                int first = batch / 15 * BATCH + 1;
                change(pool, flow, first, first + BATCH - 1, ++version);
                if (batch % 10 == 9) {
                    millis.accept(change(pool, flow, ROWS - batch, ROWS - batch, ++version));
                    heap.accept(liveHeap() - before);
                }
            }

            System.out.printf(
                    "%,d changes of %,d rows. Heap above the first %,d bytes: %s. Milliseconds until one changed row showed: %s%n",
                    BATCH * BATCHES, ROWS, before, heap, millis);
            assertThat(heap.getMax()).isLessThan(2 * MAX_TABLE_SIZE + (8 << 20));
            assertThat(stateOf(flow, table))
                    .containsEntry("Last Loaded", loaded)
                    .containsEntry("Rows", Integer.toString(ROWS))
                    .doesNotContainKey("Last Error");
        }
    }

    /** Returns the milliseconds from the commit until the table showed it. */
    private static long change(TestPool pool, ServiceFlow flow, int first, int last, int version) {
        pool.execute("UPDATE t SET changed = %d WHERE id BETWEEN %d AND %d".formatted(version, first, last));
        Stopwatch waited = Stopwatch.createStarted();
        eventually()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> flow.enrich("{'id':" + last + "}")
                        .equals(List.of("{'id':%d,'changed':%d}".formatted(last, version))));
        return waited.elapsed().toMillis();
    }

    private static Map<String, String> stateOf(ServiceFlow flow, DatabaseLookupTable table) throws IOException {
        return flow.processor()
                .runner()
                .getStateManager(table)
                .getState(Scope.LOCAL)
                .toMap();
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
