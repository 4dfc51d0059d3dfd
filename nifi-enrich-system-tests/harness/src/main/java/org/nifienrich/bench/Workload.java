package org.nifienrich.bench;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The records of a cell: orders whose key {@code cid} is random, and misses one time in ten.
 *
 * @param keys how many different keys there are
 * @param children how many keys a record has under {@code items}; 0 puts one key at the top
 */
record Workload(Encoding encoding, int perFlowFile, int extraFields, int keys, int children) {
    static final Workload USUAL = new Workload(Encoding.JSON, 100_000, 0, Customers.COUNT, 0);

    private static final int MAX_FLOWFILES = 40_000;
    private static final long MAX_BYTES = 400L << 20;
    /** Beyond this, FlowFiles repeat. No trigger takes that many, so no lookup is saved. */
    private static final int DISTINCT_RECORDS = 100_000;

    /** The most records that a run should have. */
    int mostRecords() {
        return (int) Math.min(
                (long) MAX_FLOWFILES * perFlowFile,
                MAX_BYTES / record(new Random(0), 0).length());
    }

    /** Whole FlowFiles that hold about this many records, and are enough to busy all tasks. */
    Input make(int records, int tasks, long seed) {
        int each = Math.clamp(records / tasks, 1, perFlowFile);
        int count = Math.max(1, records / each);
        Random random = new Random(seed);
        List<byte[]> distinct = Encoding.JSON.convert(
                IntStream.range(0, Math.clamp(DISTINCT_RECORDS / each, 1, count))
                        .mapToObj(flowFile -> IntStream.range(0, each)
                                .mapToObj(index -> record(random, flowFile * each + index))
                                .collect(Collectors.joining(",", "[", "]"))
                                .getBytes(StandardCharsets.UTF_8))
                        .toList(),
                encoding);
        return new Input(
                IntStream.range(0, count)
                        .mapToObj(index -> distinct.get(index % distinct.size()))
                        .toList(),
                count * each);
    }

    record Input(List<byte[]> flowFiles, int records) {}

    private String record(Random random, int number) {
        StringBuilder json = new StringBuilder("{\"order\":").append(number);
        if (children == 0) {
            json.append(",\"cid\":").append(key(random));
        } else {
            json.append(IntStream.range(0, children)
                    .mapToObj(line -> "{\"line\":" + line + ",\"cid\":" + key(random) + "}")
                    .collect(Collectors.joining(",", ",\"items\":[", "]")));
        }
        json.append(",\"quantity\":")
                .append(random.nextInt(9) + 1)
                .append(",\"channel\":\"web\",\"note\":\"leave at door ")
                .append(random.nextInt(100))
                .append('"');
        for (int field = 0; field < extraFields; field++) {
            json.append(",\"f")
                    .append(field)
                    .append("\":")
                    .append(field % 2 == 0 ? random.nextInt(1000) : "\"v" + random.nextInt(1000) + "\"");
        }
        return json.append('}').toString();
    }

    private int key(Random random) {
        int key = Customers.FIRST + random.nextInt(keys);
        return random.nextInt(10) == 0 ? key + Customers.COUNT : key;
    }
}
