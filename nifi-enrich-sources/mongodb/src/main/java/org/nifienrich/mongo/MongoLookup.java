package org.nifienrich.mongo;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.bson.BsonArray;
import org.bson.BsonBinaryWriter;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.codecs.EncoderContext;
import org.bson.io.BasicOutputBuffer;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RowCollector;
import org.nifienrich.value.InvalidValueException;

/**
 * Looks keys up in one collection. A key is its pipeline's bytes: BSON documents are equal in Java whatever the order of
 * their fields, and in MongoDB they are not.
 *
 * @param login the connection string with its account, which is never shown
 */
record MongoLookup(
        MongoCalls database,
        String login,
        String collection,
        MongoQuery query,
        PipelineForm form,
        int batchSize,
        boolean hasStableOrder,
        DatabaseOptions options)
        implements RemoteLookup<ByteBuffer> {
    private static final BsonDocumentCodec CODEC = new BsonDocumentCodec();
    private static final EncoderContext ENCODING = EncoderContext.builder().build();
    private static final String STAGES = "stages";
    private static final int USUAL_KEY_BYTES = 128;

    @Override
    public FieldType.Struct rowType() {
        return query.rowType();
    }

    @Override
    public Optional<ByteBuffer> keyOf(List<@Nullable Object> values) throws InvalidValueException {
        List<BsonDocument> stages =
                query.pipeline().bind(new InputValues(values, options.remote().epochUnit()));
        BasicOutputBuffer bytes = new BasicOutputBuffer(USUAL_KEY_BYTES);
        CODEC.encode(new BsonBinaryWriter(bytes), new BsonDocument(STAGES, new BsonArray(stages)), ENCODING);
        return Optional.of(ByteBuffer.wrap(bytes.toByteArray()));
    }

    @Override
    public String origin(Cancellation cancellation) {
        return login;
    }

    @Override
    public List<Answer> fetch(List<ByteBuffer> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
        PipelineForm sent = keys.size() == 1 ? PipelineForm.SINGLE : form;
        List<BsonDocument> pipeline = sent.combine(
                collection, keys.stream().map(MongoLookup::pipelineOf).toList(), options.rowsPerKey());
        return database.aggregate(collection, pipeline, cancellation, replies -> {
            RowCollector rows = new RowCollector(keys.size(), heap);
            while (replies.hasNext()) {
                sent.split(replies.next(), (key, document) -> rows.add(key, query.rowOf(document)));
            }
            return rows.answers();
        });
    }

    private static List<BsonDocument> pipelineOf(ByteBuffer key) {
        return new RawBsonDocument(key.array(), key.arrayOffset(), key.limit())
                .decode(CODEC).getArray(STAGES).stream()
                        .map(BsonValue::asDocument)
                        .toList();
    }
}
