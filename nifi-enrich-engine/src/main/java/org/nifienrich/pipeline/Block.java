package org.nifienrich.pipeline;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Node;
import org.nifienrich.join.Run;
import org.nifienrich.lookup.Answers;
import org.nifienrich.lookup.Channel;
import org.nifienrich.source.Answer;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.RowBlock;

/**
 * Some neighbouring records of one FlowFile, which are read together, asked for together and then written. Records and
 * their children are each numbered from 0. A block holds them all, and weighs the same, until its last record is written.
 */
final class Block {
    static final int MAX_RECORDS = Answers.MOST_AT_ONCE;
    private static final long TICKET_BYTES = 200;

    private final long firstNumber;
    private Node[] records;
    private int size;

    /** For each child, what it asks with. It does not ask if it is skipped or refused. */
    private final KeyBlock keys;

    /** The children that failed before they could ask. */
    private final Map<Integer, Answer> refusals = new HashMap<>(0);

    /** Null where each record is its own only child. */
    private final @Nullable Family family;

    private @Nullable Answers answers;
    private @Nullable RowBlock rowsOfRun;
    private @Nullable Run run;
    private boolean[] written = {};
    private int oldest;
    private int writtenCount;
    private long weight;

    /** Which children belong to which record, under Root Record Path. */
    private static final class Family {
        final List<Node> children = new ArrayList<>();

        /** For each child, its record. */
        int[] parents = {};

        /** For each record, its first child, and then where the last one's children end. */
        int[] firstChildren = {0};
    }

    /**
     * @param firstNumber that of its first record in the FlowFile, counted from 1
     * @param inputs how many values a key has
     */
    Block(long firstNumber, int likelySize, int inputs, boolean hasRootPath) {
        this.firstNumber = firstNumber;
        records = new Node[likelySize];
        keys = new KeyBlock(inputs, likelySize);
        family = hasRootPath ? new Family() : null;
    }

    KeyBlock keys() {
        return keys;
    }

    /** Returns its number. It is skipped unless it is then given a key, or refused. */
    int addChild(Node child) {
        int index = keys.add();
        if (family != null) {
            family.parents = Ints.ensureCapacity(family.parents, index + 1, 3 * index);
            family.parents[index] = size;
            family.children.add(child);
        }
        weight += TICKET_BYTES;
        return index;
    }

    void refuse(int child, String reason) {
        refusals.put(child, Answer.Failed.permanently(reason));
    }

    /** Its children are those that were added since the record before. */
    void addRecord(Node record) {
        if (size == records.length) {
            records = Arrays.copyOf(records, 4 * size);
        }
        records[size++] = record;
        if (family != null) {
            family.firstChildren = Ints.ensureCapacity(family.firstChildren, size + 1, 3 * size);
            family.firstChildren[size] = keys.size();
        }
        weight += record.weight();
    }

    void ask(Channel channel) {
        written = new boolean[size];
        answers = channel.ask(keys);
    }

    int size() {
        return size;
    }

    long weight() {
        return weight;
    }

    long numberOf(int record) {
        return firstNumber + record;
    }

    Node record(int record) {
        return records[record];
    }

    /** A record's children end where those of the next begin. */
    int firstChildOf(int record) {
        return family == null ? record : family.firstChildren[record];
    }

    Node recordOf(int child) {
        return records[parentOf(child)];
    }

    boolean hasSiblings(int child) {
        return firstChildOf(parentOf(child) + 1) - firstChildOf(parentOf(child)) > 1;
    }

    Node child(int child) {
        return family == null ? records[child] : family.children.get(child);
    }

    /** The values that a child asked with, which are none if it did not ask. */
    List<@Nullable Object> valuesOf(int child) {
        return keys.asks(child) ? keys.copyOf(child) : List.of();
    }

    /** Whether Only If is not true for the child. */
    boolean isSkipped(int child) {
        return !keys.asks(child) && !refusals.containsKey(child);
    }

    /** True when every answer is there, or those that are there are too large already. The rest is then never asked for. */
    boolean isReady(int record, long mostBytes) {
        long bytes = 0;
        for (int child = firstChildOf(record); child < firstChildOf(record + 1); child++) {
            if (keys.asks(child) && !answers().isSettled(child)) {
                return bytes > mostBytes;
            }
            bytes += bytesOf(child);
        }
        return true;
    }

    /** As {@link Answers#soleRowsFrom} gives them, where records are their own children; else null. */
    @Nullable
    RowBlock soleRowsFrom(int record) {
        return family == null ? answers().soleRowsFrom(record) : null;
    }

    /** As {@link Joiner#runOf} gives it, once for all the runs among these rows. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Run runOf(RowBlock rows, int record, Joiner joiner) {
        if (rows != rowsOfRun) {
            run = joiner.runOf(records, rows, record);
            rowsOfRun = rows;
        }
        return run;
    }

    void takeSoleRows(int from, int to) {
        answers().takeSoleRows(from, to);
    }

    void gatherAnswers(int record) {
        answers().gather(firstChildOf(record), firstChildOf(record + 1));
    }

    /** For a child that is not skipped, once. */
    Answer takeAnswer(int child) throws LookupException {
        return keys.asks(child) ? answers().take(child) : Objects.requireNonNull(refusals.get(child));
    }

    long bytesOf(int child) {
        return keys.asks(child) ? answers().bytes(child) : 0;
    }

    /** The first record that is not yet written, or the size. */
    int oldest() {
        return oldest;
    }

    /** The same from this record on. */
    int unwrittenFrom(int record) {
        int first = record;
        while (first < size && written[first]) {
            first++;
        }
        return first;
    }

    int writtenCount() {
        return writtenCount;
    }

    /** For records that were not written before. */
    void markWritten(int from, int to) {
        answers().release(firstChildOf(from), firstChildOf(to));
        Arrays.fill(written, from, to, true);
        writtenCount += to - from;
        oldest = from == oldest ? unwrittenFrom(to) : oldest;
    }

    private int parentOf(int child) {
        return family == null ? child : family.parents[child];
    }

    private Answers answers() {
        return Objects.requireNonNull(answers);
    }
}
