package org.nifienrich.bench;

import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The reference data that every source holds. A row is 24 bytes of CSV. */
final class Customers {
    static final int FIRST = 100_000;
    static final int COUNT = 200_000;
    static final Supplier<Path> CSV = csv(COUNT);

    private Customers() {}

    static IntStream ids() {
        return IntStream.range(FIRST, FIRST + COUNT);
    }

    static boolean has(int id) {
        return id >= FIRST && id < FIRST + COUNT;
    }

    static String name(int id) {
        return "Firm " + id;
    }

    static String tier(int id) {
        return id % 3 == 0 ? "gold" : "base";
    }

    static String json(int id) {
        return "{\"cid\":" + id + ",\"name\":\"" + name(id) + "\",\"tier\":\"" + tier(id) + "\"}";
    }

    static Supplier<Path> csv(int rows) {
        return csv("cid,name,tier", rows, String::valueOf);
    }

    /** Each row has what the function gives for its customer, and then the name and the tier. */
    static Supplier<Path> csv(String header, int rows, IntFunction<String> start) {
        return Servers.csv(
                header, rows, row -> start.apply(FIRST + row) + "," + name(FIRST + row) + "," + tier(FIRST + row));
    }
}
