package org.nifienrich.table.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.util.MockFlowFile;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nifienrich.processor.LookupEnrich;
import org.nifienrich.testing.MockFlow;

class CsvRefreshTest {
    private final MockFlow flow = new MockFlow(new LookupEnrich());
    private final CsvLookupTable table = new CsvLookupTable();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        flow.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            code,city/1,a,b   | line 2
            code,city         | Minimum Rows is 1
            id,city/1,Bonn    | no column code
            /                 | empty
            """)
    void aBadFileKeepsTheLastGoodTableUntilAGoodOneComes(String bad, String cause) throws IOException {
        start("code,city\n1,Köln\n", Map.of("Minimum Rows", "1"));
        assertThat(lookUp().getAttribute("enrich.stale")).isNull();
        assertThat(flow.verify(Map.of())).doesNotContain("stale");

        write(bad.replace('/', '\n'));
        soon().untilAsserted(() -> assertThat(bulletins()).contains("last good one", cause));
        assertThat(lookUp().getContent()).contains("Köln");
        lookUp().assertAttributeEquals("enrich.stale", "true");
        // So many records are searched as a block, and none by itself.
        lookUp(300).assertAttributeEquals("enrich.stale", "true");
        assertThat(flow.verify(Map.of())).startsWith("SKIPPED Check the table: A table is stale");

        write("city,code\nBonn,1\n");
        soon().until(() -> lookUp().getContent().contains("Bonn"));
        assertThat(lookUp().getAttribute("enrich.stale")).isNull();
    }

    @Test
    void aFileThatIsStillBeingWrittenIsNeverSeenInPart() throws Exception {
        Path file = start("code,city\n1,old\n", Map.of());
        Files.writeString(file, "code,city\n");
        for (int row = 0; row < 5; row++) {
            Files.writeString(file, "1,new\n", StandardOpenOption.APPEND);
            await().during(Duration.ofMillis(150))
                    .pollInterval(Duration.ofMillis(30))
                    .pollInSameThread()
                    .until(() -> lookUp().getContent().contains("old"));
        }
        soon().until(() -> lookUp().getContent().contains("new"));
        lookUp().assertAttributeEquals("record.count", "5");
        assertThat(bulletins()).isEmpty();
    }

    @Test
    void aFlowFileSeesTheWholeOldTableOrTheWholeNewOne() throws IOException {
        start(version(0), Map.of());
        String records = IntStream.range(0, 2000)
                .mapToObj(code -> "{\"code\":" + code + "}")
                .collect(Collectors.joining());
        for (int version = 1; version <= 15; version++) {
            write(version(version));
            String wanted = "v" + version;
            soon().until(() -> {
                List<String> cities = flow.run(records).records("matched").stream()
                        .map(record -> StringUtils.substringBetween(record, "\"city\":\"", "\""))
                        .toList();
                assertThat(cities).hasSize(2000).containsOnly(cities.getFirst());
                return cities.getFirst().equals(wanted);
            });
        }
    }

    @Test
    void enablingAndDisablingFiftyTimesLeavesNoThread() throws IOException {
        start("code,city\n1,Köln\n", Map.of());
        for (int cycle = 0; cycle < 50; cycle++) {
            flow.runner().disableControllerService(table);
            flow.runner().enableControllerService(table);
        }
        soon().until(() -> refreshThreads() == 1);
        assertThat(lookUp().getContent()).contains("Köln");
        flow.close();
        soon().until(() -> refreshThreads() == 0);
    }

    @Test
    void aFileOfNoBytesIsNoEmptyListEvenWithoutAHeader() throws IOException {
        assertThat(CsvTables.preview(write(""), "Has Header Row", "false", "Column Names", "code"))
                .contains("REFUSED", "it is empty");
    }

    @Test
    void aRefreshThatSkipsEveryRowSaysSo() throws IOException {
        start("code,city\n1,Köln\n", Map.of("Max Bad Rows", "5"));
        write("code,city\n1,Bonn,Germany\n");
        soon().until(() -> flow.run("{\"code\":1}").records("matched").isEmpty());
        flow.runner().disableControllerService(table);
        assertThat(flow.runner()
                        .getControllerServiceLogger(table.getIdentifier())
                        .getWarnMessages())
                .anyMatch(each -> (each.getMsg() + Arrays.toString(each.getArgs())).contains("skipped 1 bad row"));
    }

    @Test
    void anAddressMatchesHoweverItIsSpelled() throws IOException {
        start("code,city\n2001:DB8:0::1,Köln\n", Map.of("Column Types", "code IP"));

        assertThat(flow.run("{\"code\":\"2001:db8::1\"}").records("matched")).hasSize(1);
    }

    @Test
    void aTablePastMaxTableSizeDoesNotEnable() {
        assertThatThrownBy(() -> start(version(0), Map.of("Max Table Size", "100 KB")))
                .hasMessageContaining("more than Max Table Size, 100 KB");
    }

    @ParameterizedTest
    @CsvSource({
        "CSV Source, tables/missing.csv, no readable file",
        "CSV Source, '/data/missing\n', no readable file",
        "CSV Source, 'missing.csv\r\n', no readable file",
        "CSV Source, 'data/missing\n', no readable file",
        "CSV Source, s3://bucket/rates.csv, File Resource Service",
        "Quote Character, ab, None",
        "Max Table Size, 200%, share of the heap",
        "Has Header Row, false, Column Names",
        "Delimiter, ;;, one character"
    })
    void aMistakenPropertyIsInvalid(String property, String value, String words) {
        Map<String, String> properties = new HashMap<>(Map.of("CSV Source", "a\n1\n"));
        properties.put(property, value);
        assertThatThrownBy(() -> flow.enable(table, properties))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining(words);
    }

    private Path start(String csv, Map<String, String> more) throws IOException {
        Map<String, String> properties = new HashMap<>(more);
        properties.put("CSV Source", write(csv));
        properties.put("Refresh Interval", "5 millis");
        flow.use("Lookup Service", table, properties)
                .set("Record Format", "JSON")
                .set("Match Criteria", "event.code = table.code");
        return Path.of(properties.get("CSV Source"));
    }

    private String write(String csv) throws IOException {
        return CsvTables.settled(folder.resolve("table.csv"), csv.getBytes(StandardCharsets.UTF_8));
    }

    private static String version(int version) {
        return IntStream.range(0, 2000)
                .mapToObj(code -> code + ",v" + version)
                .collect(Collectors.joining("\n", "code,city\n", ""));
    }

    private MockFlowFile lookUp() {
        return lookUp(1);
    }

    private MockFlowFile lookUp(int records) {
        return flow.run("{\"code\":1}".repeat(records)).flowFiles("matched").getFirst();
    }

    private String bulletins() {
        return List.copyOf(flow.runner()
                        .getControllerServiceLogger(table.getIdentifier())
                        .getErrorMessages())
                .stream()
                .map(message -> message.getMsg() + Arrays.toString(message.getArgs()))
                .collect(Collectors.joining("\n"));
    }

    private long refreshThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("enrich-refresh-" + table.getIdentifier()))
                .count();
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(30)).pollInSameThread().pollInterval(Duration.ofMillis(1));
    }
}
