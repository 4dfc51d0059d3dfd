package org.nifienrich.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.nifienrich.bench.Contender.Running;

/** Times both sides of some lines, and shares a budget of time evenly among them. */
final class Stopwatch {
    private static final int COUNTED_RUNS = 3;
    private static final int RUNS_IN_A_SHARE = 8;
    private static final int FIRST_RUN = 16;
    private static final Duration LARGEST_SHARE = Duration.ofSeconds(10);
    private static final int PATIENCE_SECONDS = 90;

    private final Engine engine;
    private final Instant deadline;
    private final long sides;
    /** A failure is kept too, so that it costs its time only once. */
    private final Map<Side, CompletableFuture<Timed>> timed = new HashMap<>();

    private Duration lastCheckAndClose = Duration.ZERO;

    /** Records a second. */
    record Rates(double rival, double ours) {}

    private record Side(Contender contender, Workload workload) {}

    private record Timed(double rate, Instant end, List<String> sample) {}

    Stopwatch(Engine engine, List<Line> lines, Duration budget) {
        this.engine = engine;
        deadline = Instant.now().plus(budget);
        sides = lines.stream().flatMap(Stopwatch::sides).distinct().count();
    }

    /** Throws unless the outputs are equal. */
    Rates time(Line line) {
        List<Timed> both = sides(line)
                .map(side -> timed.computeIfAbsent(
                                side, same -> CompletableFuture.supplyAsync(() -> time(side), Runnable::run))
                        .join())
                .toList();
        line.check(both.getLast().sample(), both.getFirst().sample());
        return new Rates(both.getFirst().rate(), both.getLast().rate());
    }

    /** Starts, uses and closes a contender, and gives up on a step that hangs. */
    static <T> T use(Engine engine, Contender contender, Function<Running, T> work) {
        Running running = patiently(() -> contender.start(engine));
        try {
            return patiently(() -> work.apply(running));
        } finally {
            patiently(() -> {
                running.close();
                return running;
            });
        }
    }

    /** Each record of the workload's sample as it comes out, followed by its relationship. */
    static List<String> sample(Running running, Workload workload) {
        Contender.Output output = running.process(workload.sample().flowFiles());
        return Stream.concat(
                        workload.encoding().decode(output.matched()).stream().map(record -> record + " matched"),
                        workload.encoding().decode(output.unmatched()).stream().map(record -> record + " unmatched"))
                .toList();
    }

    private static Stream<Side> sides(Line line) {
        return Stream.of(line.rival().contender(), line.ours())
                .map(contender -> new Side(contender, line.rival().workload()));
    }

    /** The sample comes last, to check the way of working that the contender has settled on. */
    private Timed time(Side side) {
        Duration even = Duration.between(Instant.now(), deadline).dividedBy(sides - timed.size());
        // The first line also warms up the code that all lines share.
        Duration share = timed.size() < 2 || even.compareTo(LARGEST_SHARE) > 0 ? LARGEST_SHARE : even;
        Instant end = Instant.now().plus(share).minus(lastCheckAndClose);
        Timed result = use(
                engine,
                side.contender(),
                running -> new Timed(rate(running, side, end, share), Instant.now(), sample(running, side.workload())));
        lastCheckAndClose = Duration.between(result.end(), Instant.now());
        return result;
    }

    /**
     * Inputs grow until a run is long enough. Runs then repeat until the end, or for up to another share while they
     * still get faster. The rate is the median of the last three.
     */
    private double rate(Running running, Side side, Instant end, Duration share) {
        Workload workload = side.workload();
        // A chain of processors needs longer runs, since it takes time to fill and to drain.
        long shortest =
                engine.shortestRun().toMillis() * Math.min(side.contender().width(), 3);
        double seconds = Math.max(shortest, share.toMillis() / RUNS_IN_A_SHARE) / 1000.0;
        List<Double> rates = new ArrayList<>();
        int records = FIRST_RUN;
        for (int seed = 0; ; seed++) {
            Instant began = Instant.now();
            Workload.Input input = workload.make(records, side.contender().width(), seed);
            double taken = running.run(input.flowFiles()).toNanos() / 1e9;
            if (seed == 0) {
                // The garbage of the last side, and of loading tables, is no part of a run.
                System.gc();
            } else if (taken >= seconds / 2 || records == workload.mostRecords()) {
                rates.add(input.records() / taken);
            }
            if (rates.size() > COUNTED_RUNS) {
                List<Double> counted = rates.subList(rates.size() - COUNTED_RUNS, rates.size());
                boolean warming = counted.getLast() > 1.1 * counted.getFirst();
                Instant nextEnd = Instant.now().plus(Duration.between(began, Instant.now()));
                if (nextEnd.isAfter(warming ? end.plus(share) : end)) {
                    return counted.stream().sorted().toList().get(COUNTED_RUNS / 2);
                }
            }
            double wanted = Math.min(input.records() / taken * seconds, records * 50.0);
            // Once a run needs half a FlowFile, it gets whole ones.
            long whole = Math.round(wanted / workload.perFlowFile()) * workload.perFlowFile();
            records = Math.clamp(whole > 0 ? whole : (long) wanted, FIRST_RUN, workload.mostRecords());
        }
    }

    private static <T> T patiently(Supplier<T> step) {
        return CompletableFuture.supplyAsync(step, Thread.ofPlatform().daemon()::start)
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
