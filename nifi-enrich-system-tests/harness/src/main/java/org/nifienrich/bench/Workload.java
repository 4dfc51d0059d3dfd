package org.nifienrich.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.nifienrich.harness.QueuedFile;

/**
 * The records of a line.
 *
 * @param checked how many records are compared, which the slower side must manage in about half a second
 * @param fullFlowFiles how many different ones a run repeats, when they are large
 */
record Workload(Records records, Encoding encoding, int perFlowFile, int checked, int fullFlowFiles) {
    private static final int MAX_FLOWFILES = 40_000;
    private static final int MAX_CHECKED_FLOWFILES = 50;
    private static final int MAX_BYTES = 250 << 20;
    private static final int MAX_FLOWFILE_BYTES = 16 << 20;
    /** Beyond this, FlowFiles repeat. No trigger takes that many, so no lookup is saved. */
    private static final int DISTINCT_RECORDS = 100_000;

    private static final long CHECK_SEED = -1;
    /** Making a full FlowFile takes longer than enriching it, so the last workload's are kept. */
    private static final Map<Workload, List<QueuedFile>> FULL = new HashMap<>();

    /** Makes one record as JSON. */
    interface Records {
        String next(Random random, int number);
    }

    record Input(List<QueuedFile> flowFiles, int records) {}

    /** JSON, in FlowFiles of 100,000 records, or fewer if these are long. */
    static Workload of(Records records) {
        int perFlowFile = Math.min(DISTINCT_RECORDS, MAX_FLOWFILE_BYTES / length(records));
        return new Workload(records, Encoding.JSON, perFlowFile, perFlowFile / 20, 1);
    }

    Workload in(Encoding other) {
        return new Workload(records, other, perFlowFile, checked, fullFlowFiles);
    }

    Workload perFlowFile(int count) {
        return new Workload(records, encoding, count, Math.min(checked, MAX_CHECKED_FLOWFILES * count), fullFlowFiles);
    }

    Workload checking(int count) {
        return new Workload(records, encoding, perFlowFile, count, fullFlowFiles);
    }

    /** Ten times the different keys, so that a run reaches far more of a large table than any cache holds. */
    Workload varied() {
        return new Workload(records, encoding, perFlowFile, checked, 10);
    }

    /** The most records that a run should have. */
    int mostRecords() {
        return (int) Math.min((long) MAX_FLOWFILES * perFlowFile, MAX_BYTES / length(records));
    }

    /** The same records each time. */
    Input sample() {
        return make(checked, 1, CHECK_SEED);
    }

    /** Whole FlowFiles that hold about this many records, and are enough to busy a contender of this width. */
    Input make(int wanted, int width, long seed) {
        int each = Math.clamp(wanted / width, 1, perFlowFile);
        int count = Math.max(1, wanted / each);
        FULL.keySet().retainAll(List.of(this));
        List<QueuedFile> distinct = each == perFlowFile && each * length(records) > MAX_FLOWFILE_BYTES / 4
                ? FULL.computeIfAbsent(this, same -> flowFiles(fullFlowFiles, each, seed))
                : flowFiles(Math.clamp(DISTINCT_RECORDS / each, 1, count), each, seed);
        return new Input(
                IntStream.range(0, count)
                        .mapToObj(index -> distinct.get(index % distinct.size()))
                        .toList(),
                count * each);
    }

    private List<QueuedFile> flowFiles(int count, int each, long seed) {
        Random random = new Random(seed);
        return encoding.encode(IntStream.range(0, count)
                .mapToObj(flowFile -> IntStream.range(0, each)
                        .mapToObj(index -> records.next(random, flowFile * each + index))
                        .collect(Collectors.joining(",", "[", "]")))
                .toList());
    }

    private static int length(Records records) {
        return records.next(new Random(0), DISTINCT_RECORDS).length();
    }
}
