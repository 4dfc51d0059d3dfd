package org.nifienrich.mongo;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;

/** Asks the server whether it accepts a query, and in which batch form, without reading any document. */
record FormTrial(MongoCalls database, String collection, Cancellation cancellation) {
    private static final Set<String> MUST_BE_FIRST =
            Set.of("$geoNear", "$search", "$searchMeta", "$vectorSearch", "$collStats", "$indexStats");
    /** A stand-in for every value can itself be at fault, as null is for $size, so several kinds are tried. */
    private static final List<@Nullable Object> STAND_INS = Arrays.asList(null, 1, List.of(1, 1));

    /**
     * The first of the forms that the server accepts, or SINGLE.
     *
     * @throws LookupException of kind REJECTED when it refuses the query itself, whatever the values
     */
    PipelineForm choose(MongoQuery query, List<PipelineForm> forms) throws LookupException {
        Set<String> refusals = new HashSet<>();
        for (Object standIn : STAND_INS) {
            Optional<List<BsonDocument>> pipeline = emptied(query, standIn);
            if (pipeline.isPresent()) {
                Optional<String> refusal = refusalOf(pipeline.get());
                if (refusal.isEmpty()) {
                    return firstAccepted(pipeline.get(), forms);
                }
                refusals.add(refusal.get());
            }
        }
        if (refusals.size() == 1) {
            throw LookupException.rejected(refusals.iterator().next());
        }
        return PipelineForm.SINGLE;
    }

    private PipelineForm firstAccepted(List<BsonDocument> pipeline, List<PipelineForm> forms) throws LookupException {
        for (PipelineForm form : forms) {
            if (refusalOf(form.combine(collection, List.of(pipeline, pipeline), 1))
                    .isEmpty()) {
                return form;
            }
        }
        return PipelineForm.SINGLE;
    }

    private static Optional<List<BsonDocument>> emptied(MongoQuery query, @Nullable Object standIn) {
        try {
            List<BsonDocument> stages = new ArrayList<>(query.pipeline()
                    .bind(new InputValues(Collections.nCopies(query.inputs().size(), standIn), EpochUnit.DETECT)));
            BsonDocument first = stages.isEmpty() ? new BsonDocument() : stages.getFirst();
            if (first.get("$match") instanceof BsonDocument filter) {
                // The filter stays first, as $text demands.
                stages.set(0, new BsonDocument("$match", Operators.join("$and", List.of(filter, Operators.nothing()))));
            } else {
                stages.add(
                        Collections.disjoint(first.keySet(), MUST_BE_FIRST) ? 0 : 1,
                        new BsonDocument("$match", Operators.nothing()));
            }
            return Optional.of(stages);
        } catch (InvalidValueException e) {
            return Optional.empty();
        }
    }

    private Optional<String> refusalOf(List<BsonDocument> pipeline) throws LookupException {
        try {
            database.aggregate(collection, pipeline, cancellation, Iterator::hasNext);
            return Optional.empty();
        } catch (LookupException e) {
            if (e.kind() != Kind.BAD_KEY && e.kind() != Kind.TOO_LARGE) {
                throw e;
            }
            return Optional.of(e.reason());
        }
    }
}
