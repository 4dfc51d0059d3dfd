package org.nifienrich.processor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.nifi.util.MockFlowFile;
import org.nifienrich.value.Json;

/** Records and tables whose keys and values lie on the edges of what is handled as bytes, in each format. */
final class AwkwardRecords {
    static final List<String> TEXTS = Stream.concat(
                    Stream.of(
                            "",
                            " ",
                            " a",
                            "a ",
                            "a b",
                            "A",
                            "!",
                            "a\"b",
                            "\"",
                            "a\\b",
                            "a,b",
                            "a\nb",
                            "a\r\nb",
                            "a\tb",
                            "é",
                            "abcdefgé",
                            "😀",
                            "\u007f",
                            "0",
                            "7",
                            "007",
                            "-7",
                            "7.0",
                            "7.5",
                            "x".repeat(1100)),
                    IntStream.of(1, 7, 8, 9, 15, 16, 17, 18, 19)
                            .boxed()
                            .flatMap(length -> Stream.of("1", "2", "\"", ",")
                                    .map(last -> "1234567890123456789".substring(0, length - 1) + last)))
            .distinct()
            .toList();

    private static final List<Long> NUMBERS =
            List.of(0L, 1L, 2L, 3L, 7L, -7L, 1234561L, 12345671L, 1L << 31, 123456789012345671L, 1234567890123456781L);
    private static final List<String> COLUMNS = List.of("id", "k", "n", "part");
    private static final Schema SCHEMA = AvroFiles.schema("""
            {'type':'record','name':'r','fields':[{'name':'id','type':'int'},{'name':'k','type':['null','string','long']},
             {'name':'n','type':['string','null','long']},{'name':'part','type':['null','string']}]}""");

    private AwkwardRecords() {}

    /** Each text is the key of a row, or of none. If keys repeat, some have two rows. */
    static String table(Random random, boolean keysRepeat) {
        StringBuilder csv = new StringBuilder("code,num,zone,name,a_name_of_over_sixteen_bytes,price,next\n");
        int count = 0;
        for (String code : TEXTS) {
            for (int rows = random.nextInt(8) == 0 ? (keysRepeat ? 2 : 0) : 1; rows > 0; rows--, count++) {
                csv.append(line(Arrays.asList(
                        code,
                        count < NUMBERS.size() ? NUMBERS.get(count) : keysRepeat ? 3 : 100 + count,
                        pick(random, "p", "p", "p", "é"),
                        textOrNull(random),
                        textOrNull(random),
                        pick(random, null, 0, 2, -1, new BigDecimal("4.90")),
                        textOrNull(random))));
            }
        }
        return csv.toString();
    }

    static Map<String, Object> record(Random random, int id) {
        Map<String, Object> record = new LinkedHashMap<>();
        record.put("id", id);
        Object number = NUMBERS.get(random.nextInt(NUMBERS.size()));
        Object odd = pick(random, new BigDecimal("7.0"), new BigDecimal("7.5"), "007", "7", " ", "x", null);
        record.put("k", random.nextInt(6) == 0 ? pick(random, number, odd) : textOrNull(random));
        record.put("n", random.nextInt(5) == 0 ? odd : number);
        record.put("part", pick(random, "p", "p", "p", "p", "p", "é", " ", null));
        record.values().removeIf(value -> value == null && random.nextBoolean());
        return record;
    }

    static String textOrNull(Random random) {
        return random.nextInt(12) == 0 ? null : TEXTS.get(random.nextInt(TEXTS.size()));
    }

    @SafeVarargs
    static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    static byte[] content(String format, List<Map<String, Object>> records) throws IOException {
        if (format.equals("Avro")) {
            return AvroFiles.file(
                    SCHEMA, "null", records.stream().map(AwkwardRecords::avro).toList());
        }
        StringBuilder text = new StringBuilder(format.equals("CSV") ? line(COLUMNS) : "");
        for (Map<String, Object> record : records) {
            text.append(
                    format.equals("CSV")
                            ? line(COLUMNS.stream()
                                    .limit(record.containsKey("part") ? 4 : 3)
                                    .map(record::get)
                                    .toList())
                            : Json.write(record) + "\n");
        }
        return text.toString().getBytes(UTF_8);
    }

    /** The lines of text as they are written, without a header, or what Avro's own library reads. */
    static List<String> linesOf(String format, MockFlowFile output) throws IOException {
        List<String> lines = new ArrayList<>();
        if (format.equals("Avro")) {
            try (DataFileStream<GenericRecord> file = AvroFiles.open(output)) {
                file.forEach(record -> lines.add(record.toString()));
            }
        } else {
            lines.addAll(List.of(new String(output.toByteArray(), UTF_8).split("\n")));
        }
        lines.removeIf(String::isEmpty);
        return format.equals("CSV") ? lines.subList(1, lines.size()) : lines;
    }

    private static GenericRecord avro(Map<String, Object> fields) {
        GenericRecord record = new GenericData.Record(SCHEMA);
        fields.forEach((name, value) -> record.put(name, value instanceof BigDecimal ? value.toString() : value));
        return record;
    }

    private static String line(Collection<?> cells) {
        return cells.stream()
                .map(cell -> cell == null ? "" : quoted(cell.toString()))
                .collect(Collectors.joining(",", "", "\n"));
    }

    private static String quoted(String cell) {
        return cell.matches("(?s)| .*|.* |.*[\",\r\n\t].*") ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
    }
}
