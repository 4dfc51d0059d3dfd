package org.nifienrich.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.table.criteria.TableMatch.Wanted;
import org.nifienrich.table.flat.Space;
import org.nifienrich.table.store.StorageFolder;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.RowBlock;

/** Every index gives the rows, in the order, that a plain scan with the same rules in plain Java gives. */
class IndexAgreesWithScanTest {
    private static final int TABLES = 9;
    private static final int LOOKUPS = 16;
    private static final Comparator<Map<String, Object>> TABLE_ORDER = (first, second) -> 0;

    private interface Rule extends BiPredicate<Map<String, Object>, Map<String, Object>> {}

    record Shape(String criteria, String orderBy, Comparator<Map<String, Object>> order, List<Rule> rules) {
        Shape(String criteria, Rule... rules) {
            this(criteria, null, TABLE_ORDER, List.of(rules));
        }

        Shape by(String written, Comparator<Map<String, Object>> comparator) {
            return new Shape(criteria, written, comparator, rules);
        }

        @Override
        public String toString() {
            return criteria + " by " + orderBy;
        }
    }

    static Stream<Shape> shapes() {
        Rule zone = (row, event) -> event.get("zone").equals(row.get("zone"));
        Rule name = (row, event) -> event.get("name").equals(row.get("name"));
        Rule folded = (row, event) -> row.get("name") instanceof String text
                && text.strip().equalsIgnoreCase(((String) event.get("name")).strip());
        Rule tagged = (row, event) -> row.get("tags") instanceof List<?> tags && tags.contains(event.get("name"));
        Rule inNetwork = (row, event) -> row.get("cidr") != null
                && RandomRows.parsed(row.get("cidr")).contains(RandomRows.parsed(event.get("ip")));
        Rule prefixed = (row, event) ->
                row.get("prefix") instanceof String start && ((String) event.get("text")).startsWith(start);
        Rule inDomain = (row, event) ->
                row.get("domain") != null && dotted(event.get("host")).endsWith(dotted(row.get("domain")));
        Rule patterned = (row, event) -> !matching(row.get("pattern"), event).isEmpty();
        Rule listed = (row, event) -> row.get("name") != null && namesOf(event).contains(row.get("name"));
        Rule from = bound("low", "x", sign -> sign <= 0);
        Rule below = bound("high", "x", sign -> sign > 0);
        Rule since = bound("since", "day", sign -> sign <= 0);
        Shape band = new Shape("event.x >= table.low AND event.x < table.high", from, below);
        Shape asOf = new Shape("event.zone = table.zone AND table.since <= event.day", zone, since);
        Shape network = new Shape("in_network(event.ip, table.cidr)", inNetwork);
        return Stream.of(
                new Shape("event.name = table.name", name),
                new Shape("event.name = table.name AND table.zone = event.zone", name, zone)
                        .by("low DESC", descending("low")),
                new Shape("lower(trim(event.name)) = trim(lower(table.name))", folded),
                new Shape("event.name = table.tags AND event.zone = table.zone", tagged, zone),
                new Shape(
                        "event.x = table.low",
                        (row, event) -> row.get("low") != null && sign(row.get("low"), event.get("x")) == 0),
                new Shape(
                        "event.name = table.name AND table.zone <> 1 AND table.high > -3",
                        name,
                        (row, event) -> row.get("zone") instanceof Long number && number != 1,
                        (row, event) -> row.get("high") instanceof Integer number && number > -3),
                band,
                band.by("low DESC, id DESC", descending("low").thenComparing(descending("id"))),
                band.by("high", ascending("high")),
                band.by("since", ascending("since")),
                new Shape(
                        "event.name = table.tags AND event.x BETWEEN table.low AND table.high",
                        tagged,
                        from,
                        bound("high", "x", sign -> sign >= 0)),
                new Shape(
                        "table.low < event.y AND table.high > event.x AND table.since <= event.day",
                        bound("low", "y", sign -> sign < 0),
                        below,
                        since),
                new Shape(
                        "table.low BETWEEN event.x AND event.y",
                        (row, event) -> row.get("low") != null,
                        bound("low", "x", sign -> sign >= 0),
                        bound("low", "y", sign -> sign <= 0)),
                asOf.by("since DESC", descending("since")),
                asOf.by("since", ascending("since")),
                asOf.by("since DESC NULLS FIRST", ascending("since").reversed()),
                new Shape("table.at < event.at", bound("at", "at", sign -> sign < 0)).by("at DESC", descending("at")),
                new Shape("table.at >= event.at", bound("at", "at", sign -> sign >= 0)).by("at", ascending("at")),
                new Shape("starts_with(event.text, table.prefix)", prefixed),
                new Shape("starts_with(event.text, table.prefix) AND table.zone = event.zone", prefixed, zone)
                        .by("high", ascending("high")),
                new Shape("in_domain(event.host, table.domain)", inDomain),
                new Shape("matches_wildcard(event.text, table.pattern)", patterned),
                new Shape("matches_wildcard(event.text, table.pattern) AND table.zone = event.zone", patterned, zone)
                        .by("low DESC", descending("low")),
                new Shape(
                        "matches_wildcard(event.text, table.patterns)",
                        (row, event) -> !matching(row.get("patterns"), event).isEmpty()),
                new Shape(
                        "in_network(event.ip, table.cidr) AND in_domain(event.host, table.domain)",
                        inNetwork,
                        inDomain),
                new Shape(
                        "starts_with(event.text, table.prefix) AND event.x >= table.low AND event.x < table.high",
                        prefixed,
                        from,
                        below),
                new Shape(
                        "event.ip BETWEEN table.first AND table.last",
                        (row, event) -> numbered(row.get("first")).compareTo(numbered(event.get("ip"))) <= 0
                                && numbered(row.get("last")).compareTo(numbered(event.get("ip"))) >= 0),
                new Shape("table.name IN (event.names)", listed),
                new Shape("table.name IN (event.names) AND table.since <= event.day", listed, since)
                        .by("since DESC", descending("since")),
                new Shape("table.since <= event.day", since),
                new Shape("table.since <= event.day", since).by("high", ascending("high")),
                new Shape(
                        "table.since <= event.day AND (table.zone = event.zone OR table.zone IS NULL) AND NOT table.low > table.high",
                        since,
                        (row, event) -> row.get("zone") == null || zone.test(row, event),
                        (row, event) -> row.get("low") != null
                                && row.get("high") != null
                                && sign(row.get("low"), row.get("high")) <= 0),
                network,
                network.by("low", ascending("low")),
                new Shape(
                        "event.zone = table.zone AND in_network(event.ip, table.cidr) AND table.low <= event.x",
                        zone,
                        inNetwork,
                        from));
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void loadedTable(Shape shape) throws Exception {
        Random random = new Random(shape.toString().hashCode());
        RandomRows source = new RandomRows(random);
        int found = 0;
        for (Wanted wanted : Wanted.values()) {
            TableMatch match = TableMatch.parse(shape.criteria(), shape.orderBy(), wanted, EpochUnit.DETECT);
            for (int table = 0; table < TABLES; table++) {
                List<Map<String, Object>> rows =
                        Stream.generate(source::row).limit(table * table * 2L).toList();
                found += compare(
                        Tables.open(Tables.loaded(RandomRows.COLUMNS, rows), match), match, shape, rows, source);
            }
        }
        assertThat(found).as("lookups with rows").isGreaterThan(30);
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void storedTableBeforeAndAfterARestart(Shape shape, @TempDir Path directory) throws Exception {
        Random random = new Random(shape.toString().hashCode());
        RandomRows source = new RandomRows(random);
        int found = 0;
        try (StorageFolder folder = StorageFolder.open(directory, "table")) {
            for (int size : List.of(0, 150)) {
                List<Map<String, Object>> rows =
                        Stream.generate(source::row).limit(size).toList();
                Space space = folder.newVersion();
                Snapshot fresh = Tables.loaded(RandomRows.COLUMNS, rows, space);
                for (Wanted wanted : Wanted.values()) {
                    TableMatch match = TableMatch.parse(shape.criteria(), shape.orderBy(), wanted, EpochUnit.DETECT);
                    found += compare(Tables.open(fresh, match), match, shape, rows, source);
                    found += compare(Tables.open(Tables.reopened(space), match), match, shape, rows, source);
                }
            }
        }
        assertThat(found).as("lookups with rows").isGreaterThan(10);
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void liveTableAsItWasPublished(Shape shape) throws Exception {
        Random random = new Random(shape.toString().hashCode());
        RandomRows source = new RandomRows(random);
        int found = 0;
        for (Wanted wanted : Wanted.values()) {
            TableMatch match = TableMatch.parse(shape.criteria(), shape.orderBy(), wanted, EpochUnit.DETECT);
            LiveTable table = new LiveTable(List.of(), Tables.ampleLimit(), () -> List.of(match));
            Map<Integer, Map<String, Object>> latest = new LinkedHashMap<>();
            for (int round = 0; round < TABLES; round++) {
                LocalLookup earlier = table.open(match, warning -> {});
                List<Map<String, Object>> earlierRows = List.copyOf(latest.values());
                for (int change = round % 6 == 0 ? 300 : random.nextInt(20); change > 0; change--) {
                    int key = random.nextInt(250);
                    latest.remove(key);
                    if (random.nextInt(4) == 0) {
                        table.remove(key);
                    } else {
                        latest.put(key, source.row());
                        table.put(key, latest.get(key), latest.get(key));
                    }
                }
                table.publish();
                found += compare(earlier, match, shape, earlierRows, source);
            }
        }
        assertThat(found).as("lookups with rows").isGreaterThan(30);
    }

    private static int compare(
            LocalLookup lookup, TableMatch match, Shape shape, List<Map<String, Object>> rows, RandomRows source)
            throws Exception {
        int found = 0;
        List<Map<String, Object>> events =
                Stream.generate(source::event).limit(LOOKUPS).toList();
        List<List<Object>> values =
                events.stream().map(event -> Tables.valuesOf(match, event)).toList();
        KeyBlock block = blockOf(values.subList(0, LOOKUPS / 2));
        RowBlock ahead = lookup.expect(block);
        for (int attempt = 0; attempt < LOOKUPS; attempt++) {
            Map<String, Object> event = events.get(attempt);
            List<Object> expected = scan(shape, match.wanted(), rows, event);
            boolean inBlock = attempt < block.size();
            assertThat(Tables.column(lookup.find(inBlock ? block.valuesOf(attempt) : values.get(attempt)), "id"))
                    .as("%s rows for %s", match.wanted(), event)
                    .isEqualTo(expected);
            if (inBlock && ahead != null && ahead.found()[attempt]) {
                assertThat(expected)
                        .containsExactly(ahead.cursorAt(attempt).toMap().get("id"));
            }
            found += expected.isEmpty() ? 0 : 1;
        }
        return found;
    }

    /** Every other record has its text as spellings, as JSON and CSV give it. */
    private static KeyBlock blockOf(List<List<Object>> records) {
        KeyBlock block = new KeyBlock(records.getFirst().size(), 1);
        for (List<Object> values : records) {
            int index = block.add();
            block.setAsks(index, true);
            for (int input = 0; input < values.size(); input++) {
                byte[] text = values.get(input) instanceof String plain && index % 2 == 0
                        ? plain.getBytes(StandardCharsets.UTF_8)
                        : new byte[0];
                if (!block.spellings().setText(block.placeOf(index, input), text, 0, text.length)) {
                    block.set(index, input, values.get(input));
                }
            }
        }
        return block;
    }

    private static List<Object> scan(
            Shape shape, Wanted wanted, List<Map<String, Object>> rows, Map<String, Object> event) {
        if (shape.criteria().matches("(?!.*event.(zone|x)).*event.name\\b.*")
                && event.get("name").equals("")) {
            return List.of();
        }
        ToIntFunction<Map<String, Object>> scopeSize = row -> scopeSizeOf(shape.criteria(), row, event);
        ToIntFunction<Map<String, Object>> turn =
                row -> shape.criteria().contains(" IN ") ? namesOf(event).indexOf(row.get("name")) : 0;
        List<Map<String, Object>> passed = rows.stream()
                .filter(row -> shape.rules().stream().allMatch(rule -> rule.test(row, event)))
                .sorted(Comparator.comparingInt(scopeSize)
                        .thenComparing(shape.order())
                        .thenComparingInt(turn))
                .toList();
        return passed.stream()
                .filter(row ->
                        wanted == Wanted.ALL || scopeSize.applyAsInt(row) == scopeSize.applyAsInt(passed.getFirst()))
                .limit(wanted == Wanted.FIRST ? 1 : Long.MAX_VALUE)
                .map(row -> row.get("id"))
                .toList();
    }

    private static int scopeSizeOf(String criteria, Map<String, Object> row, Map<String, Object> event) {
        if (criteria.contains("in_network")) {
            return -Integer.parseInt(StringUtils.substringAfter((String) row.get("cidr"), '/'));
        }
        return switch (StringUtils.substringBefore(criteria, '(')) {
            case "starts_with" -> -((String) row.get("prefix")).length();
            case "in_domain" -> -dotted(row.get("domain")).length();
            case "matches_wildcard" ->
                matching(row.get(criteria.contains("patterns") ? "patterns" : "pattern"), event).stream()
                        .mapToInt(pattern -> -pattern.replaceAll("[*?]", "").length())
                        .min()
                        .orElseThrow();
            default -> 0;
        };
    }

    private static List<String> matching(Object cell, Map<String, Object> event) {
        return (cell instanceof List<?> patterns ? patterns.stream() : Stream.ofNullable(cell))
                .map(String.class::cast)
                .filter(pattern -> ((String) event.get("text"))
                        .matches("(?iu)" + pattern.replace("?", ".").replaceAll("\\*+", ".*")))
                .toList();
    }

    private static String dotted(Object host) {
        return "." + ((String) host).toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    }

    private static List<?> namesOf(Map<String, Object> event) {
        return ((List<?>) event.get("names"))
                .stream().filter(name -> !name.equals("")).toList();
    }

    /** Every IPv6 address of the rows is a greater number than any IPv4 address. */
    private static BigInteger numbered(Object address) {
        return RandomRows.parsed(address).getValue();
    }

    private static Rule bound(String column, String field, IntPredicate sign) {
        return (row, event) -> row.get(column) == null || sign.test(sign(row.get(column), event.get(field)));
    }

    private static Comparator<Map<String, Object>> ascending(String column) {
        return Comparator.comparing(row -> row.get(column), Comparator.nullsLast(IndexAgreesWithScanTest::sign));
    }

    private static Comparator<Map<String, Object>> descending(String column) {
        return Comparator.comparing(
                row -> row.get(column), Comparator.nullsLast((first, second) -> sign(second, first)));
    }

    private static int sign(Object first, Object second) {
        return switch (first) {
            case LocalDate day -> day.compareTo((LocalDate) second);
            case Instant instant -> instant.compareTo((Instant) second);
            default -> new BigDecimal(first.toString()).compareTo(new BigDecimal(second.toString()));
        };
    }
}
