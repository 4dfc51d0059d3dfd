package org.nifienrich.http;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.http.reply.Rows;
import org.nifienrich.http.request.Request;
import org.nifienrich.http.request.Requests;
import org.nifienrich.http.transport.RequestFailure;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.value.InvalidValueException;

/** One request for each key, and one more for each further page. */
record SingleLookup(Api api, Requests requests) implements RemoteLookup<Request> {
    @Override
    public FieldType.Struct rowType() {
        return api.rowType();
    }

    @Override
    public Optional<Request> keyOf(List<@Nullable Object> values) throws InvalidValueException {
        return requests.build(values);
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
            Rows rows =
                    api.read(keys.getFirst(), page -> api.wantsOnlyFirstRow() && !page.isEmpty(), cancellation, heap);
            return List.of(api.answer(keys.getFirst(), rows));
        } catch (RequestFailure e) {
            return List.of(e.answer());
        } catch (LookupException e) {
            throw api.blamed(e);
        }
    }
}
