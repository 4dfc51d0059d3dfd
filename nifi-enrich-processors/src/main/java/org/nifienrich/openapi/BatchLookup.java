package org.nifienrich.openapi;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.http.Api;
import org.nifienrich.http.Page;
import org.nifienrich.http.Request;
import org.nifienrich.http.RequestFailure;
import org.nifienrich.http.Slots;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;
import org.nifienrich.value.Values;

/** Sends many keys in one request, and gives each row to the key that it echoes. */
final class BatchLookup implements RemoteLookup<BatchLookup.Key> {
    private static final int USUAL_SIZE = 100;
    /** Common servers and gateways refuse a longer URL or query; this leaves room for a key in it. */
    private static final int SAFE_URL_LENGTH = 1900;
    /** Beyond this, the engine splits the keys, so that one fault does not repeat many requests. */
    private static final int MAX_REQUESTS = 8;

    private static final Answer ON_ANOTHER_PAGE = Answer.Failed.permanently(
            "The reply has a further page, which may hold this key's row. Lower Batch Size to the page size");

    private final Api api;
    private final OperationRequests requests;
    private final Batch batch;
    private final int size;
    private final int keyIndex;
    private final boolean[] varies;

    /** @param values one for each input */
    record Key(String echo, List<@Nullable Object> values) {}

    private record Group(List<@Nullable Object> shared, int repeat) {}

    private record Call(List<Key> keys, Request request) {}

    BatchLookup(Api api, OperationRequests requests, Batch batch, RemoteOptions options) {
        this.api = api;
        this.requests = requests;
        this.batch = batch;
        size = Math.min(options.batchSize().orElse(USUAL_SIZE), batch.maxItems());
        List<Input> inputs = requests.inputs();
        keyIndex = IntStream.range(0, inputs.size())
                .filter(index -> batch.isKey(inputs.get(index).target()))
                .findFirst()
                .orElseThrow();
        varies = new boolean[inputs.size()];
        for (int index = 0; index < varies.length; index++) {
            varies[index] = batch.variesByKey(inputs.get(index).target());
        }
    }

    @Override
    public FieldType.Struct rowType() {
        return api.rowType();
    }

    @Override
    public int batchSize() {
        return size;
    }

    @Override
    public boolean isReadOnly() {
        return api.isReadOnly();
    }

    @Override
    public Optional<Key> keyOf(List<@Nullable Object> values) throws InvalidValueException {
        List<@Nullable Object> converted = requests.convert(values);
        if (converted == null || Slots.isEmpty(converted.get(keyIndex))) {
            return Optional.empty();
        }
        return Optional.of(new Key(textOf(converted.get(keyIndex)), converted));
    }

    @Override
    public List<Answer> fetch(List<Key> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
        IdentityHashMap<Key, Answer> answers = new IdentityHashMap<>();
        List<Call> calls = new ArrayList<>();
        groupsOf(keys).forEach(group -> plan(group, calls, answers));
        if (calls.size() > (isReadOnly() ? MAX_REQUESTS : 1)) {
            throw split("The keys do not fit one request");
        }
        for (Call call : calls) {
            try {
                Optional<Page> page = api.select(call.request(), cancellation);
                if (page.isEmpty() && call.keys().size() > 1) {
                    throw split("The status of no match may be about only one of the keys");
                }
                boolean cutShort =
                        call.keys().size() > 1 && page.filter(Page::hasNext).isPresent();
                if (cutShort && isReadOnly()) {
                    throw split("The rows do not fit one page");
                }
                distribute(
                        page.map(Page::rows).orElse(List.of()),
                        call.keys(),
                        cutShort ? ON_ANOTHER_PAGE : Answer.MISSING,
                        answers);
            } catch (RequestFailure e) {
                if (call.keys().size() > 1 && (isReadOnly() || e.hadNoEffect())) {
                    throw split(String.valueOf(e.getMessage()));
                }
                call.keys().forEach(key -> answers.put(key, e.answer()));
            }
        }
        return keys.stream()
                .map(key -> Objects.requireNonNull(answers.get(key)))
                .toList();
    }

