package org.nifienrich.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Times the contenders of a cell, and holds their outputs against each other. */
final class Stopwatch {
    private static final ObjectMapper SORTED = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();
    private static final int FIRST_RUN = 64;
    private static final int MOST_CHECKED = 20_000;
    private static final int LISTED_FLOWFILES = 100;
    private static final long CHECK_SEED = -1;

    private final Engine engine;
    private final int runs;
    private final Map<Workload, Double> limits = new HashMap<>();

    /** Rates are records a second. The limit is that of reading and writing alone. */
    record Result(Cell cell, double stock, double ours, double limit) {
        double ratio() {
            return ours / stock;
        }
    }

    Stopwatch(Engine engine, int runs) {
        this.engine = engine;
        this.runs = runs;
    }

    Result time(Cell cell) {
        Workload workload = cell.workload();
        double stockRate;
        Workload.Input checked;
        List<List<String>> expected;
        try (Engine.Running stock = engine.start(cell.stock(), cell.stockTasks())) {
            stockRate = rate(stock, workload, cell.stockTasks());
            checked = workload.make(
                    Math.clamp(
                            (long) stockRate / 2,
                            FIRST_RUN,
                            Math.min(MOST_CHECKED, LISTED_FLOWFILES * workload.perFlowFile())),
                    1,
                    CHECK_SEED);
            expected = outputs(stock, checked, workload);
        }
        double ourRate;
        try (Engine.Running ours = engine.start(cell.ours(), 1)) {
            List<List<String>> actual = outputs(ours, checked, workload);
            if (!actual.equals(expected)
                    || expected.stream().mapToInt(List::size).sum() != checked.records()) {
                throw new IllegalStateException("%s: the outputs differ.%nStock: %.500s%nOurs:  %.500s"
                        .formatted(cell.name(), expected, actual));
            }
            ourRate = rate(ours, workload, 1);
        }
        return new Result(
                cell, stockRate, ourRate, cell.stockAtBest() ? limits.computeIfAbsent(workload, this::limit) : 0);
    }

    private double limit(Workload workload) {
        try (Engine.Running converter = engine.start(workload.encoding().applyTo(Setup.of("ConvertRecord")), 1)) {
            return rate(converter, workload, 1);
        }
    }

    /** Warms up on growing inputs until a run is long enough, then gives the median of further runs. */
    private double rate(Engine.Running contender, Workload workload, int tasks) {
        double seconds = engine.runLength().toMillis() / 1000.0;
        List<Double> rates = new ArrayList<>();
        int records = FIRST_RUN;
        boolean warm = false;
        for (int seed = 0; rates.size() < runs; seed++) {
            Workload.Input input = workload.make(records, tasks, seed);
            System.gc();
            double taken = contender.run(input.flowFiles()).toNanos() / 1e9;
            boolean longEnough = taken >= 0.7 * seconds || records == workload.mostRecords();
            if (warm && longEnough) {
                rates.add(input.records() / taken);
            }
            warm |= longEnough;
            double wanted = Math.min(input.records() / taken * seconds * 1.1, records * 50.0);
            // Once a run needs most of a FlowFile, it gets whole ones.
            double whole = Math.ceil(wanted / workload.perFlowFile()) * workload.perFlowFile();
            records = (int)
                    Math.clamp(whole < 8 * wanted && tasks == 1 ? whole : wanted, FIRST_RUN, workload.mostRecords());
        }
        return rates.stream().sorted().toList().get(runs / 2);
    }

    /** The matched and the unmatched records, sorted, with their fields sorted and their nulls left out. */
    private static List<List<String>> outputs(Engine.Running contender, Workload.Input input, Workload workload) {
        contender.run(input.flowFiles());
        return Stream.of("matched", "unmatched")
                .map(relationship -> workload.encoding().convert(contender.output(relationship), Encoding.JSON).stream()
                        .flatMap(Stopwatch::records)
                        // Stock enriches some children of a record that it sends to unmatched; we leave it unchanged.
                        .map(record -> workload.children() > 0 && relationship.equals("unmatched")
                                ? record.replaceAll(",\"name\":[^}]*", "")
                                : record)
                        .sorted()
                        .toList())
                .toList();
    }

    private static Stream<String> records(byte[] json) {
        try {
            List<String> records = new ArrayList<>();
            for (Object record : SORTED.readValue(json, List.class)) {
                records.add(SORTED.writeValueAsString(record).replaceAll(",\"\\w+\":null|\"\\w+\":null,", ""));
            }
            return records.stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
