package org.nifienrich.jdbc;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.nifi.dbcp.DBCPService;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.DatabaseSource;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.Warnings;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.template.Template;

/** A query or a table, in the database that NiFi's pool gives. */
public final class JdbcSource implements DatabaseSource {
    /** DBCPConnectionPoolLookup picks a pool by this attribute. */
    private static final String DATABASE_NAME = "database.name";

    private final Connections connections;
    private final DatabaseRequest request;
    private final RemoteOptions options;
    private final Warnings warnings;
    private final List<Template> inputs;
    private final Set<String> sharedColumns;
    private final Set<String> nestedArrays = ConcurrentHashMap.newKeySet();

    private final DatabaseOptions all;

    public JdbcSource(DBCPService pool, DatabaseRequest request, DatabaseOptions options) {
        this(new Connections(pool, options.remote().requestTimeout()), request, options);
    }

    @Override
    public JdbcSource with(DatabaseRequest other) {
        return new JdbcSource(connections, other, all);
    }

    private JdbcSource(Connections connections, DatabaseRequest request, DatabaseOptions options) {
        this.connections = connections;
        this.request = request;
        this.all = options;
        this.options = options.remote();
        this.warnings = options.warnings();
        // The database, and so its quotes and comments, are not known until a connection is made.
        inputs = SqlStyle.readings(request::sql).values().stream()
                .flatMap(sql -> sql.parameters().stream())
                .distinct()
                .toList();
        sharedColumns = request instanceof DatabaseRequest.Table table
                ? SqlStyle.readings(table::criteria).values().stream()
                        .flatMap(criteria -> criteria.sharedColumns().stream())
                        .collect(Collectors.toSet())
                : Set.of();
    }

    @Override
    public List<Template> inputs() {
        return inputs;
    }

    @Override
    public Set<String> sharedColumns() {
        return sharedColumns;
    }

    @Override
    public Object scopeOf(Map<String, String> attributes) {
        return Arrays.asList(
                attributes.get(DATABASE_NAME),
                request instanceof DatabaseRequest.Table table ? table.name().apply(attributes) : null);
    }

    @Override
    public RemoteLookup<?> open(Map<String, String> attributes, Cancellation cancellation) throws LookupException {
        Database database = Database.connect(connections, attributes, cancellation);
        return open(database, analyze(database, cancellation), warnings, cancellation);
    }

    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        Cancellation cancellation = new Cancellation();
        Database database = Database.connect(connections, attributes, cancellation);
        JdbcReport report = new JdbcReport(database, findings, cancellation);
        report.connection();
        Query query = analyze(database, cancellation);
        JdbcLookup lookup = open(database, query, message -> findings.warn("Batching", message), cancellation);
        lookup.checkRights(cancellation);
        report.keys(query);
        report.batching(query, lookup, options);
    }

    private Query analyze(Database database, Cancellation cancellation) throws LookupException {
        SqlTemplate written = readAs(database.dialect(), request::sql);
        SqlTemplate sql = request instanceof DatabaseRequest.Table table
                ? database.call(
                        cancellation,
                        session -> TableQuery.write(
                                session, table.name().apply(database.attributes()), written, table.order()))
                : written;
        return new QueryAnalysis(database, options.epochUnit(), cancellation).analyze(sql);
    }

    /** SQL that is valid on some database may still not be on this one. */
    static SqlTemplate readAs(Dialect dialect, Function<SqlStyle, SqlTemplate> parser) throws LookupException {
        try {
            return dialect.adapt(parser.apply(dialect.style()));
        } catch (IllegalArgumentException e) {
            throw new LookupException(
                    Kind.REJECTED, "As this database reads it, the SQL is not valid. " + e.getMessage(), e);
        }
    }

    private JdbcLookup open(Database database, Query query, Warnings sink, Cancellation cancellation)
            throws LookupException {
        Columns columns = Columns.describe(database, query, nestedArrays, cancellation);
        boolean batches =
                options.batchSize().orElse(2) > 1 && !query.parameters().isEmpty();
        List<BatchForm> forms = batches ? database.dialect().batchForms(query, database, cancellation) : List.of();
        QueryShape shape = new QueryShape(query);
        boolean stableOrder = shape.isOrdered()
                || shape.isOneAggregate()
                || TableKeys.of(query, database, cancellation)
                        .filter(TableKeys::isUnique)
                        .isPresent();
        return new JdbcLookup(
                database, query, columns, new Batching(query, forms, sink), inputs, options.batchSize(), stableOrder);
    }
}