    /** Keys share a request when their other inputs agree. One echo appears once in it, or its rows could not be told apart. */
    private Collection<List<Key>> groupsOf(List<Key> keys) {
        Map<Group, List<Key>> groups = new LinkedHashMap<>();
        Map<Key, Integer> seen = new HashMap<>();
        for (Key key : keys) {
            List<@Nullable Object> shared = new ArrayList<>(key.values());
            for (int index = 0; index < varies.length; index++) {
                if (varies[index]) {
                    shared.set(index, null);
                }
            }
            Group group = new Group(shared, seen.merge(new Key(key.echo(), shared), 1, Integer::sum));
            groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(key);
        }
        return groups.values();
    }

    private void plan(List<Key> keys, List<Call> calls, IdentityHashMap<Key, Answer> answers) {
        try {
            Request request = requestFor(keys);
            if (keys.size() == 1 || request.url().length() <= SAFE_URL_LENGTH) {
                calls.add(new Call(keys, request));
                return;
            }
        } catch (InvalidValueException e) {
            if (keys.size() == 1) {
                answers.put(keys.getFirst(), Answer.Failed.permanently(String.valueOf(e.getMessage())));
                return;
            }
        }
        plan(keys.subList(0, keys.size() / 2), calls, answers);
        plan(keys.subList(keys.size() / 2, keys.size()), calls, answers);
    }

    private Request requestFor(List<Key> keys) throws InvalidValueException {
        List<@Nullable Object> merged = new ArrayList<>(keys.getFirst().values());
        for (int index = 0; index < varies.length; index++) {
            if (varies[index] || requests.inputs().get(index).target().isRepeated()) {
                List<@Nullable Object> each = new ArrayList<>(keys.size());
                for (Key key : varies[index] ? keys : keys.subList(0, 1)) {
                    each.add(key.values().get(index));
                }
                merged.set(index, each.stream().allMatch(Objects::isNull) ? null : each);
            }
        }
        return requests.assemble(merged);
    }

    private void distribute(
            List<Object> rows, List<Key> keys, Answer withoutRow, IdentityHashMap<Key, Answer> answers) {
        Map<String, List<Object>> byKey = HashMap.newHashMap(keys.size());
        keys.forEach(key -> byKey.put(key.echo(), new ArrayList<>(1)));
        Answer unanswered = withoutRow;
        for (Object row : rows) {
            Object echo = batch.keyField().select(row, 0);
            List<Object> own = rowsOf(echo, byKey);
            if (own == null) {
                unanswered = Answer.Failed.permanently(
                        "A row's Batch Key Field " + batch.keyField() + " is " + Json.write(echo)
                                + ", which is no key that was sent, so a key without a row cannot be called a miss");
            } else {
                own.add(row);
            }
        }
        for (Key key : keys) {
            List<Object> own = Objects.requireNonNull(byKey.get(key.echo()));
            answers.put(key, own.isEmpty() ? unanswered : api.rows().answer(own));
        }
    }

    /** An echo that is spelled otherwise, such as a UUID in capitals, is converted as the key was. */
    private @Nullable List<Object> rowsOf(@Nullable Object echo, Map<String, List<Object>> byKey) {
        try {
            List<Object> own = byKey.get(textOf(echo));
            return own == null
                    ? byKey.get(textOf(requests.inputs().get(keyIndex).conform(echo)))
                    : own;
        } catch (InvalidValueException e) {
            return null;
        }
    }

    /** Empty for null, which no key is. */
    private static String textOf(@Nullable Object key) throws InvalidValueException {
        return Objects.toString(Values.forComparison(key, FieldType.Scalar.TEXT), "");
    }

    private static LookupException split(String reason) {
        return new LookupException(LookupException.Kind.BATCH_REFUSED, reason);
    }
}
