package org.nifienrich.harness;

import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Polls for what NiFi does in the background. */
public final class Wait {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private Wait() {}

    /** Returns the first value that is accepted. A timeout names the last one that was not. */
    public static <T> T until(String what, Supplier<T> probe, Predicate<T> accepted) {
        return until(what, PATIENCE, probe, accepted);
    }

    public static <T> T until(String what, Duration patience, Supplier<T> probe, Predicate<T> accepted) {
        try {
            return Awaitility.await()
                    .atMost(patience)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(100))
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .until(probe::get, accepted);
        } catch (ConditionTimeoutException e) {
            throw new IllegalStateException("Timed out waiting for " + what + "; last seen: " + probe.get(), e);
        }
    }
}
