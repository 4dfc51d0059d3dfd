package org.nifienrich.table.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.LiveTable;
import org.nifienrich.table.TableQuery;
import org.nifienrich.table.index.OrderedLookup;
import org.nifienrich.table.kafka.Readiness.Phase;
import org.nifienrich.table.kafka.Readiness.Status;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/** Answers one FlowFile. It gives a miss only from a replica that had caught up when the FlowFile came to it. */
final class TopicLookup implements OrderedLookup {
    /**
     * A FlowFile waits this long in all before it goes back to the queue. So one that needs many cold partitions gets
     * through several on each try, and those stay loaded for the next.
     */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Follower follower;
    private final TableQuery query;
    private final @Nullable String partitionKey;
    /** Each status was read before the replica's rows were, so the rows are at least that new. */
    private final Map<Replica, Status> visited = new HashMap<>();

    private Duration patience = PATIENCE;
    private OrderedLookup rows;
    private @Nullable Replica consulted;
    private boolean stale;
    private Duration age = Duration.ZERO;

    TopicLookup(Follower follower, TableQuery query, @Nullable String partitionKey) throws LookupException {
        this.follower = follower;
        this.query = query;
        this.partitionKey = partitionKey;
        rows = open();
    }

    @Override
    public FieldType.Struct rowType() {
        return rows.rowType();
    }

    @Override
    public boolean hasStableOrder() {
        return rows.hasStableOrder();
    }

    @Override
    public boolean isStale() {
        return stale;
    }

    @Override
    public Optional<Duration> age() {
        return Optional.of(age);
    }

    @Override
    public @Nullable Object sortKeyOf(Row row, int key) {
        return rows.sortKeyOf(row, key);
    }

    @Override
    public @Nullable RowBlock expect(KeyBlock upcoming) {
        rows.expect(upcoming);
        // Only find knows whether the partition that gave a row has caught up.
        return null;
    }

    @Override
    public Answer find(List<@Nullable Object> values) throws InvalidValueException, LookupException {
        while (true) {
            if (partitionKey != null) {
                consulted = null;
            }
            Answer answer = rows.find(values);
            Replica replica = consulted;
            if (replica == null) {
                return answer;
            }
            Status status = Objects.requireNonNull(visited.get(replica));
            boolean missing = answer instanceof Answer.Missing;
            if (!missing || status.phase() == Phase.CURRENT) {
                stale |= status.stale();
                return missing && status.problem() != null ? Answer.Failed.permanently(status.problem()) : answer;
            }
            visited.put(replica, awaitCurrent(replica));
            rows = open();
        }
    }

    private OrderedLookup open() throws LookupException {
        return partitionKey == null
                ? query.on(visit(follower.replicas().whole()))
                : query.onPartitions(
                        partitionKey, key -> visit(follower.replicas().holding(key)));
    }

    private LiveTable visit(Replica replica) throws LookupException {
        if (!visited.containsKey(replica)) {
            replica.touch();
            Status status = replica.readiness().status();
            boolean answers = status.phase() == Phase.CURRENT || status.phase() == Phase.BEHIND;
            visited.put(replica, answers ? status : awaitCurrent(replica));
            age = ObjectUtils.max(age, replica.readiness().age());
        }
        consulted = replica;
        return replica.table();
    }

    private Status awaitCurrent(Replica replica) throws LookupException {
        long start = System.nanoTime();
        Status status = replica.readiness().awaitCurrent(patience);
        patience = patience.minusNanos(System.nanoTime() - start);
        return status;
    }
}
