package org.nifienrich.jdbc.batch;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;

/**
 * Judges a form by its time, where the server shows no plan. A join may read a whole view however few its keys are, so
 * it is tried only when keys alone are slow, on a small batch, and for no longer than those keys would take alone.
 */
record ClockJudge(Database database, Query query) {
    private static final int FEWEST_KEYS = 16;
    private static final int TRIAL_KEYS = 32;

    /** A key that takes less has found an index or a small table, and a copy of the query serves it well. */
    private static final Duration QUICK = Duration.ofMillis(2);

    /** The server's time for the quickest key of the sample, or zero where no trial would pay. */
    Duration timeAlone(List<Key> sample, int keys, Cancellation cancellation) throws LookupException {
        if (keys < FEWEST_KEYS) {
            return Duration.ZERO;
        }
        BoundSql nothing = new BoundSql().append("SELECT 1");
        return database.call(cancellation, session -> {
            // A busy machine can only add to a time, so the least of several is the truest.
            long roundTrip = Math.min(time(session, nothing), time(session, nothing));
            long least = Long.MAX_VALUE;
            for (Key key : sample) {
                least = Math.min(least, time(session, query.statement(key)) - roundTrip);
                if (least < QUICK.toNanos()) {
                    return Duration.ZERO;
                }
            }
            return Duration.ofNanos(least);
        });
    }

    /** As {@link PlanJudge#fewestKeys}. A trial that is too slow ends in a timeout. */
    int fewestKeys(BatchForm form, List<Key> keys, Duration alone, Cancellation cancellation) throws LookupException {
        List<Key> trial = keys.subList(0, Math.min(keys.size(), TRIAL_KEYS));
        long nanos = database.call(
                cancellation, alone.multipliedBy(trial.size()), session -> time(session, form.statement(trial)));
        return (int) Math.max(2, Math.ceilDiv(nanos, alone.toNanos()));
    }

    private static long time(Session session, BoundSql statement) throws SQLException {
        long start = System.nanoTime();
        ResultSet result = session.execute(statement, Answer.MAX_ROWS, TRIAL_KEYS);
        while (result.next()) {
            session.checkDeadline();
        }
        return System.nanoTime() - start;
    }
}
