package org.nifienrich.http;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.value.InvalidValueException;

/** One request for each key. */
public final class SingleLookup implements RemoteLookup<Request> {
    private final Api api;

    public SingleLookup(Api api) {
        this.api = api;
    }

    @Override
    public FieldType.Struct rowType() {
        return api.rowType();
    }

    @Override
    public Optional<Request> keyOf(List<@Nullable Object> values) throws InvalidValueException {
        return api.requests().build(values);
    }

    @Override
    public int batchSize() {
        return 1;
    }

    @Override
    public boolean isReadOnly() {
        return api.isReadOnly();
    }

    @Override
    public List<Answer> fetch(List<Request> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
        try {
            return List.of(api.answer(keys.getFirst(), cancellation));
        } catch (LookupException e) {
            throw api.requests().hostVariesByRecord() ? e.elsewhere() : e;
        }
    }
}
