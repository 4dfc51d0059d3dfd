package org.nifienrich.table;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;

/** Rows and records from so few values that keys repeat, ranges overlap and networks nest. */
final class RandomRows {
    static final Map<String, FieldType> COLUMNS = Map.of(
            "id", Scalar.INT,
            "name", Scalar.TEXT,
            "zone", Scalar.LONG,
            "low", FieldType.Decimal.UNSIZED,
            "high", Scalar.INT,
            "since", Scalar.DATE,
            "at", Scalar.INSTANT,
            "cidr", Scalar.TEXT,
            "tags", new FieldType.ListOf(Scalar.TEXT));

    private static final List<String> NAMES = List.of("ab", "AB", " ab", "Aa", "BB", "é", "É ", "");
    /** Too small a step for a double, so that distinct bounds share a position in the index. */
    private static final BigDecimal HAIR = new BigDecimal("1e-25");

    private final Random random;
    private int nextId;

    RandomRows(Random random) {
        this.random = random;
    }

    Map<String, Object> row() {
        Map<String, Object> row = new LinkedHashMap<>();
        int start = random.nextInt(-20, 20);
        row.put("id", nextId++);
        row.put("name", orNull(name()));
        row.put("zone", orNull(random.nextLong(3)));
        row.put("low", orNull(near(start)));
        row.put("high", orNull(start + random.nextInt(-1, random.nextBoolean() ? 4 : 30)));
        row.put("since", orNull(day()));
        row.put("at", orNull(instant()));
        row.put("cidr", orNull(network()));
        row.put(
                "tags",
                orNull(Stream.generate(this::name).limit(random.nextInt(4)).toList()));
        return row;
    }

    Map<String, Object> event() {
        int number = random.nextInt(-25, 45);
        return Map.of(
                "name", name(),
                "zone", random.nextLong(4),
                "x", near(number),
                "y", near(number + random.nextInt(5)),
                "day", day(),
                "at", instant(),
                "ip", address(random.nextBoolean()));
    }

    /** An independent reading of networks, by the IPAddress library. */
    static IPAddress parsed(Object text) {
        return new IPAddressString((String) text).getAddress().toPrefixBlock();
    }

    private String name() {
        return NAMES.get(random.nextInt(NAMES.size()));
    }

    private BigDecimal near(int number) {
        BigDecimal whole = BigDecimal.valueOf(number);
        return List.of(
                        whole,
                        whole.setScale(2),
                        whole.add(HAIR),
                        whole.subtract(HAIR),
                        whole.add(new BigDecimal("0.5")))
                .get(random.nextInt(5));
    }

    private LocalDate day() {
        return LocalDate.ofEpochDay(random.nextInt(-10, 10));
    }

    private Instant instant() {
        return Instant.ofEpochSecond(random.nextInt(-3, 3), random.nextInt(4) * 400L);
    }

    private String network() {
        boolean six = random.nextBoolean();
        List<Integer> prefixes =
                six ? List.of(0, 1, 16, 48, 63, 64, 65, 112, 127, 128) : List.of(0, 1, 8, 23, 24, 31, 32);
        return address(six) + "/" + prefixes.get(random.nextInt(prefixes.size()));
    }

    private String address(boolean six) {
        return six
                ? "%x::%x:%x:0:0:%x"
                        .formatted(
                                random.nextBoolean() ? 0x2001 : 0xfd00,
                                random.nextInt(2),
                                random.nextInt(2) << 15,
                                random.nextInt(3))
                : "%d.0.%d.%d".formatted(random.nextBoolean() ? 10 : 192, random.nextInt(3), random.nextInt(3));
    }

    private Object orNull(Object value) {
        return random.nextInt(8) == 0 ? null : value;
    }
}
