package org.nifienrich.bench;

import com.google.common.net.InetAddresses;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Each kind of match against an exact one. A record has a value for every kind, and all of them find the same row. */
final class TableMatches {
    private static final int RECORDS = 200_000;
    private static final int RUNS = 9;
    private static final int SERIES = 100;
    private static final List<String> CRITERIA = List.of(
            "event.id = table.id",
            "event.amount BETWEEN table.low AND table.high",
            "event.series = table.series AND table.since <= event.day",
            "in_network(event.v4, table.v4)",
            "in_network(event.v6, table.v6)");

    private TableMatches() {}

    static String measure() {
        return "| Time for a record, as a multiple of an exact match | Range | As of | IPv4 network | IPv6 network |\n|---|--:|--:|--:|--:|\n"
                + line(1000) + "\n" + line(Customers.COUNT);
    }

    private static String line(int rows) {
        Setup table = Setup.of(
                "CsvLookupTable",
                "CSV Source",
                IntStream.range(0, rows)
                        .mapToObj(TableMatches::row)
                        .collect(Collectors.joining("", "id,low,high,series,since,v4,v6\n", "")),
                "Column Types",
                "id INT, low INT, high INT, series INT, since DATE");
        List<byte[]> input = List.of(new Random(0)
                .ints(RECORDS, 0, rows)
                .mapToObj(TableMatches::record)
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8));
        Timed exact = time(table, CRITERIA.getFirst(), input);
        StringJoiner line = new StringJoiner(" | ", "| ", " |").add(String.format(Locale.ROOT, "%,d rows", rows));
        for (String criteria : CRITERIA.subList(1, CRITERIA.size())) {
            Timed other = time(table, criteria, input);
            if (!other.output().equals(exact.output())) {
                throw new IllegalStateException(criteria + " finds other rows than the exact match");
            }
            line.add(String.format(Locale.ROOT, "%.1fx", (double) other.nanos() / exact.nanos()));
        }
        return line.toString();
    }

    private record Timed(long nanos, String output) {}

    private static Timed time(Setup table, String criteria, List<byte[]> input) {
        Setup processor = Setup.of(
                "LookupEnrich",
                "Record Format",
                "JSON",
                "Lookup Service",
                table,
                "Match Criteria",
                criteria,
                "Result Fields",
                "id AS found",
                "Multiple Matches",
                "First Row");
        try (Engine.Running running = new MockEngine()
                .start(criteria.contains("since") ? processor.with("Order By", "since DESC") : processor, 1)) {
            long[] nanos = LongStream.generate(() -> running.run(input).toNanos())
                    .limit(RUNS)
                    .toArray();
            Arrays.sort(nanos);
            return new Timed(
                    nanos[RUNS / 2], new String(running.output("matched").getFirst(), StandardCharsets.UTF_8));
        }
    }

    private static String row(int id) {
        return "%d,%d,%d,%d,%s,%s/24,%s/64\n"
                .formatted(id, 10 * id, 10 * id + 9, id % SERIES, day(id, 0), v4(id, 0), v6(id, 0));
    }

    private static String record(int id) {
        return "{\"id\":%d,\"amount\":%d,\"series\":%d,\"day\":\"%s\",\"v4\":\"%s\",\"v6\":\"%s\"}\n"
                .formatted(id, 10 * id + 5, id % SERIES, day(id, 1), v4(id, 7), v6(id, 7));
    }

    private static LocalDate day(int id, int later) {
        return LocalDate.EPOCH.plusDays(id / SERIES * 2L + later);
    }

    private static String v4(int id, int host) {
        return InetAddresses.fromInteger((1 << 24) + (id << 8) + host).getHostAddress();
    }

    private static String v6(int id, int host) {
        return "2001:db8:%x:%x::%x".formatted(id >> 16, id & 0xFFFF, host);
    }
}
