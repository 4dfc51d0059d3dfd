package org.nifienrich.mongo;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.nifienrich.source.LookupException;

/** A way to put several keys' pipelines in one, so that the server says which key each document is for. */
enum PipelineForm {
    /** The pipeline as written. */
    SINGLE,
    /** A $unionWith for each key. The server plans each as it would alone, so indexes and order are the same. */
    UNION,
    /**
     * One $match for the batch, then a $facet for each key: one plan, and one scan where no index helps. The reply is a single
     * document, so the server refuses one over 16 MB, and the batch is then split.
     */
    FACET;

    /** The smaller clusters of Atlas take 50 stages in a pipeline, so a large union is a union of unions. */
    private static final int BRANCHES_PER_PIPELINE = 16;

    interface Sink {
        void accept(int key, BsonDocument row) throws LookupException;
    }

    /** Gives each key at most {@code limit} documents. */
    List<BsonDocument> combine(String collection, List<List<BsonDocument>> pipelines, int limit) {
        return switch (this) {
            case SINGLE -> capped(pipelines.getFirst(), limit);
            case UNION -> unions(collection, pipelines, limit);
            case FACET -> facets(pipelines, limit);
        };
    }

    void split(BsonDocument reply, Sink sink) throws LookupException {
        switch (this) {
            case SINGLE -> sink.accept(0, reply);
            case UNION -> sink.accept(reply.getNumber("key").intValue(), reply.getDocument("row"));
            case FACET -> {
                for (Map.Entry<String, BsonValue> facet : reply.entrySet()) {
                    int key = Integer.parseInt(facet.getKey().substring(1));
                    for (BsonValue row : facet.getValue().asArray()) {
                        sink.accept(key, row.asDocument());
                    }
                }
            }
        }
    }

    private static List<BsonDocument> facets(List<List<BsonDocument>> pipelines, int limit) {
        List<BsonDocument> filters = new ArrayList<>();
        BsonDocument facets = new BsonDocument();
        for (List<BsonDocument> pipeline : pipelines) {
            BsonDocument first = pipeline.isEmpty() ? new BsonDocument() : pipeline.getFirst();
            filters.add(first.getDocument("$match", new BsonDocument()));
            facets.put("k" + facets.size(), new BsonArray(capped(pipeline, limit)));
        }
        return List.of(new BsonDocument("$match", Operators.join("$or", filters)), new BsonDocument("$facet", facets));
    }

    private static List<BsonDocument> unions(String collection, List<List<BsonDocument>> pipelines, int limit) {
        List<List<BsonDocument>> branches = IntStream.range(0, pipelines.size())
                .mapToObj(key -> tagged(pipelines.get(key), key, limit))
                .toList();
        while (branches.size() > 1) {
            branches = Lists.partition(branches, BRANCHES_PER_PIPELINE).stream()
                    .map(part -> union(collection, part))
                    .toList();
        }
        return branches.getFirst();
    }

    private static List<BsonDocument> union(String collection, List<List<BsonDocument>> branches) {
        List<BsonDocument> stages = new ArrayList<>(branches.getFirst());
        for (List<BsonDocument> branch : branches.subList(1, branches.size())) {
            stages.add(new BsonDocument(
                    "$unionWith",
                    new BsonDocument("coll", new BsonString(collection)).append("pipeline", new BsonArray(branch))));
        }
        return stages;
    }

    private static List<BsonDocument> capped(List<BsonDocument> pipeline, int limit) {
        List<BsonDocument> stages = new ArrayList<>(pipeline);
        stages.add(new BsonDocument("$limit", new BsonInt32(limit)));
        return stages;
    }

    private static List<BsonDocument> tagged(List<BsonDocument> pipeline, int key, int limit) {
        List<BsonDocument> stages = capped(pipeline, limit);
        stages.add(new BsonDocument(
                "$replaceWith",
                new BsonDocument("key", Operators.literal(new BsonInt32(key)))
                        .append("row", new BsonString("$$ROOT"))));
        return stages;
    }
}
