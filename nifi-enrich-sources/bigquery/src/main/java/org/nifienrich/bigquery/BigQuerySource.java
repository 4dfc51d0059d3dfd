package org.nifienrich.bigquery;

import com.google.api.services.bigquery.model.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.nifienrich.api.BigQueryService;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.DatabaseSource;
import org.nifienrich.source.Deadline;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LeadingZerosWarning;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.template.Template;

/** Looks records up in BigQuery. */
public final class BigQuerySource implements DatabaseSource {

    private final Jobs jobs;
    private final DatabaseRequest request;
    private final SqlTemplate written;

    private final DatabaseOptions options;

    public BigQuerySource(BigQueryService connection, DatabaseRequest request, DatabaseOptions options) {
        this(new Jobs(connection.client(Account.class), options.remote().requestTimeout()), request, options);
    }

    private BigQuerySource(Jobs jobs, DatabaseRequest request, DatabaseOptions options) {
        this.jobs = jobs;
        this.request = request;
        this.options = options;

        written = request.sql(SqlStyle.BACKSLASH);
    }

    /** Throws IllegalArgumentException for whatever is wrong and can be known without the network. */
    public static void check(DatabaseRequest request, boolean keyByKey) {
        SqlTemplate sql = request.sql(SqlStyle.BACKSLASH);
        if (request instanceof DatabaseRequest.Query
                && !keyByKey
                && !sql.parameters().isEmpty()) {
            checkBatchable(new Clauses(sql));
        }
    }

    public static void checkTableName(String name) {
        Catalog.parse(name);
    }

    private static void checkBatchable(Clauses clauses) {
        Optional<String> obstacle = BatchQuery.obstacle(clauses);
        if (obstacle.isPresent()) {
            throw new IllegalArgumentException(unbatchable(obstacle.get()));
        }
        Map<Integer, ComparedColumn> columns = ComparedColumn.findAll(clauses);
        List<Template> inputs = clauses.sql().parameters();
        for (int position = 0; position < inputs.size(); position++) {
            ComparedColumn column = columns.get(position);
            if (column == null || !column.equality()) {
                throw new IllegalArgumentException(unbatchable(
                        "the placeholder for " + inputs.get(position) + " is not in an equality with a column"));
            }
        }
    }

    static String unbatchable(String reason) {
        return "The query cannot be batched, because " + reason
                + ". Rewrite it, or set Batch Size to 1: each key is then a billed query";
    }

    @Override
    public BigQuerySource with(DatabaseRequest other) {
        return new BigQuerySource(jobs, other, options);
    }

    @Override
    public String describe(Map<String, String> attributes) {
        String table = scopeOf(attributes);
        return "BigQuery " + jobs.account().projectId() + (table.isEmpty() ? "" : ": " + table);
    }

    @Override
    public List<Template> inputs() {
        return written.parameters();
    }

    @Override
    public Set<String> sharedColumns() {
        return request instanceof DatabaseRequest.Table table
                ? table.criteria(SqlStyle.BACKSLASH).sharedColumns()
                : Set.of();
    }

    @Override
    public Collection<String> secrets() {
        return jobs.account().secrets();
    }

    @Override
    public String scopeOf(Map<String, String> attributes) {
        return request instanceof DatabaseRequest.Table table ? table.name().apply(attributes) : "";
    }

    @Override
    public BigQueryLookup open(Object scope, Map<String, String> attributes, Cancellation cancellation)
            throws LookupException {
        Deadline deadline = new Deadline(options.remote().requestTimeout(), cancellation);
        return open(tableOf(attributes, deadline), deadline);
    }

    private BigQueryLookup open(Optional<CriteriaQuery> table, Deadline deadline) throws LookupException {
        Clauses clauses = new Clauses(table.isPresent() ? table.get().sql() : written);
        boolean batched = options.remote().batchSize().orElse(2) > 1 && !inputs().isEmpty();
        DryRunPlan plan = new DryRunPlanner(
                        jobs.account(), options.cache(), deadline, clauses, ComparedColumn.findAll(clauses))
                .plan(batched);
        return new BigQueryLookup(plan, jobs, options, new LeadingZerosWarning(options.warnings()));
    }

    private Optional<CriteriaQuery> tableOf(Map<String, String> attributes, Deadline deadline) throws LookupException {
        if (!(request instanceof DatabaseRequest.Table table)) {
            return Optional.empty();
        }
        String name = scopeOf(attributes);
        Table found = options.cache().get(name, () -> new Catalog(jobs.account(), deadline).resolve(name));
        return Optional.of(new CriteriaQuery(found, table.criteria(SqlStyle.BACKSLASH), table.order()));
    }

    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        Deadline deadline = new Deadline(options.remote().requestTimeout(), new Cancellation());
        Optional<CriteriaQuery> table = tableOf(attributes, deadline);
        BigQueryLookup lookup = open(table, deadline);
        DryRunPlan plan = lookup.plan();
        findings.pass(
                "Connect",
                "The account may run the query in the project " + jobs.account().projectId());
        table.ifPresent(
                query -> query.verify(ComparedColumn.findAll(plan.clauses()).values(), findings));
        if (plan.batch() != null) {
            findings.pass("Batching", "Batched: up to " + lookup.batchSize() + " keys in one billed query");
        } else if (!inputs().isEmpty()) {
            findings.warn("Batching", "Runs key by key: each key is a billed query");
        }
        new Cost(jobs.account(), plan, deadline).verify(findings);
    }

    @Override
    public void close() {
        jobs.close();
    }
}
