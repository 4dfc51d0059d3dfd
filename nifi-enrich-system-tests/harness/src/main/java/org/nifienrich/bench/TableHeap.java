package org.nifienrich.bench;

import java.lang.management.ManagementFactory;

/** The heap that a loaded and indexed CSV table holds for each row. */
final class TableHeap {
    private TableHeap() {}

    static String measure() {
        Cell cell = Cell.goals().stream()
                .filter(goal -> goal.contest() == Contest.CSV)
                .findFirst()
                .orElseThrow();
        return "Heap for a CSV row of 24 bytes, with its index: %d bytes; stock %d bytes; the goal is at most 128."
                .formatted(bytesPerRow(cell.ours()), bytesPerRow(cell.stock()));
    }

    private static long bytesPerRow(Setup processor) {
        long before = used();
        try (Engine.Running running = new MockEngine().start(processor, 1)) {
            running.run(Workload.USUAL.make(1, 1, 0).flowFiles());
            return (used() - before) / Customers.COUNT;
        }
    }

    private static long used() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
