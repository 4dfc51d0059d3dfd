package org.nifienrich.bench;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.nifienrich.harness.QueuedFile;

/** The time that a CSV table takes to load and index in this JVM, and the heap that it then holds. */
record TableSize(int rows, boolean stock) {
    static final String HEADER =
            "| CSV rows of about 24 bytes | Seconds to load | Bytes of heap for a row; the goal is 128 |\n|---|--:|--:|";
    static final List<TableSize> ALL = List.of(
            new TableSize(Customers.COUNT, true),
            new TableSize(Customers.COUNT, false),
            new TableSize(1_000_000, false),
            new TableSize(10_000_000, false));

    private static final int GOAL = 128;

    String name() {
        return String.format(Locale.ROOT, "%,d rows loaded by %s", rows, stock ? "stock" : "NiFi Enrich");
    }

    String measure() {
        Path written = Customers.csv(rows).get();
        Supplier<Path> file = () -> written;
        Setup processor = stock
                ? Stock.lookupRecord(Stock.table(file, "cid"), Encoding.JSON)
                : Encoding.JSON.withServices(Ours.lookup(Ours.table(file)));
        List<QueuedFile> input = Orders.USUAL.make(1, 1, 0).flowFiles();
        long before = used();
        long start = System.nanoTime();
        return Stopwatch.use(new MockEngine(), new Contender.Flow(processor), running -> {
            running.run(input);
            double seconds = (System.nanoTime() - start) / 1e9;
            long bytes = (used() - before) / rows;
            return String.format(
                    Locale.ROOT, "%.1f | %s", seconds, Table.judged(Long.toString(bytes), stock || bytes <= GOAL));
        });
    }

    private static long used() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
