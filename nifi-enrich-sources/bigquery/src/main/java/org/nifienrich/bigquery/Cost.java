package org.nifienrich.bigquery;

import java.util.List;
import org.apache.nifi.util.FormatUtils;
import org.nifienrich.source.Deadline;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;

/** What Verify says a query scans, from dry runs. */
record Cost(Account account, DryRunPlan plan, Deadline deadline) {
    void verify(Findings findings) throws LookupException {
        long least =
                plan.batch() == null ? plan.estimate().bytes() : plan.batch().bytes();
        long most = plan.batch() == null ? least : unprunedBytes(plan.batch());
        String estimate = "A dry run for one key scans " + size(least)
                + (most > least ? "; a batch scans up to " + size(most) : "");
        if (least > account.maximumBytesBilled()) {
            findings.fail("Cost", estimate + ", which is over Maximum Bytes Billed. Scan less, or raise it");
        } else if (most > account.maximumBytesBilled()) {
            findings.warn(
                    "Cost",
                    estimate + ", which is over Maximum Bytes Billed. Keys from many partitions will be refused");
        } else {
            findings.pass("Cost", estimate);
        }
    }

    /** What a batch scans when its keys reach every partition. Where the table refuses that, it is the scan for one key. */
    private long unprunedBytes(DryRunPlan.Batch batch) throws LookupException {
        BatchQuery.Variant unpruned = new BatchQuery.Variant(batch.variant().aggregates(), false);
        Statement statement = batch.query().statement(unpruned, plan.slots(), List.of(plan.standIns()));
        try {
            return account.dryRun(statement, deadline).bytes();
        } catch (LookupException e) {
            BigQueryFaults.throwUnlessInvalidQuery(e);
            return batch.bytes();
        }
    }

    private static String size(long bytes) {
        return bytes + " bytes (" + FormatUtils.formatDataSize((double) bytes) + ")";
    }
}
