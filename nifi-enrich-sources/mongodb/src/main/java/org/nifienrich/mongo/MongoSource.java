package org.nifienrich.mongo;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.MongoDBService;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.DatabaseSource;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.SqlNames;
import org.nifienrich.template.Template;

/** Looks records up in a MongoDB collection. */
public final class MongoSource implements DatabaseSource {
    private static final int DEFAULT_BATCH_SIZE = 100;
    /** The server plans each key's pipeline, and holds all of the plans at once. */
    private static final int MAX_BATCH_SIZE = 500;

    private final MongoDBService connection;
    private final MongoDBConnection.Pool pool;
    private final @Nullable Function<Map<String, String>, String> tableName;
    private final DatabaseOptions options;
    private final MongoRequest request;
    private final MongoQuery written;
    private final MongoCalls database;

    private final int batchSize;

    /** A JSON Query names no collection, so it comes with Table Name, for a FlowFile's attributes. */
    public MongoSource(
            MongoDBService connection,
            DatabaseRequest request,
            @Nullable Function<Map<String, String>, String> tableName,
            DatabaseOptions options) {
        this.connection = connection;
        this.tableName = tableName;
        this.options = options;
        this.request = MongoRequest.of(request, tableName);
        String fixedName = this.request.collection().apply(Map.of());
        written = this.request.query().apply(fixedName.substring(fixedName.lastIndexOf('.') + 1));

        pool = connection.client(MongoDBConnection.Pool.class);
        database = new MongoCalls(pool, options.remote().requestTimeout());

        batchSize = Math.min(options.remote().batchSize().orElse(DEFAULT_BATCH_SIZE), MAX_BATCH_SIZE);
    }

    /** Throws IllegalArgumentException for whatever is wrong and can be known without the network. */
    public static void check(DatabaseRequest request, @Nullable Function<Map<String, String>, String> tableName) {
        Objects.requireNonNull(MongoRequest.of(request, tableName).query().apply(""));
    }

    @Override
    public MongoSource with(DatabaseRequest other) {
        return new MongoSource(connection, other, tableName, options);
    }

    @Override
    public String describe(Map<String, String> attributes) {
        return "MongoDB " + pool.databaseName() + ": " + scopeOf(attributes);
    }

    @Override
    public List<Template> inputs() {
        return written.inputs();
    }

    @Override
    public Set<String> sharedColumns() {
        // In event.id = customer.id the column is a nested field, and the document's own id must stay.
        return request.sharedColumns().stream()
                .filter(written.keyFields()::isPinned)
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public Collection<String> secrets() {
        return pool.secrets();
    }

    @Override
    public String scopeOf(Map<String, String> attributes) {
        return request.collection().apply(attributes).strip();
    }

    @Override
    public MongoLookup open(Object scope, Map<String, String> attributes, Cancellation cancellation)
            throws LookupException {
        String name = (String) scope;
        if (name.isEmpty()) {
            throw LookupException.rejected("Table Name is empty for this FlowFile");
        }
        String collection = options.cache()
                .get(List.of("name", name), () -> database.resolve(SqlNames.unquote(name), cancellation));
        MongoQuery query = request.query().apply(collection);
        Optional<List<BsonDocument>> indexes =
                options.cache().get(List.of("indexes", collection), () -> database.indexes(collection, cancellation));
        boolean scans = indexes.map(query.keyFields()::areUnindexed).orElse(false);
        boolean unique = indexes.map(query.keyFields()::includeUniqueIndex).orElse(false);
        // A facet costs the server less, but would lose the order and the early stop that an index gives a key's many
        // rows.
        List<PipelineForm> forms = scans || unique
                ? List.of(PipelineForm.FACET, PipelineForm.UNION)
                : List.of(PipelineForm.UNION, PipelineForm.FACET);
        PipelineForm form = options.cache()
                .get(
                        List.of("form", collection),
                        () -> new FormTrial(database, collection, cancellation)
                                .choose(query, batchSize == 1 || inputs().isEmpty() ? List.of() : forms));

        return new MongoLookup(
                database,
                pool.secrets().toString(),
                collection,
                query,
                form,
                form == PipelineForm.SINGLE ? 1 : batchSize,
                query.ordered() || unique,
                options);
    }

    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        database.verify(findings);
        MongoLookup lookup = open(scopeOf(attributes), attributes, new Cancellation());
        new CollectionCheck(lookup, findings).run();
        if (lookup.form() != PipelineForm.SINGLE) {
            findings.pass("Batching", "Batched: up to " + lookup.batchSize() + " keys in a round trip");
        } else if (batchSize == 1 || inputs().isEmpty()) {
            findings.pass("Batching", "Runs as written, key by key");
        } else {
            findings.warn(
                    "Batching",
                    "Runs key by key, because the server takes this query in neither $unionWith nor $facet");
        }
    }
}
