package org.nifienrich.processor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.nifi.processor.ProcessContext;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.source.Warnings;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;
import org.nifienrich.value.Values;

/** The engine on a source whose answers and faults the test decides. The key is a whole number, by default {@code @data.id}. */
final class ScriptedProcessor extends AbstractRemoteEnrichProcessor {
    interface Script {
        Answer answer(long key, Cancellation cancellation) throws LookupException;
    }

    /** Runs before the keys of a round trip are answered. */
    interface BatchScript {
        void before(List<Long> keys, HeapClaim heap) throws LookupException;
    }

    volatile BatchScript batchScript = (keys, heap) -> {};
    volatile Runnable onOpen = () -> {};
    final List<List<Long>> roundTrips = new CopyOnWriteArrayList<>();
    final AtomicInteger opened = new AtomicInteger();
    volatile Struct rowType;
    volatile Script script;
    volatile LookupException refusal;
    HeapBudget heap = HeapBudget.NODE;
    String key = "@data.id";
    boolean readOnly = true;
    List<String> secrets = List.of();

    ScriptedProcessor(Struct rowType, Script script) {
        super(List.of(), 4, List.of(BATCH_SIZE));
        this.rowType = rowType;
        this.script = script;
    }

    /** 1 is Ada, 2 is Bo with no tier, 3 has two rows, and any other key misses. */
    static ScriptedProcessor customers() {
        List<String> names = List.of("name", "tier");
        Map<Long, List<Row>> rows = Map.of(
                1L, List.of(Row.of(names, new Object[] {"Ada", "gold"})),
                2L, List.of(Row.of(names, new Object[] {"Bo", null})),
                3L, List.of(Row.of(names, new Object[] {"Cy", "a"}), Row.of(names, new Object[] {"Di", "b"})));
        return new ScriptedProcessor(
                struct("name", Scalar.TEXT, "tier", Scalar.TEXT),
                (key, cancellation) -> Answer.of(rows.getOrDefault(key, List.of())));
    }

    /** Key n is answered by the nth JSON text: an object is a row, and anything else a bare value. */
    static ScriptedProcessor freeForm(String... replies) {
        return new ScriptedProcessor(
                Struct.FREE_FORM,
                (key, cancellation) ->
                        key > replies.length ? Answer.MISSING : Answer.of(List.of(row(replies[(int) key - 1]))));
    }

    /** Every key is answered by this one value, in the field {@code value}. */
    static ScriptedProcessor always(FieldType type, Object value) {
        return new ScriptedProcessor(
                struct("value", type),
                (key, cancellation) -> Answer.of(List.of(Row.of(Collections.singletonMap("value", value)))));
    }

    static Struct struct(Object... namesAndTypes) {
        Map<String, FieldType> fields = new LinkedHashMap<>();
        for (int index = 0; index < namesAndTypes.length; index += 2) {
            fields.put((String) namesAndTypes[index], (FieldType) namesAndTypes[index + 1]);
        }
        return Struct.of(fields);
    }

    @SuppressWarnings("unchecked")
    static Row row(String json) {
        try {
            Object value = Json.parse(quoted(json));
            return value instanceof Map<?, ?> fields ? Row.of((Map<String, Object>) fields) : Row.ofValue(value);
        } catch (InvalidValueException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Lets tests write JSON with single quotes. */
    static String quoted(String json) {
        return json.replace('\'', '"');
    }

    static String numbered(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> "{\"id\":" + id + "}")
                .collect(Collectors.joining(",", "[", "]"));
    }

    @Override
    HeapBudget heap() {
        return heap;
    }

    @Override
    protected RemoteSource createRemoteSource(ProcessContext context, RemoteOptions options, Warnings warnings) {
        return new RemoteSource() {
            @Override
            public List<Template> inputs() {
                return List.of(Template.parse(key));
            }

            @Override
            public Collection<String> secrets() {
                return secrets;
            }

            @Override
            public String describe(Map<String, String> attributes) {
                return "the script";
            }

            @Override
            public Object scopeOf(Map<String, String> attributes) {
                return attributes.getOrDefault("database.name", "");
            }

            @Override
            public RemoteLookup<Long> open(Object scope, Map<String, String> attributes, Cancellation cancellation)
                    throws LookupException {
                opened.incrementAndGet();
                onOpen.run();
                if (refusal != null) {
                    throw refusal;
                }
                return new ScriptedLookup(rowType, options.batchSize().orElse(100));
            }
        };
    }

    private final class ScriptedLookup implements RemoteLookup<Long> {
        private final Struct type;
        private final int batchSize;

        ScriptedLookup(Struct type, int batchSize) {
            this.type = type;
            this.batchSize = batchSize;
        }

        @Override
        public Struct rowType() {
            return type;
        }

        @Override
        public Optional<Long> keyOf(List<Object> values) throws InvalidValueException {
            return Optional.ofNullable((Long) Values.convert(values.getFirst(), Scalar.LONG));
        }

        @Override
        public int batchSize() {
            return batchSize;
        }

        @Override
        public boolean isReadOnly() {
            return readOnly;
        }

        @Override
        public boolean hasStableOrder() {
            return false;
        }

        @Override
        public List<Answer> fetch(List<Long> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
            roundTrips.add(keys);
            batchScript.before(keys, heap);
            List<Answer> answers = new ArrayList<>();
            for (long each : keys) {
                answers.add(script.answer(each, cancellation));
            }
            return answers;
        }
    }
}
