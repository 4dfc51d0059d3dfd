package org.nifienrich.bench;

import java.lang.management.ManagementFactory;
import java.util.Locale;

/** The time that a CSV table takes to load and index, and the heap that it then holds. */
final class TableSize {
    private TableSize() {}

    static String measure() {
        Cell cell = Cell.goals().stream()
                .filter(goal -> goal.contest() == Contest.CSV)
                .findFirst()
                .orElseThrow();
        return String.join(
                "\n",
                "| CSV rows of about 24 bytes | Seconds to load | Bytes of heap for a row; the goal is 128 |\n|---|--:|--:|",
                line("stock", cell.stock(), Customers.COUNT),
                ours(cell, Customers.COUNT),
                ours(cell, 1_000_000),
                ours(cell, 10_000_000));
    }

    private static String ours(Cell cell, int rows) {
        Setup table = Setup.of("CsvLookupTable", "CSV Source", Servers.writeCsv(rows), "Max Table Size", "2 GB");
        return line("NiFi Enrich", cell.ours().with("Lookup Service", table), rows);
    }

    private static String line(String name, Setup processor, int rows) {
        long before = used();
        long start = System.nanoTime();
        try (Engine.Running running = new MockEngine().start(processor, 1)) {
            running.run(Workload.USUAL.make(1, 1, 0).flowFiles());
            double seconds = (System.nanoTime() - start) / 1e9;
            return String.format(Locale.ROOT, "| %,d, %s | %.1f | %d |", rows, name, seconds, (used() - before) / rows);
        }
    }

    private static long used() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
