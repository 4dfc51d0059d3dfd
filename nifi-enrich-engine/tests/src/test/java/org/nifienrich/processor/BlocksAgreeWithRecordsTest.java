package org.nifienrich.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nifienrich.processor.AwkwardRecords.pick;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.table.csv.CsvLookupTable;
import org.nifienrich.testing.MockFlow;

/**
 * The records of a large FlowFile are searched and written by block, and a lone record is not. Both must give the same bytes, routes
 * and counts. The system property blocks.rounds makes the test longer.
 */
class BlocksAgreeWithRecordsTest {
    private static final int ROUNDS = Integer.getInteger("blocks.rounds", 1);
    private static final int DISTINCT_RECORDS = 60;
    private static final int RECORDS = 300;
    private static final List<String> FORMATS = List.of("JSON", "CSV", "Avro");
    private static final List<String> LOOKUPS = List.of(
            "table.code = event.k",
            "table.num = event.n",
            "table.code = event.n",
            "table.code = event.k AND table.zone = event.part",
            "table.zone = event.part AND table.num = event.n",
            "lower(table.code) = event.k",
            "table.code = event.k AND table.price > 0",
            "starts_with(event.k, table.code)",
            "SELECT a.name, b.a_name_of_over_sixteen_bytes, b.price FROM event"
                    + " JOIN t a ON a.code = event.k LEFT JOIN t b ON b.num = event.n",
            "SELECT a.name AS first, b.name AS second, c.* FROM event LEFT JOIN t a ON a.num = event.n"
                    + " LEFT JOIN t b ON b.code = a.next LEFT JOIN u c ON c.code = b.next AND c.zone = event.part",
            "SELECT coalesce(a.name, 'none') AS name, 10 / b.price AS share, b.next FROM event"
                    + " LEFT JOIN u a ON a.code = event.k JOIN t b ON b.code = coalesce(a.next, '7') WHERE b.zone = 'p'");

    @TempDir
    Path folder;

    private final Map<String, String> settings = new LinkedHashMap<>();

    /** The lines on each relationship, and the counts. */
    private record Outcome(Map<String, List<String>> lines, Map<String, Long> counts) {
        Outcome() {
            this(new TreeMap<>(), new TreeMap<>());
        }

        void add(Outcome other) {
            other.lines.forEach(this::addLines);
            other.counts.forEach((name, count) -> counts.merge(name, count, Long::sum));
        }

        void addLines(String relationship, List<String> more) {
            lines.computeIfAbsent(relationship, unused -> new ArrayList<>()).addAll(more);
        }
    }

    static IntStream tableSeeds() {
        return IntStream.range(0, 2 * FORMATS.size() * LOOKUPS.size() * ROUNDS);
    }

    static IntStream remoteSeeds() {
        return IntStream.range(0, 4 * FORMATS.size() * ROUNDS);
    }

    @ParameterizedTest
    @MethodSource("tableSeeds")
    void inTables(int seed) throws IOException {
        Random random = new Random(31L * seed * seed + 1009L * seed);
        String lookup = LOOKUPS.get(seed / 6 % LOOKUPS.size());
        boolean onDisk = seed % 2 == 1;
        try (MockFlow flow = new MockFlow(new LookupEnrich())) {
            if (lookup.startsWith("SELECT")) {
                addTable(flow, "table.t", onDisk, random);
                addTable(flow, "table.u", onDisk, random);
                settings.put("Query", lookup);
            } else {
                addTable(flow, "Lookup Service", onDisk, random);
                settings.put("Match Criteria", lookup);
                settings.put(
                        "Result Fields", pick(random, "*", "name", "price, name AS n, a_name_of_over_sixteen_bytes"));
            }
            compare(flow, FORMATS.get(seed % 3), random);
        }
    }

    /** Without Keep Order, a slow round trip lets later records overtake. */
    @ParameterizedTest
    @MethodSource("remoteSeeds")
    void inARemoteSource(int seed) throws IOException {
        Random random = new Random(31L * seed * seed + 1009L * seed);
        String format = FORMATS.get(seed % 3);
        // The other formats infer one schema for all of a FlowFile's rows.
        boolean namesVary = format.equals("JSON");
        List<Answer> answers = Stream.generate(() -> Answer.of(Stream.generate(() -> row(random, namesVary))
                        .limit(pick(random, 0, 1, 1, 1, 1, 1, 1, 2))
                        .toList()))
                .limit(DISTINCT_RECORDS)
                .toList();
        ScriptedProcessor processor = new ScriptedProcessor(
                namesVary ? Struct.FREE_FORM : ScriptedProcessor.struct("name", Scalar.TEXT, "tier", Scalar.TEXT),
                (key, cancellation) -> answers.get((int) key));
        processor.batchScript = (keys, heap) ->
                LockSupport.parkNanos(Duration.ofMillis(keys.getFirst() % 4).toNanos());
        settings.put("Batch Size", "5");
        settings.put("Cache Size", "0");
        settings.put("Keep Order", Boolean.toString(seed % 2 == 0));
        try (MockFlow flow = new MockFlow(processor)) {
            compare(flow, format, random);
        }
    }

