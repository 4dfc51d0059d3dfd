package org.nifienrich.table.kafka;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LookupException;

/**
 * Learns from a topic's keys which hash puts a key in its partition. While both hashes fit, they agree on every key that
 * exists, so either finds it. Lookups call {@link #partitionOf}; the rest is for the follower's thread.
 */
final class KeyPlacement implements AutoCloseable {
    /** Until this many keys are seen, a hash may fit by chance, so every new key is read. */
    private static final int CONVINCING_KEYS = 100;

    private static final int SAMPLED_MESSAGES = 100;

    enum Hash {
        /** Kafka's Java producer. */
        MURMUR2,
        /** librdkafka, which the Python, Go and .NET clients wrap. */
        CRC32;

        int partitionOf(byte[] key, int count) {
            if (this == MURMUR2) {
                return Utils.toPositive(Utils.murmur2(key)) % count;
            }
            CRC32 checksum = new CRC32();
            checksum.update(key);
            return (int) (checksum.getValue() % count);
        }
    }

    private final Feed feed;
    private final int partitionCount;
    private final Set<Hash> fitting = EnumSet.allOf(Hash.class);
    private final Set<ByteBuffer> keys = new HashSet<>();
    private @Nullable KeyScan scan;
    private int unusable;
    private boolean anyUsable;
    private String lastProblem = "";

    /** The length of the topic's keys under Key Format Integer, once one is seen; else 0. */
    private volatile int integerBytes;

    private volatile @Nullable Hash hash;
    private volatile @Nullable String refusal;

    KeyPlacement(Feed feed, int partitionCount) {
        this.feed = feed;
        this.partitionCount = partitionCount;
    }

    int partitionOf(String key) throws LookupException {
        Hash known = hash();
        Long number = integerBytes == 0 ? null : Longs.tryParse(key);
        return known.partitionOf(
                number == null
                        ? key.getBytes(StandardCharsets.UTF_8)
                        : Arrays.copyOfRange(Longs.toByteArray(number), Long.BYTES - integerBytes, Long.BYTES),
                partitionCount);
    }

    Hash hash() throws LookupException {
        String refused = refusal;
        if (refused != null) {
            throw LookupException.rejected(refused);
        }
        Hash known = hash;
        if (known == null) {
            throw Readiness.notReady();
        }
        return known;
    }

    Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** Reads every key the first time, and later only while too few are known. */
    void survey(TopicState topic) {
        if (refusal != null || (hash != null && keys.size() >= CONVINCING_KEYS)) {
            close();
            return;
        }
        try {
            if (scan == null) {
                scan = new KeyScan(feed.clients());
            }
            scan.readUpTo(topic.stableEnds(), this::examine);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        if (hash == null && unusable > 0 && !anyUsable) {
            refuseAsUnusable();
        }
        hash = fitting.stream().findFirst().orElse(null);
    }

    void observe(ConsumerRecord<byte[], byte[]> record) {
        byte[] key = record.key();
        // librdkafka puts an empty key anywhere.
        if (key == null || key.length == 0 || refusal != null) {
            return;
        }
        if (feed.reader().keyFormat() == KeyFormat.INTEGER) {
            if (key.length > Long.BYTES || (integerBytes != 0 && integerBytes != key.length)) {
                refuse("has keys that are not integers of one size, as Key Format says");
                return;
            }
            integerBytes = key.length;
        }
        fitting.removeIf(candidate -> candidate.partitionOf(key, partitionCount) != record.partition());
        if (fitting.isEmpty()) {
            refuse(
                    ("is placed by neither murmur2 nor CRC32: see offset %d of partition %d. That happens when a producer"
                                    + " has a partitioner of its own, when producers differ, and when partitions were added")
                            .formatted(record.offset(), record.partition()));
        } else if (hash != null && !fitting.contains(hash)) {
            hash = fitting.iterator().next();
        }
    }

    @Override
    public void close() {
        if (scan != null) {
            scan.close();
            scan = null;
        }
    }

    /** False once there is no point in reading on. */
    private boolean examine(ConsumerRecord<byte[], byte[]> record) {
        observe(record);
        if (record.key() == null) {
            feed.warnings()
                    .warn("The topic " + record.topic() + " has messages with no key, which a Partitioned table"
                            + " never finds. Give them keys, or set Partition Type to Replicated");
        } else if (keys.size() < CONVINCING_KEYS) {
            keys.add(ByteBuffer.wrap(record.key()));
        }
        if (!anyUsable && unusable < SAMPLED_MESSAGES) {
            MessageKey key = feed.reader().keyOf(record);
            if (key.doubt() != null && record.value() != null && refusal == null) {
                refusal = key.doubt();
            }
            Message message = feed.reader().read(record, key);
            anyUsable = message instanceof Message.Rows;
            if (message instanceof Message.Unreadable unreadable) {
                lastProblem = unreadable.problem();
                if (++unusable == SAMPLED_MESSAGES) {
                    refuseAsUnusable();
                }
            }
        }
        return refusal == null;
    }

    private void refuseAsUnusable() {
        refuse("is not keyed by Data Partition Key, or cannot be read. " + lastProblem);
    }

    private void refuse(String reason) {
        if (refusal == null) {
            refusal = "The topic %s %s. A Partitioned table would miss its rows, so set Partition Type to Replicated"
                    .formatted(feed.clients().topic(), reason);
        }
    }
}
