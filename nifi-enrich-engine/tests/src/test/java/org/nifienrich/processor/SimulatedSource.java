package org.nifienrich.processor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.nifi.processor.ProcessContext;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.source.RowCollector;
import org.nifienrich.source.Stash;
import org.nifienrich.source.Warnings;
import org.nifienrich.template.Template;
import org.nifienrich.value.Values;

/** A processor on a database with a pool, or on an API with pages. The seed decides each key's rows, pace and fault. */
final class SimulatedSource extends AbstractRemoteEnrichProcessor {
    /** What the processors of one run share, and what they have seen. */
    record Node(HeapBudget heap, Semaphore pool, AtomicLong mostInUse, AtomicLong onDisk, AtomicLong turns) {}

    record Traits(long seed, boolean paged, boolean readOnly, int faultsInThousand) {}

    private final Node node;
    private final Traits traits;
    final Set<Long> writtenTwice = ConcurrentHashMap.newKeySet();

    SimulatedSource(Node node, Traits traits) {
        super(List.of(), 4, List.of(BATCH_SIZE));
        this.node = node;
        this.traits = traits;
    }

    /** Most keys have a few short rows. Some fill the room, and some are too large for the heap. */
    List<String> rowsOf(long key) {
        SplittableRandom random = new SplittableRandom(traits.seed() + key);
        int kind = random.nextInt(200);
        int rows = kind == 0 ? 400 : kind < 8 ? random.nextInt(20, 80) : random.nextInt(4);
        String padding = "x".repeat(kind < 8 ? 700 : random.nextInt(200));
        return IntStream.range(0, rows)
                .mapToObj(row -> key + ":" + row + padding)
                .toList();
    }

    @Override
    HeapBudget heap() {
        return node.heap();
    }

    @Override
    protected RemoteSource createRemoteSource(ProcessContext context, RemoteOptions options, Warnings warnings) {
        // A stop leaves unfinished FlowFiles in the queue, so each start may send their keys once.
        Set<Long> written = ConcurrentHashMap.newKeySet();
        return new RemoteSource() {
            @Override
            public List<Template> inputs() {
                return List.of(Template.parse("@data.id"));
            }

            @Override
            public Object scopeOf(Map<String, String> attributes) {
                return attributes.get("tenant");
            }

            @Override
            public RemoteLookup<Long> open(Object scope, Map<String, String> attributes, Cancellation cancellation) {
                return new Lookup(options.batchSize().orElseThrow(), written);
            }
        };
    }

    private final class Lookup implements RemoteLookup<Long> {
        private final int batchSize;
        private final Set<Long> written;

        Lookup(int batchSize, Set<Long> written) {
            this.batchSize = batchSize;
            this.written = written;
        }

        @Override
        public Struct rowType() {
            return traits.paged() ? Struct.FREE_FORM : Struct.of(Map.of("text", Scalar.TEXT));
        }

        @Override
        public Optional<Long> keyOf(List<Object> values) {
            return Optional.of(((Number) values.getFirst()).longValue());
        }

        @Override
        public int batchSize() {
            return batchSize;
        }

        @Override
        public boolean isReadOnly() {
            return traits.readOnly();
        }

        @Override
        public List<Answer> fetch(List<Long> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
            for (long key : keys) {
                if (isFaulty(key, 1)) {
                    throw new LookupException(Kind.BAD_KEY, "simulated bad key");
                }
            }
            keys.stream().filter(key -> !traits.readOnly() && !written.add(key)).forEach(writtenTwice::add);
            try {
                List<Answer> answers = traits.paged() ? readPages(keys, heap) : query(keys, heap);
                for (Answer answer : answers) {
                    if (answer instanceof Answer.Found found && found.rows() instanceof Stash.OnDisk) {
                        node.onDisk().incrementAndGet();
                    }
                }
                return answers;
            } catch (InterruptedException e) {
                throw new LookupException(Kind.TRANSIENT, "interrupted").withoutRetry();
            } finally {
                node.turns().addAndGet(Long.signum(heap.waitedNanos()));
                node.mostInUse().accumulateAndGet(node.heap().inUse(), Math::max);
            }
        }
    }

    private List<Answer> query(List<Long> keys, HeapClaim heap) throws LookupException, InterruptedException {
        node.pool().acquire();
        try {
            RowCollector rows = new RowCollector(keys.size(), heap);
            for (int index = 0; index < keys.size(); index++) {
                for (String text : rowsOf(keys.get(index))) {
                    rows.add(index, Row.of(Map.of("text", text)));
                }
                awaitNetwork(keys.get(index));
            }
            return rows.answers();
        } finally {
            node.pool().release();
        }
    }

    private List<Answer> readPages(List<Long> keys, HeapClaim heap) throws LookupException, InterruptedException {
        List<Answer> answers = new ArrayList<>();
        for (long key : keys) {
            Stash pages = heap.newStash();
            for (String text : rowsOf(key)) {
                heap.endComputation();
                awaitNetwork(key);
                heap.take(10 * Values.weight(text));
                pages.addValue(text);
            }
            answers.add(heap.keep(Answer.of(pages.drainValues().stream()
                    .map(text -> Row.of(Map.of("text", text)))
                    .toList())));
        }
        return answers;
    }

    private void awaitNetwork(long key) throws LookupException, InterruptedException {
        if (key % 16 == 0) {
            Thread.sleep(Duration.ofNanos(100_000));
        }
        if (isFaulty(key, 2)) {
            List<Kind> kinds = List.of(Kind.TRANSIENT, Kind.TIMEOUT, Kind.UNAVAILABLE, Kind.FORBIDDEN);
            LookupException fault = new LookupException(kinds.get((int) (key % kinds.size())), "simulated fault");
            throw traits.readOnly() ? fault : fault.withoutRetry();
        }
        if (isFaulty(key, 3)) {
            throw key % 2 == 0 ? new StackOverflowError() : new OutOfMemoryError("simulated");
        }
    }

    private boolean isFaulty(long key, int salt) {
        return new SplittableRandom(traits.seed() * salt - key).nextInt(1000) < traits.faultsInThousand();
    }
}