    private static Row row(Random random, boolean namesVary) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", AwkwardRecords.textOrNull(random));
        fields.put(
                namesVary ? pick(random, "tier", "tier", "rank", "part") : "tier", AwkwardRecords.textOrNull(random));
        return Row.of(fields);
    }

    private void addTable(MockFlow flow, String property, boolean onDisk, Random random) throws IOException {
        Path file = Files.writeString(
                folder.resolve(property + ".csv"), AwkwardRecords.table(random, random.nextInt(3) == 0));
        // A table waits for a file that has just been written.
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        Map<String, String> properties =
                new HashMap<>(Map.of("CSV Source", file.toString(), "Column Types", "num LONG, price DECIMAL(6, 2)"));
        if (onDisk) {
            properties.put("Storage Directory", folder.resolve(property).toString());
        }
        flow.use(property, new CsvLookupTable(), properties);
    }

    private void chooseRules(Random random) {
        // Under Blank, a free-form source's miss gets the fields of the FlowFile's other rows.
        boolean remote = settings.containsKey("Batch Size");
        String noMatch = pick(random, "Remove", "Pass Through", "Fail", remote ? "Remove" : "Blank");
        settings.put("No Match Condition", noMatch);
        if (noMatch.equals("Blank") && random.nextBoolean()) {
            settings.put("Default Values", "{\"name\": \"unknown\"}");
        }
        settings.put("Multiple Matches", pick(random, "One Record Per Row", "First Row", "Fail"));
        switch (random.nextInt(10)) {
            case 0, 1, 2 -> settings.put("Only If", "event.part = 'p'");
            case 3 -> settings.put("Remove Fields", "part");
            case 4 -> settings.putAll(Map.of("On Error", "Continue", "Error Field", "why"));
            default -> {}
        }
    }

    private void compare(MockFlow flow, String format, Random random) throws IOException {
        settings.put("Record Format", format);
        chooseRules(random);
        settings.forEach(flow::set);
        List<Map<String, Object>> records = IntStream.range(0, DISTINCT_RECORDS)
                .mapToObj(id -> AwkwardRecords.record(random, id))
                .toList();
        for (Map<String, Object> record : records) {
            flow.runner().enqueue(AwkwardRecords.content(format, List.of(record)), Map.of("of", "" + record.get("id")));
        }
        Map<String, Outcome> alone = outcomesOf(flow.drain(), format);

        List<Map<String, Object>> many =
                random.ints(RECORDS, 0, DISTINCT_RECORDS).mapToObj(records::get).toList();
        Outcome expected = new Outcome();
        many.forEach(record -> expected.add(alone.get("" + record.get("id"))));
        flow.runner().enqueue(AwkwardRecords.content(format, many), Map.of("of", "all"));
        Outcome together = outcomesOf(flow.drain(), format).get("all");

        assertThat(together.counts()).as("%s %s", settings, flow.errors()).isEqualTo(expected.counts());
        assertThat(together.counts().get("enrich.matched.count"))
                .as("%s", settings)
                .isPositive();
        for (String relationship : expected.lines().keySet()) {
            if ("false".equals(settings.get("Keep Order"))) {
                together.lines().get(relationship).sort(null);
                expected.lines().get(relationship).sort(null);
            }
            assertThat(together.lines().get(relationship))
                    .as("%s under %s", relationship, settings)
                    .containsExactlyElementsOf(expected.lines().get(relationship));
        }
    }

    private static Map<String, Outcome> outcomesOf(MockFlow flow, String format) throws IOException {
        Map<String, Outcome> outcomes = new HashMap<>();
        for (String relationship : List.of("matched", "unmatched", "failure")) {
            for (MockFlowFile output : flow.flowFiles(relationship)) {
                Outcome outcome = outcomes.computeIfAbsent(output.getAttribute("of"), unused -> new Outcome());
                outcome.addLines(relationship, AwkwardRecords.linesOf(format, output));
                output.getAttributes().forEach((name, value) -> {
                    if (name.contains(".count")) {
                        outcome.counts().put(name.startsWith("record") ? relationship : name, Long.valueOf(value));
                    }
                });
            }
        }
        return outcomes;
    }
}
