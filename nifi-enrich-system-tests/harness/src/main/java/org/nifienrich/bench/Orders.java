package org.nifienrich.bench;

import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The records that are enriched: orders whose keys are random, and miss one time in ten. */
final class Orders {
    static final Workload USUAL = among(Customers.COUNT);

    private Orders() {}

    /** Five fields, whose key {@code cid} is one of this many. */
    static Workload among(int customers) {
        return with(random -> "\"cid\":" + key(random, customers));
    }

    /** Four fields, and those that the function writes after the first. */
    static Workload with(Function<Random, String> fields) {
        return Workload.of((random, number) -> "{\"order\":" + number + "," + fields.apply(random) + ",\"quantity\":"
                + (random.nextInt(9) + 1) + ",\"channel\":\"web\",\"note\":\"leave at door " + random.nextInt(100)
                + "\"}");
    }

    /** The parts that the function writes for 1 to {@code count}, with commas between them. */
    static String repeat(int count, Function<Integer, String> part) {
        return IntStream.rangeClosed(1, count).boxed().map(part).collect(Collectors.joining(","));
    }

    static int key(Random random) {
        return key(random, Customers.COUNT);
    }

    private static int key(Random random, int customers) {
        int key = Customers.FIRST + random.nextInt(customers);
        return random.nextInt(10) == 0 ? key + customers : key;
    }
}
