package org.nifienrich.table.kafka;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.LiveTable;
import org.nifienrich.table.SizeLimit;

/**
 * Decides which message each row of a table comes from.
 *
 * <p>In a partition the later offset wins. Between partitions the later timestamp does, in whatever order they are read:
 * once partitions are added, a key has messages in two of them. So until the next {@link #publish}, a deleted row is
 * remembered, and so is a tombstone whose row may be in a partition that is still to be read.
 */
final class LatestRows implements AutoCloseable {
    /** A write, its two map entries and its message key. */
    private static final int BYTES_PER_KEY = 170;

    private final LiveTable table;
    private final SizeLimit limit;
    private final boolean onePartition;
    private final Map<Object, Write> byDataKey = new HashMap<>();
    private final Map<Object, Write> byMessageKey = new HashMap<>();
    private final Map<Object, Write> tombstones = new HashMap<>();
    private final List<Write> deleted = new ArrayList<>();
    private long reserved;

    private record Write(@Nullable Object messageKey, Object dataKey, int partition, long offset, long timestamp) {
        boolean precedes(Write other) {
            if (partition == other.partition) {
                return offset <= other.offset;
            }
            return timestamp == other.timestamp ? partition < other.partition : timestamp < other.timestamp;
        }
    }

    /** Stands for the Data Key of a message that does not show its own. */
    private record UnknownKey(Object messageKey) {}

    LatestRows(LiveTable table, SizeLimit limit, boolean onePartition) {
        this.table = table;
        this.limit = limit;
        this.onePartition = onePartition;
    }

    /** @throws LookupException past Max Table Size; the same message may then be applied again */
    void apply(ConsumerRecord<?, ?> record, @Nullable Object messageKey, Message message) throws LookupException {
        Function<Object, Write> under =
                dataKey -> new Write(messageKey, dataKey, record.partition(), record.offset(), record.timestamp());
        if (message instanceof Message.Rows rows) {
            for (Message.Content content : rows.rows()) {
                put(under.apply(content.dataKey()), content);
            }
        }
        if (messageKey != null) {
            Write write = under.apply(new UnknownKey(messageKey));
            switch (message) {
                case Message.Rows rows -> forgetUnreadable(write);
                case Message.Tombstone tombstone -> bury(write);
                case Message.Unreadable unreadable -> markUnreadable(write, unreadable);
            }
        }
        if (onePartition) {
            settle();
        }
        account();
    }

    void publish() {
        settle();
        table.publish();
    }

    @Override
    public void close() {
        table.close();
        byDataKey.clear();
        byMessageKey.clear();
        tombstones.clear();
        deleted.clear();
        limit.release(reserved);
        reserved = 0;
    }

    private void put(Write write, Message.Content content) throws LookupException {
        Write earlier = byDataKey.get(write.dataKey());
        boolean wins = earlier == null || earlier.precedes(write);
        if (wins) {
            if (content.problem() == null) {
                table.put(write.dataKey(), content.fields(), content.result());
            } else {
                table.markUnreadable(write.dataKey(), content.fields(), content.problem());
            }
            byDataKey.put(write.dataKey(), write);
        }
        // A tombstone must not delete a row that another message key has since written.
        if (wins && earlier != null) {
            byMessageKey.remove(earlier.messageKey(), earlier);
        }
        if (write.messageKey() != null) {
            byMessageKey.merge(write.messageKey(), write, LatestRows::later);
            if (!wins) {
                byMessageKey.remove(write.messageKey(), write);
            }
        }
    }

    private void markUnreadable(Write write, Message.Unreadable message) throws LookupException {
        Write last = byMessageKey.get(write.messageKey());
        if (last == null || last.precedes(write)) {
            table.markUnreadable(write.dataKey(), message.keyFields(), message.problem());
            byDataKey.merge(write.dataKey(), write, LatestRows::later);
            if (last != null) {
                table.markUnreadable(last.dataKey(), Map.of(), message.problem());
            }
        }
    }

    private void forgetUnreadable(Write successor) {
        Write unreadable = byDataKey.get(successor.dataKey());
        if (unreadable != null && unreadable.precedes(successor)) {
            byDataKey.remove(unreadable.dataKey());
            table.remove(unreadable.dataKey());
        }
    }

    private void bury(Write tombstone) {
        Write last = byMessageKey.get(tombstone.messageKey());
        if (last != null && last.partition() == tombstone.partition()) {
            delete(tombstone);
        } else {
            tombstones.merge(Objects.requireNonNull(tombstone.messageKey()), tombstone, LatestRows::later);
        }
    }

    private void delete(Write tombstone) {
        forgetUnreadable(tombstone);
        Write last = byMessageKey.get(tombstone.messageKey());
        if (last != null && last.precedes(tombstone)) {
            table.remove(last.dataKey());
            deleted.add(last);
        }
    }

    private void settle() {
        if (!tombstones.isEmpty()) {
            tombstones.values().forEach(this::delete);
            tombstones.clear();
        }
        for (Write write : deleted) {
            byDataKey.remove(write.dataKey(), write);
            byMessageKey.remove(write.messageKey(), write);
        }
        deleted.clear();
    }

    private void account() throws LookupException {
        long needed = (long) BYTES_PER_KEY * (byDataKey.size() + tombstones.size());
        if (needed > reserved) {
            limit.reserve(needed - reserved);
        } else {
            limit.release(reserved - needed);
        }
        reserved = needed;
    }

    private static Write later(Write known, Write arrived) {
        return known.precedes(arrived) ? arrived : known;
    }
}
