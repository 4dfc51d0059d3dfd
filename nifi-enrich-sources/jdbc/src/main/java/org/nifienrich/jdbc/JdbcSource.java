package org.nifienrich.jdbc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.nifi.dbcp.DBCPService;
import org.nifienrich.jdbc.batch.BatchForms;
import org.nifienrich.jdbc.batch.Batching;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.jdbc.query.FirstRow;
import org.nifienrich.jdbc.query.KeyMaker;
import org.nifienrich.jdbc.query.ProcedureCall;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.query.QueryAnalysis;
import org.nifienrich.jdbc.query.QueryShape;
import org.nifienrich.jdbc.query.Rejection;
import org.nifienrich.jdbc.query.ResultColumns;
import org.nifienrich.jdbc.query.TableKeys;
import org.nifienrich.jdbc.query.TableSelect;
import org.nifienrich.jdbc.session.Connections;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.jdbc.session.RowHistory;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.DatabaseSource;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.Warnings;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.template.Template;

/** A query, a table or a stored procedure, in the database that NiFi's pool gives. */
public final class JdbcSource implements DatabaseSource {
    private static final int MAX_SCOPES = 1000;

    private final Shared shared;
    private final DatabaseRequest request;
    private final DatabaseOptions options;
    private final List<Template> inputs;

    /**
     * What all the texts of a request have in common.
     *
     * @param descriptions for each scope that has been opened, its database and tables
     */
    private record Shared(Connections connections, RowHistory history, Cache<Object, String> descriptions) {}

    /** @param jsonAsFields whether JSON columns become nested records and lists */
    public JdbcSource(DBCPService pool, DatabaseRequest request, boolean jsonAsFields, DatabaseOptions options) {
        this(
                new Shared(
                        new Connections(pool, options.remote().requestTimeout()),
                        new RowHistory(jsonAsFields),
                        Caffeine.newBuilder().maximumSize(MAX_SCOPES).build()),
                request,
                options);
    }

    private JdbcSource(Shared shared, DatabaseRequest request, DatabaseOptions options) {
        this.shared = shared;
        this.request = request;
        this.options = options;
        // The database, and so its quotes and comments, are not known until a connection is made.
        inputs = SqlStyle.readings(request::sqlOrCall).values().stream()
                .flatMap(sql -> sql.parameters().stream())
                .filter(parameter -> !parameter.equals(SqlTemplate.OUT))
                .distinct()
                .toList();
    }

    @Override
    public JdbcSource with(DatabaseRequest other) {
        return new JdbcSource(shared, other, options);
    }

    @Override
    public List<Template> inputs() {
        return inputs;
    }

    @Override
    public Set<String> sharedColumns() {
        return request instanceof DatabaseRequest.Table table
                ? SqlStyle.readings(table::criteria).values().stream()
                        .flatMap(criteria -> criteria.sharedColumns().stream())
                        .collect(Collectors.toSet())
                : Set.of();
    }

    @Override
    public Object scopeOf(Map<String, String> attributes) {
        return Arrays.asList(
                attributes.get(Database.NAME_ATTRIBUTE),
                request instanceof DatabaseRequest.Table table ? table.name().apply(attributes) : null);
    }

    @Override
    public String describe(Map<String, String> attributes) {
        return Objects.requireNonNullElse(shared.descriptions().getIfPresent(scopeOf(attributes)), "");
    }

    @Override
    public RemoteLookup<?> open(Object scope, Map<String, String> attributes, Cancellation cancellation)
            throws LookupException {
        Database database = Database.connect(shared.connections(), attributes, options.cache(), cancellation);
        SqlTemplate sql = sqlFor(database, attributes, cancellation);
        QueryAnalysis analysis = new QueryAnalysis(database, options.remote().epochUnit(), cancellation);
        if (sql.isCall()) {
            name(scope, database, List.of(ProcedureCall.nameOf(sql)));
            ProcedureCall call = ProcedureCall.of(sql, database, cancellation);
            return procedure(database, call, analysis.analyze(call));
        }
        Query query = analysis.analyze(sql);
        name(scope, database, query.tables());
        ResultColumns columns = describe(database, query, cancellation);
        return CallResults.givesCursor(columns.described())
                ? procedure(database, ProcedureCall.undeclared(sql), query)
                : open(database, query, columns, options.warnings(), cancellation);
    }

    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        Cancellation cancellation = new Cancellation();
        Database database = Database.connect(shared.connections(), attributes, options.cache(), cancellation);
        JdbcReport report = new JdbcReport(database, findings, cancellation);
        report.connection();
        SqlTemplate sql = sqlFor(database, attributes, cancellation);
        if (sql.isCall()) {
            findings.pass(
                    "Batching",
                    "A stored procedure runs key by key. Only a sample record shows that the call is right, and what it gives");
            return;
        }
        Query query = new QueryAnalysis(database, options.remote().epochUnit(), cancellation).analyze(sql);
        ResultColumns columns = describe(database, query, cancellation);
        if (CallResults.givesCursor(columns.described())) {
            findings.pass("Batching", "A query that gives a cursor runs key by key");
            return;
        }
        JdbcLookup lookup = open(database, query, columns, message -> findings.warn("Batching", message), cancellation);
        lookup.checkRights(cancellation);
        report.keys(query);
        report.batching(lookup);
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

    private void name(Object scope, Database database, List<String> tables) {
        shared.descriptions().put(scope, database.name() + (tables.isEmpty() ? "" : ": " + String.join(", ", tables)));
    }

    private SqlTemplate sqlFor(Database database, Map<String, String> attributes, Cancellation cancellation)
            throws LookupException {
        SqlTemplate written = readAs(database.dialect(), request::sqlOrCall);
        return request instanceof DatabaseRequest.Table table
                ? TableSelect.write(database, table.name().apply(attributes), written, table.order(), cancellation)
                : written;
    }

    private ProcedureLookup procedure(Database database, ProcedureCall call, Query query) {
        KeyMaker keyMaker = new KeyMaker(query, inputs, options.warnings());
        return new ProcedureLookup(database, call, query, keyMaker, shared.history(), options.rowsPerKey());
    }

    private ResultColumns describe(Database database, Query query, Cancellation cancellation) throws LookupException {
        try {
            return ResultColumns.describe(database, query, shared.history(), cancellation);
        } catch (LookupException e) {
            throw new Rejection(database, query, request instanceof DatabaseRequest.Query written ? written.text() : "")
                    .explain(e, cancellation);
        }
    }

    private JdbcLookup open(
            Database database, Query written, ResultColumns columns, Warnings warnings, Cancellation cancellation)
            throws LookupException {
        QueryShape shape = new QueryShape(written);
        boolean ordered = shape.isOrdered() || shape.isOneAggregate();
        // The catalog is read only where it decides something.
        boolean unique = (options.firstRowOnly() || !ordered)
                && TableKeys.of(written, database, cancellation)
                        .filter(TableKeys::isUnique)
                        .isPresent();
        Optional<Query> firstRow = options.firstRowOnly() && !unique ? FirstRow.of(written) : Optional.empty();
        Query query = firstRow.orElse(written);
        boolean batches = options.remote().batchSize().orElse(2) > 1
                && !query.parameters().isEmpty();
        BatchForms forms = batches
                ? BatchForms.of(written, firstRow, columns.described(), database, cancellation)
                : BatchForms.NONE;
        return new JdbcLookup(
                database,
                query,
                columns,
                new Batching(database, query, forms, columns.standIn(), warnings),
                new KeyMaker(written, inputs, options.warnings()),
                options,
                ordered || unique);
    }
}
