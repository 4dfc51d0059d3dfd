package org.nifienrich.mongo;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LookupException;

/** A way to put several keys' pipelines in one, so that the server says which key each document is for. */
enum BatchForm {
    /** The pipeline as written. */
    SINGLE {
        @Override
        List<BsonDocument> combine(String collection, List<List<BsonDocument>> pipelines) {
            return capped(pipelines.getFirst());
        }

        @Override
        void split(BsonDocument reply, Sink sink) throws LookupException {
            sink.accept(0, reply);
        }
    },

    /** A $unionWith for each key. The server plans each as it would alone, so indexes and order are the same. */
    UNION {
        @Override
        List<BsonDocument> combine(String collection, List<List<BsonDocument>> pipelines) {
            List<BsonDocument> stages = tagged(pipelines.getFirst(), 0);
            for (int key = 1; key < pipelines.size(); key++) {
                stages.add(new BsonDocument(
                        "$unionWith",
                        new BsonDocument("coll", new BsonString(collection))
                                .append("pipeline", new BsonArray(tagged(pipelines.get(key), key)))));
            }
            return stages;
        }

        @Override
        void split(BsonDocument reply, Sink sink) throws LookupException {
            sink.accept(reply.getNumber("key").intValue(), reply.getDocument("row"));
        }
    },

    /**
     * One $match for the batch, then a $facet for each key: one plan, and one scan where no index helps. The reply is a single
     * document, so the server refuses one over 16 MB, and the batch is then split.
     */
    FACET {
        @Override
        List<BsonDocument> combine(String collection, List<List<BsonDocument>> pipelines) {
            List<BsonDocument> filters = new ArrayList<>();
            BsonDocument facets = new BsonDocument();
            for (List<BsonDocument> pipeline : pipelines) {
                filters.add(
                        pipeline.isEmpty()
                                ? new BsonDocument()
                                : pipeline.getFirst().getDocument("$match", new BsonDocument()));
                facets.put("k" + facets.size(), new BsonArray(capped(pipeline)));
            }
            return List.of(
                    new BsonDocument("$match", Operators.join("$or", filters)), new BsonDocument("$facet", facets));
        }

        @Override
        void split(BsonDocument reply, Sink sink) throws LookupException {
            for (Map.Entry<String, BsonValue> facet : reply.entrySet()) {
                int key = Integer.parseInt(facet.getKey().substring(1));
                for (BsonValue row : facet.getValue().asArray()) {
                    sink.accept(key, row.asDocument());
                }
            }
        }
    };

    interface Sink {
        void accept(int key, BsonDocument row) throws LookupException;
    }

    abstract List<BsonDocument> combine(String collection, List<List<BsonDocument>> pipelines);

    abstract void split(BsonDocument reply, Sink sink) throws LookupException;

    private static List<BsonDocument> capped(List<BsonDocument> pipeline) {
        List<BsonDocument> stages = new ArrayList<>(pipeline);
        stages.add(new BsonDocument("$limit", new BsonInt32(Answer.MAX_ROWS + 1)));
        return stages;
    }

    private static List<BsonDocument> tagged(List<BsonDocument> pipeline, int key) {
        List<BsonDocument> stages = capped(pipeline);
        stages.add(new BsonDocument(
                "$replaceWith",
                new BsonDocument("key", Operators.literal(new BsonInt32(key)))
                        .append("row", new BsonString("$$ROOT"))));
        return stages;
    }
}
