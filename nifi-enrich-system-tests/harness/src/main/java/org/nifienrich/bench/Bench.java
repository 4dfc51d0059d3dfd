package org.nifienrich.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** {@code ./dev bench [--matrix] [--nifi] [--only REGEX | --write]}; docs/performance.md explains them. */
public final class Bench {
    private static final int GOAL_RUNS = 3;

    private Bench() {}

    public static void main(String[] arguments) throws IOException {
        List<String> options = new ArrayList<>(List.of(arguments));
        boolean goals = !options.remove("--matrix");
        boolean real = options.remove("--nifi");
        boolean write = options.remove("--write");
        boolean filtered = options.size() == 2 && options.getFirst().equals("--only") && !write;
        if (!options.isEmpty() && !filtered) {
            System.err.println("Usage: ./dev bench [--matrix] [--nifi] [--only REGEX | --write]");
            System.exit(2);
        }
        Predicate<String> chosen = Pattern.compile(filtered ? options.getLast() : "", Pattern.CASE_INSENSITIVE)
                .asPredicate();
        int status = 1;
        try (Engine engine = real ? new RealEngine() : new MockEngine()) {
            run(engine, goals, chosen, write);
            status = 0;
        } catch (RuntimeException | AssertionError e) {
            e.printStackTrace();
        }
        // The servers' threads would keep the JVM alive.
        System.exit(status);
    }

    private static void run(Engine engine, boolean goals, Predicate<String> chosen, boolean write) throws IOException {
        StringJoiner text = new StringJoiner("\n");
        Consumer<String> show = line -> {
            System.out.println(line);
            text.add(line);
        };
        show.accept("Records a second, %s, %d cores, Java %d.%n"
                .formatted(
                        engine.name(),
                        Runtime.getRuntime().availableProcessors(),
                        Runtime.version().feature()));
        show.accept(Report.header(goals));
        Stopwatch stopwatch = new Stopwatch(engine, goals ? GOAL_RUNS : 1);
        List<Stopwatch.Result> results = new ArrayList<>();
        for (Cell cell : goals ? Cell.goals() : Cell.matrix()) {
            if (chosen.test(cell.name())) {
                results.add(stopwatch.time(cell));
                show.accept(Report.line(results.getLast()));
            }
        }
        if (goals && engine instanceof MockEngine && chosen.test("tables")) {
            show.accept("\n" + TableSize.measure());
            show.accept("\n" + TableMatches.measure());
        }
        if (write) {
            Report.replace((goals ? "goals, " : "matrix, ") + engine.name(), text.toString());
        }
        if (write && goals && engine instanceof RealEngine) {
            Files.writeString(
                    Report.PAGE.resolveSibling("performance.svg"),
                    Report.chart("Times as fast as LookupRecord in a real NiFi; the mark is the goal", results));
        }
    }
}
