package org.nifienrich.bigquery;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.TableFieldSchema;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Deadline;
import org.nifienrich.source.LookupException;

/**
 * Runs billed queries. A job that meets a passing fault is parked, so that the retry carries on with the same job
 * and pays nothing more. One that no retry claims is cancelled.
 */
final class Jobs implements AutoCloseable {
    private static final Duration PARKING = Duration.ofMinutes(1);
    private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(3);
    private static final long POLL_MILLIS = 10_000;
    /** BigQuery itself stops a job after this many Request Timeouts, in case NiFi dies. */
    private static final int TIMEOUTS_PER_JOB = 10;
    /** A parsed cell takes about a hundred bytes of heap. BigQuery itself ends a page of long cells at 10 MB. */
    private static final long CELLS_PER_PAGE = 200_000;

    /** What an array counts for, since its length is not known before it is read. */
    private static final long CELLS_PER_ARRAY = 100;

    private final Account account;
    private final Duration timeout;
    private final Cache<Question, Run> parked;

    /** The columns are part of it, as a table may change between a fault and its retry. */
    private record Question(Statement statement, List<TableFieldSchema> columns) {}

    private static final class Run {
        final Job job;

        boolean inserted;

        Run(Job job) {
            this.job = job;
        }
    }

    Jobs(Account account, Duration timeout) {
        this.account = account;
        this.timeout = timeout;
        parked = Caffeine.newBuilder()
                .expireAfterWrite(PARKING)
                .scheduler(Scheduler.systemScheduler())
                .<Question, Run>evictionListener(
                        (question, run, cause) -> cancelInBackground(Objects.requireNonNull(run)))
                .build();
    }

    Account account() {
        return account;
    }

    /** The answers that the statement's rows give. A parked job is not run again: reading its rows anew is free. */
    List<Answer> run(Statement statement, Account.Estimate estimate, Results results, Deadline deadline)
            throws LookupException {
        Question question = new Question(statement, estimate.columns());
        Run run = parked.asMap().remove(question);
        if (run == null) {
            run = new Run(account.job(statement, estimate.location()));
            run.job
                    .getConfiguration()
                    .setJobTimeoutMs(timeout.multipliedBy(TIMEOUTS_PER_JOB).toMillis());
        }
        try {
            insert(run, deadline);
            readPages(run, Math.max(1, CELLS_PER_PAGE / cellsOf(estimate.columns())), results, deadline);
            return results.answers();
        } catch (LookupException fault) {
            if (deadline.isCancelled()) {
                cancelInBackground(run);
            } else if (fault.mayPass()
                    && fault.isRepeatable()
                    && !(BigQueryFaults.isReply(fault) && hasFailed(run, deadline))) {
                parked.put(question, run);
            }
            throw fault;
        }
    }

    private void insert(Run run, Deadline deadline) throws LookupException {
        if (run.inserted) {
            return;
        }
        try {
            Job started = account.call(deadline, client -> client.jobs().insert(account.projectId(), run.job));
            run.inserted = true;
            BigQueryFaults.check(started);
        } catch (LookupException fault) {
            // An earlier try arrived, though its reply did not.
            if (!BigQueryFaults.hasReason(fault, BigQueryFaults.DUPLICATE)) {
                throw fault;
            }
            run.inserted = true;
        }
    }

    private void readPages(Run run, long rowsPerPage, Results results, Deadline deadline) throws LookupException {
        JobReference job = run.job.getJobReference();
        for (String next = null; ; ) {
            String pageToken = next;
            GetQueryResultsResponse page = account.call(
                    deadline,
                    client -> client.jobs()
                            .getQueryResults(job.getProjectId(), job.getJobId())
                            .setLocation(job.getLocation())
                            .setPageToken(pageToken)
                            .setMaxResults(rowsPerPage)
                            .setTimeoutMs(Math.min(POLL_MILLIS, deadline.remainingMillis()))
                            .setFormatOptionsUseInt64Timestamp(true));
            if (Boolean.TRUE.equals(page.getJobComplete())) {
                if (page.getRows() != null) {
                    results.add(page.getSchema().getFields(), page.getRows());
                }
                next = StringUtils.defaultIfEmpty(page.getPageToken(), null);
                if (next == null) {
                    return;
                }
            }
        }
    }

    /** getQueryResults reports a failed job and its own trouble alike. Only the first calls for a new job. */
    private boolean hasFailed(Run run, Deadline deadline) {
        JobReference job = run.job.getJobReference();
        try {
            return run.inserted
                    && account.call(
                                            deadline,
                                            client -> client.jobs()
                                                    .get(job.getProjectId(), job.getJobId())
                                                    .setLocation(job.getLocation())
                                                    .setFields("status"))
                                    .getStatus()
                                    .getErrorResult()
                            != null;
        } catch (LookupException unknown) {
            return false;
        }
    }

    private void cancelInBackground(Run run) {
        JobReference job = run.job.getJobReference();
        // Nobody waits for the outcome: the job's own time limit ends it if this fails.
        Thread.ofVirtual()
                .name("enrich-cancel")
                .start(new FutureTask<>(() -> account.call(
                        new Deadline(CANCEL_TIMEOUT, new Cancellation()),
                        client -> client.jobs()
                                .cancel(job.getProjectId(), job.getJobId())
                                .setLocation(job.getLocation()))));
    }

    private static long cellsOf(List<TableFieldSchema> columns) {
        return columns.stream()
                .mapToLong(column -> (ResultSchema.isRepeated(column) ? CELLS_PER_ARRAY : 1)
                        * (column.getFields() == null ? 1 : cellsOf(column.getFields())))
                .sum();
    }

    @Override
    public void close() {
        parked.asMap().values().forEach(this::cancelInBackground);
        parked.invalidateAll();
    }
}
