package org.nifienrich.bench;

import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.nifienrich.bench.Line.Rival;
import org.nifienrich.testing.WebReply;
import org.nifienrich.testing.WebServer;

/** A newly started processor against an API that refuses the calls beyond its limit. */
final class Throttling {
    static final String NAME = "An API that allows 50 calls a second";
    static final String HEADER =
            "| Work | Share of the allowed rate; the goal is 80% | Calls refused; the goal is at most 20% |\n|---|--:|--:|";

    private static final int CALLS_A_SECOND = 50;
    private static final Workload ORDERS = Orders.USUAL.checking(600);

    private Throttling() {}

    static String measure(Engine engine) {
        RateLimiter limit = RateLimiter.create(CALLS_A_SECOND);
        // The limiter starts empty, and saves up a second's calls as an idle API would.
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
        AtomicInteger refused = new AtomicInteger();
        try (WebServer api = WebServer.http(call -> {
            if (limit.tryAcquire()) {
                return Servers.reply(call);
            }
            refused.incrementAndGet();
            return WebReply.status(429).withHeader("Retry-After", "1");
        })) {
            Line line = new Rival("No limit", Encoding.JSON.withRecordFormat(Ours.api(Servers.API)), ORDERS)
                    .beside(NAME, Ours.api(api::url), Line.NO_GOAL);
            line.check(sample(engine, line.ours()), sample(engine, line.rival().contender()));
            List<WebServer.Call> calls = api.calls();
            double seconds = (calls.getLast().nanoTime() - calls.getFirst().nanoTime()) / 1e9;
            // The limiter has saved up one second's calls before the first arrives.
            double used = 100 * (calls.size() - refused.get()) / (CALLS_A_SECOND * (seconds + 1));
            double wasted = 100.0 * refused.get() / calls.size();
            return Table.judged(Math.round(used) + "%", used >= 80) + " | "
                    + Table.judged(Math.round(wasted) + "%", wasted <= 20);
        }
    }

    private static List<String> sample(Engine engine, Contender contender) {
        return Stopwatch.use(engine, contender, running -> Stopwatch.sample(running, ORDERS));
    }
}
