package org.nifienrich.bench;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The reference data that every source holds. A row is 24 bytes of CSV. */
final class Customers {
    static final int FIRST = 100_000;
    static final int COUNT = 200_000;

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

    static String csv(int rows) {
        return IntStream.range(FIRST, FIRST + rows)
                .mapToObj(id -> id + "," + name(id) + "," + tier(id) + "\n")
                .collect(Collectors.joining("", "cid,name,tier\n", ""));
    }
}
