package org.nifienrich.processor;

import com.google.auto.service.AutoService;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.nifi.annotation.behavior.SideEffectFree;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.documentation.UseCase;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.Processor;
import org.apache.nifi.processor.util.StandardValidators;
import org.nifienrich.api.BigQueryService;
import org.nifienrich.api.MongoDBService;
import org.nifienrich.api.RedisService;
import org.nifienrich.bigquery.BigQueryConnection;
import org.nifienrich.bigquery.BigQuerySource;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.PropertyTexts;
import org.nifienrich.jdbc.JdbcSource;
import org.nifienrich.jdbc.JsonColumns;
import org.nifienrich.mongo.MongoDBConnection;
import org.nifienrich.mongo.MongoSource;
import org.nifienrich.redis.RedisConnection;
import org.nifienrich.redis.RedisSource;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.DatabaseSource;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.jdbc.DatabaseLookupTable;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.Lists;
import org.nifienrich.template.SqlNames;
import org.nifienrich.template.SqlStyle;

/** Picks the source for the Database Type. */
@AutoService(Processor.class)
@SideEffectFree
@SeeAlso({MongoDBConnection.class, BigQueryConnection.class, RedisConnection.class, DatabaseLookupTable.class})
@Tags({
    "enrich",
    "lookup",
    "join",
    "record",
    "database",
    "sql",
    "jdbc",
    "postgresql",
    "mysql",
    "oracle",
    "sql server",
    "mongodb",
    "bigquery",
    "redis"
})
@CapabilityDescription(
        "Adds to each record what a query or a table says about it, in a JDBC database, MongoDB, BigQuery or Redis."
                + " Many keys travel in one round trip, and each record still gets the answer that the database gives for it alone.")
@UseCase(
        description = "Add a table's columns to each record",
        keywords = {"table", "join"},
        configuration = """
                Set "Database Connection Pooling Service".
                Set "Table Name" to `customers` and "Match Criteria" to `event.customer_id = table.id`.
                Press Verify to see the result fields, and whether an index covers the key.
                """)
@UseCase(
        description = "Add the exchange rate that held on each record's day",
        keywords = {"query", "as of"},
        configuration = """
                Set "Query" to `SELECT rate FROM rates WHERE currency = @data.currency AND valid_from <= @data.day ORDER BY valid_from DESC LIMIT 1`.
                Set "No Match Condition" to `Blank` to keep the records that have no rate.
                """)
public final class EnrichFromDatabase extends AbstractRemoteEnrichProcessor {
    private static final int DEFAULT_CONCURRENCY = 4;

    private enum DatabaseType {
        JDBC,
        MONGODB,
        BIGQUERY,
        REDIS
    }

    private static final Choices<DatabaseType> TYPES = new Choices<DatabaseType>()
            .add(
                    DatabaseType.JDBC,
                    "JDBC",
                    "PostgreSQL, MySQL, MariaDB, SQL Server, Oracle, or any other database with a JDBC driver.")
            .add(
                    DatabaseType.MONGODB,
                    "MongoDB",
                    "A collection, by Match Criteria, a plain SELECT, a JSON filter or a pipeline.")
            .add(DatabaseType.BIGQUERY, "BigQuery", "Google BigQuery, with one billed query for each batch of keys.")
            .add(DatabaseType.REDIS, "Redis", "A command that reads one key, such as HGETALL or GET.");

    private static final PropertyDescriptor DATABASE_TYPE = TYPES.property(
                    "Database Type", "The kind of database, which decides the connection service to set.")
            .build();
    private static final PropertyDescriptor POOL = Descriptors.service(
                    "Database Connection Pooling Service",
                    "The pool that lends connections. Give it an account that can only read.",
                    DBCPService.class)
            .required(true)
            .dependsOn(DATABASE_TYPE, "JDBC")
            .build();
    private static final PropertyDescriptor MONGODB_CONNECTION = Descriptors.service(
                    "MongoDB Connection",
                    "The servers and the database. Give it an account that can only read.",
                    MongoDBService.class)
            .required(true)
            .dependsOn(DATABASE_TYPE, "MongoDB")
            .build();
    private static final PropertyDescriptor BIGQUERY_CONNECTION = Descriptors.service(
                    "BigQuery Connection",
                    "The account, and the project that is billed for the queries.",
                    BigQueryService.class)
            .required(true)
            .dependsOn(DATABASE_TYPE, "BigQuery")
            .build();
    private static final PropertyDescriptor REDIS_CONNECTION = Descriptors.service(
                    "Redis Connection",
                    "The server, the sentinels or the cluster. Give it an account that can only read.",
                    RedisService.class)
            .required(true)
            .dependsOn(DATABASE_TYPE, "Redis")
            .build();

