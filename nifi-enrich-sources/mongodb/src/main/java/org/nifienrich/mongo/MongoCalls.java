package org.nifienrich.mongo;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterators;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoExecutionTimeoutException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerException;
import com.mongodb.MongoSocketReadTimeoutException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoDatabase;
import com.mongodb.connection.ServerDescription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.Strings;
import org.bson.BSONException;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Deadline;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.value.Names;

/** Every call to the server: bounded in time, and with its faults classified. */
final class MongoCalls {
    private static final int NAMES_SHOWN = 20;
    private static final BsonDocumentCodec CODEC = new BsonDocumentCodec();
    /** The server would otherwise stop its first reply at 101 documents. It still stops at 16 MB. */
    private static final int DOCUMENTS_PER_REPLY = 20_000;

    private final MongoClient client;
    private final MongoDatabase database;
    private final Duration timeout;

    MongoCalls(MongoDBConnection.Pool pool, Duration timeout) {
        this.client = pool.client();
        this.database = client.getDatabase(pool.databaseName());
        this.timeout = timeout;
    }

    /** Takes as much of a reply as it wants. */
    interface ReplyReader<T> {
        T read(Iterator<BsonDocument> documents) throws LookupException;
    }

    <T> T aggregate(String collection, List<BsonDocument> pipeline, Cancellation cancellation, ReplyReader<T> reader)
            throws LookupException {
        return call(cancellation, () -> {
            // A reply stays as its bytes, at most 16 MB, and a document is decoded only when it is read.
            try (MongoCursor<RawBsonDocument> cursor = database.getCollection(collection, RawBsonDocument.class)
                    .aggregate(pipeline)
                    .batchSize(DOCUMENTS_PER_REPLY)
                    .maxTime(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .cursor()) {
                return reader.read(Iterators.transform(cursor, document -> document.decode(CODEC)));
            }
        });
    }

    /** The collection that a name means: exact, else ignoring case, else after the database's own name. */
    String resolve(String written, Cancellation cancellation) throws LookupException {
        List<String> names = collections(cancellation);
        int index = Names.indexOf(names, written);
        if (index < 0) {
            index = Names.indexOf(names, Strings.CI.removeStart(written, database.getName() + "."));
        }
        if (index < 0) {
            throw LookupException.rejected(
                    "The database %s has no collection '%s' that this account may read. It has: %s"
                            .formatted(
                                    database.getName(),
                                    written,
                                    names.isEmpty() ? "none" : Names.nearest(names, written, NAMES_SHOWN)));
        }
        return names.get(index);
    }

    /** Empty for a view, or when the account may not list them. */
    Optional<List<BsonDocument>> indexes(String collection, Cancellation cancellation) throws LookupException {
        return OpeningCache.attempt(() -> call(
                cancellation,
                () -> database.getCollection(collection)
                        .listIndexes(BsonDocument.class)
                        .into(new ArrayList<>())));
    }

    void verify(Findings findings) throws LookupException {
        List<String> names = collections(new Cancellation());
        if (names.isEmpty()) {
            findings.warn(
                    "Connect",
                    "Connected, but the database " + database.getName()
                            + " has no collection that this account may read. Check Database Name and the account's roles");
        } else {
            findings.pass(
                    "Connect",
                    "Connected to the database " + database.getName() + ", which has: "
                            + Names.nearest(names, "", NAMES_SHOWN));
        }
    }

    private List<String> collections(Cancellation cancellation) throws LookupException {
        try {
            return call(
                    cancellation,
                    () -> database.listCollectionNames()
                            .authorizedCollections(true)
                            .into(new ArrayList<>()));
        } catch (LookupException e) {
            throw e.kind() == Kind.BAD_KEY ? new LookupException(Kind.REJECTED, e.reason(), e) : e;
        }
    }

    private <T> T call(Cancellation cancellation, Callable<T> call) throws LookupException {
        try {
            return new Deadline(timeout, cancellation).await(call);
        } catch (TimeoutException e) {
            throw timedOut();
        } catch (ExecutionException e) {
            throw classify(Objects.requireNonNull(e.getCause()));
        }
    }

    private LookupException classify(Throwable failure) {
        return switch (failure) {
            case LookupException classified -> classified;
            case MongoSecurityException refused ->
                LookupException.rejected("MongoDB refused the login. Check the username, the password and authSource: "
                        + explain(Throwables.getRootCause(refused)));
            case MongoExecutionTimeoutException slow -> timedOut();
            case MongoSocketReadTimeoutException slow -> timedOut();
            case MongoTimeoutException slow -> timedOut();
            case MongoServerException error ->
                ServerErrors.classify(error, explain(error))
                        .withSummary("MongoDB answered with the error code " + error.getCode());
            case MongoException lost ->
                new LookupException(Kind.UNAVAILABLE, "No connection to MongoDB: " + explain(lost));
            case BSONException unsendable ->
                new LookupException(Kind.BAD_KEY, "MongoDB cannot take this query: " + explain(unsendable));
            default -> new LookupException(Kind.UNAVAILABLE, "The MongoDB driver failed: " + failure, failure);
        };
    }

    private LookupException timedOut() {
        if (client.getClusterDescription().hasReadableServer(database.getReadPreference())) {
            return new LookupException(
                    Kind.TIMEOUT,
                    "MongoDB did not answer within Request Timeout. Index the fields that the query compares, lower Batch Size or raise Request Timeout");
        }
        return new LookupException(
                Kind.UNAVAILABLE,
                "No connection to MongoDB: "
                        + client.getClusterDescription().getServerDescriptions().stream()
                                .map(MongoCalls::stateOf)
                                .reduce((first, second) -> first + "; " + second)
                                .orElse("no server was found for Connection String"));
    }

    private static String stateOf(ServerDescription server) {
        Throwable fault = server.getException();
        String state = server.isOk() ? "a " + server.getType() + " does not suit the read preference" : "no answer";
        return server.getAddress() + " (" + (fault == null ? state : explain(Throwables.getRootCause(fault))) + ")";
    }

    private static String explain(Throwable failure) {
        return failure instanceof MongoCommandException command
                ? command.getErrorMessage() + " (code " + command.getErrorCode() + ")"
                : String.valueOf(failure.getMessage());
    }
}
