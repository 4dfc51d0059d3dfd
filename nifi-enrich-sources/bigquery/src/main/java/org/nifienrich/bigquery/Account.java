package org.nifienrich.bigquery;

import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.BigqueryRequest;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobConfigurationQuery;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.JobStatistics2;
import com.google.api.services.bigquery.model.TableFieldSchema;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.nifienrich.component.AbstractConnection;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Deadline;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;

/** Every call to BigQuery: bounded in time, and with its faults classified. */
record Account(GoogleLogin login, Bigquery client, String projectId, Optional<String> location, long maximumBytesBilled)
        implements AbstractConnection.Client {
    /**
     * What a dry run, which is free, says of a query.
     *
     * @param location where the query would run; a job can be found again only with it
     */
    record Estimate(
            List<TableFieldSchema> columns,
            long bytes,
            @Nullable String location) {}

    interface Request<T> {
        BigqueryRequest<T> of(Bigquery client) throws IOException;
    }

    @Override
    public List<String> secrets() {
        return login.secrets();
    }

    @Override
    public void verify(Duration timeout, Findings findings) throws LookupException {
        dryRun(new Statement("SELECT 1", List.of()), new Deadline(timeout, new Cancellation()));
        findings.pass("Connect", "The account may run queries in the project " + projectId);
    }

    <T> T call(Deadline deadline, Request<T> request) throws LookupException {
        try {
            return deadline.await(() -> request.of(client)
                    .setPrettyPrint(false)
                    .setDisableGZipContent(true)
                    .execute());
        } catch (TimeoutException e) {
            throw BigQueryFaults.timedOut();
        } catch (ExecutionException e) {
            throw BigQueryFaults.of(Objects.requireNonNull(e.getCause()));
        }
    }

    Estimate dryRun(Statement statement, Deadline deadline) throws LookupException {
        Job request = job(statement, location.orElse(null));
        // The estimate is wanted even when it is over the limit.
        request.getConfiguration().setDryRun(true).getQuery().setMaximumBytesBilled(null);
        Job reply = call(deadline, bigquery -> bigquery.jobs().insert(projectId, request));
        BigQueryFaults.check(reply);
        JobStatistics2 query =
                reply.getStatistics() == null ? null : reply.getStatistics().getQuery();
        if (query == null || query.getSchema() == null || !"SELECT".equals(query.getStatementType())) {
            throw LookupException.rejected("BigQuery does not take Query for one SELECT");
        }
        return new Estimate(
                query.getSchema().getFields(),
                Objects.requireNonNullElse(query.getTotalBytesProcessed(), 0L),
                reply.getJobReference() == null
                        ? location.orElse(null)
                        : reply.getJobReference().getLocation());
    }

    Job job(Statement statement, @Nullable String jobLocation) {
        JobConfigurationQuery query = new JobConfigurationQuery()
                .setQuery(statement.sql())
                .setUseLegacySql(false)
                .setMaximumBytesBilled(maximumBytesBilled);
        if (!statement.parameters().isEmpty()) {
            query.setParameterMode("NAMED").setQueryParameters(statement.parameters());
        }
        return new Job()
                .setJobReference(new JobReference()
                        .setProjectId(projectId)
                        .setJobId("nifi_enrich_" + UUID.randomUUID())
                        .setLocation(jobLocation))
                .setConfiguration(new JobConfiguration().setQuery(query));
    }
}