    private static final PropertyDescriptor JSON_COLUMNS = new PropertyDescriptor.Builder()
            .fromPropertyDescriptor(JsonColumns.PROPERTY)
            .description(
                    JsonColumns.PROPERTY.getDescription() + " For Redis, it is the value of GET, HGET or JSON.GET.")
            .dependsOn(DATABASE_TYPE, "JDBC", "Redis")
            .build();
    private static final PropertyDescriptor UNIQUE_KEY_COLUMNS = new PropertyDescriptor.Builder()
            .name("Unique Key Columns")
            .description("Result columns, separated by commas, that identify a row. A record gets each such row once;"
                    + " rows that agree on these columns and differ elsewhere fail that record.")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();

    public EnrichFromDatabase() {
        super(
                Stream.of(
                                List.of(DATABASE_TYPE, POOL, MONGODB_CONNECTION, BIGQUERY_CONNECTION, REDIS_CONNECTION),
                                RequestProperties.ALL)
                        .flatMap(List::stream)
                        .toList(),
                DEFAULT_CONCURRENCY,
                List.of(JSON_COLUMNS, UNIQUE_KEY_COLUMNS, BATCH_SIZE));
    }

    @Override
    protected Collection<ValidationResult> validateSource(ValidationContext context) {
        return switch (TYPES.chosen(context, DATABASE_TYPE)) {
            case JDBC -> RequestProperties.validate(context, false, request -> SqlStyle.readings(request::sqlOrCall));
            case MONGODB ->
                RequestProperties.validate(
                        context, true, request -> MongoSource.check(request, RequestProperties.tableName(context)));
            case BIGQUERY -> validateBigQuery(context);
            case REDIS -> RequestProperties.validateQueryAlone(context, "Redis", RedisSource::check);
        };
    }

    private static List<ValidationResult> validateBigQuery(ValidationContext context) {
        boolean keyByKey = Objects.equals(context.getProperty(BATCH_SIZE).asInteger(), 1);
        return Stream.concat(
                        RequestProperties.validate(context, false, request -> BigQuerySource.check(request, keyByKey))
                                .stream(),
                        RequestProperties.validateTableName(context, BigQuerySource::checkTableName).stream())
                .toList();
    }

    @Override
    protected RemoteSource createRemoteSource(ProcessContext context, RemoteOptions remote, Warnings warnings) {
        PropertyTexts texts = RequestProperties.texts(context);
        Function<Map<String, String>, DatabaseRequest> reader = RequestProperties.reader(context);
        DatabaseRequest request = reader.apply(texts.now());
        List<String> uniqueKey = Lists.split(
                        context.getProperty(UNIQUE_KEY_COLUMNS).getValue())
                .stream()
                .map(SqlNames::unquote)
                .toList();
        // Unique Key Columns compares all of a key's rows.
        boolean firstRowOnly = remote.firstRowOnly() && uniqueKey.isEmpty();
        DatabaseOptions options = new DatabaseOptions(
                remote, firstRowOnly, texts.changes() ? OpeningCache.create() : OpeningCache.none(), warnings);
        DatabaseSource source = switch (TYPES.chosen(context, DATABASE_TYPE)) {
            case JDBC ->
                new JdbcSource(
                        context.getProperty(POOL).asControllerService(DBCPService.class),
                        request,
                        JsonColumns.areFields(context),
                        options);
            case MONGODB ->
                new MongoSource(
                        context.getProperty(MONGODB_CONNECTION).asControllerService(MongoDBService.class),
                        request,
                        RequestProperties.tableName(context),
                        options);
            case BIGQUERY ->
                new BigQuerySource(
                        context.getProperty(BIGQUERY_CONNECTION).asControllerService(BigQueryService.class),
                        request,
                        options);
            case REDIS ->
                new RedisSource(
                        context.getProperty(REDIS_CONNECTION).asControllerService(RedisService.class),
                        request,
                        JsonColumns.areFields(context),
                        options);
        };
        return new RequestSource(source, texts, reader, options.cache(), new UniqueRows(uniqueKey));
    }
}
