package org.nifienrich.lookup;

import java.util.concurrent.TimeUnit;

/** The bytes of one trigger's answers that wait to be written, and its dealings with the node's {@link HeapAccount}. */
final class HeldAnswers {
    private static final long BUDGET = Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 32);
    private static final long REPORTED_AT_ONCE = 1 << 20;

    private final HeapAccount account;
    private long bytes;
    private long reported;
    private long overdrawnBytes;
    private boolean hasOverdraft;

    HeldAnswers(HeapAccount account) {
        this.account = account;
    }

    HeapAccount.Claim newClaim(Runnable onWait) {
        return account.new Claim(!isOverBudget(), onWait);
    }

    void add(long change, boolean overdrawn) {
        bytes += change;
        overdrawnBytes += overdrawn ? change : 0;
        if (reported - bytes > REPORTED_AT_ONCE) {
            report();
        }
    }

    boolean isOverBudget() {
        return bytes > BUDGET;
    }

    /** The account is shared and locked, so it hears of small changes only now and then. */
    void report() {
        if (bytes != reported) {
            account.holdAnswers(bytes - reported);
            reported = bytes;
        }
    }

    /** False when another trigger still has the overdraft after this wait. */
    boolean overdraw(HeapAccount.Claim claim, long waitMillis) throws InterruptedException {
        hasOverdraft = hasOverdraft || account.overdraft().tryAcquire(waitMillis, TimeUnit.MILLISECONDS);
        if (hasOverdraft) {
            claim.allowOverdraft(overdrawnBytes);
        }
        return hasOverdraft;
    }

    boolean hasOverdraft() {
        return hasOverdraft;
    }

    /** Only while no overdrawn round trip is running. */
    void endOverdraftIfRepaid() {
        if (hasOverdraft && overdrawnBytes == 0) {
            hasOverdraft = false;
            account.overdraft().release();
        }
    }

    void close() {
        bytes = 0;
        overdrawnBytes = 0;
        report();
        endOverdraftIfRepaid();
    }
}
