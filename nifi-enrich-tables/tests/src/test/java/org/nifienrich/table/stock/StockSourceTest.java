package org.nifienrich.table.stock;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ConnectException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.lookup.LookupFailureException;
import org.apache.nifi.lookup.LookupService;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.util.DataTypeUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.processor.LookupEnrich;
import org.nifienrich.testing.MockFlow;

class StockSourceTest {
    private static final String MEGABYTE = "x".repeat(1 << 20);

    private final MockFlow flow = new MockFlow(new LookupEnrich());

    private interface Answers {
        Object to(Object key, Map<String, String> attributes) throws LookupFailureException;
    }

    /** A lookup service that, like most of NiFi's, has the one coordinate {@code key}. */
    public static final class KeyedService extends AbstractControllerService implements LookupService<Object> {
        private final Class<?> valueType;
        private final Answers answers;

        KeyedService(Class<?> valueType, Answers answers) {
            this.valueType = valueType;
            this.answers = answers;
        }

        @Override
        public Optional<Object> lookup(Map<String, Object> coordinates) throws LookupFailureException {
            return lookup(coordinates, Map.of());
        }

        @Override
        public Optional<Object> lookup(Map<String, Object> coordinates, Map<String, String> attributes)
                throws LookupFailureException {
            return Optional.ofNullable(answers.to(Objects.requireNonNull(coordinates.get("key")), attributes));
        }

        @Override
        public Class<?> getValueType() {
            return valueType;
        }

        @Override
        public Set<String> getRequiredKeys() {
            return Set.of("key");
        }
    }

    @AfterEach
    void close() {
        flow.close();
    }

    @ParameterizedTest
    @ValueSource(classes = {String.class, Object.class})
    void aValueGoesToEnrichmentAndANullKeyIsNeverAsked(Class<?> valueType) {
        use(valueType, (key, attributes) -> key + " of " + attributes.get("tenant"))
                .set("Match Criteria", "table.KEY = lower(event.id)")
                .run("[{\"id\":\"A\"},{\"id\":null}]", Map.of("tenant", "acme"));
        assertThat(flow.records("matched")).containsExactly("{\"id\":\"A\",\"enrichment\":\"a of acme\"}");
        assertThat(flow.records("unmatched")).hasSize(1);
    }

    @Test
    void aBlankKeyIsNeverAsked() {
        flow.use("Lookup Service", new KeyedService(String.class, (key, attributes) -> "found"), Map.of())
                .set("Match Criteria", "table.key = event.k")
                .run("{\"k\":\" \"}");

        assertThat(flow.records("unmatched")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(classes = {String.class, Object.class})
    void aQueryCallsABareResultValue(Class<?> valueType) {
        flow.use("table.longer", new KeyedService(valueType, (key, attributes) -> key + "!"), Map.of())
                .set(
                        "Query",
                        "SELECT a.value AS once, b.* FROM event JOIN longer a ON a.key = event.k JOIN longer b ON b.key = a.value")
                .run("{\"k\":\"x\"}");

        assertThat(flow.records("matched")).containsExactly("{\"k\":\"x\",\"once\":\"x!\",\"value\":\"x!!\"}");
    }

    @Test
    void aRecordIsMergedAndAFieldOfALateRowIsKept() {
        use(Record.class, (key, attributes) -> DataTypeUtils.toRecord(Map.of("field" + key, key), "row"))
                .run("[{\"id\":1},{\"id\":2}]");
        assertThat(flow.records("matched"))
                .satisfiesExactly(
                        first -> assertThat(first).contains("\"field1\":1"),
                        second -> assertThat(second).contains("\"field2\":2"));
    }

    @Test
    void badKeysFailAloneHoweverManyThereAre() {
        use(String.class, (key, attributes) -> {
                    if (!key.equals(30)) {
                        throw new LookupFailureException("No such format");
                    }
                    return "fine";
                })
                .run(numbered(30));
        assertThat(flow.records("matched")).hasSize(1);
        assertThat(flow.errors()).contains("No such format");
        flow.flowFiles("failure").getFirst().assertAttributeEquals("enrich.error.retryable", "false");
    }

    @Test
    void anOutageFailsTheWholeFlowFileAfterTwentyTries() {
        AtomicInteger asked = new AtomicInteger();
        use(String.class, (key, attributes) -> {
                    asked.incrementAndGet();
                    throw new LookupFailureException("Lookup failed", new ConnectException("Connection refused"));
                })
                .run(numbered(100));
        assertThat(asked).hasValue(20);
        flow.flowFiles("failure").getFirst().assertContentEquals(numbered(100));
        flow.flowFiles("failure").getFirst().assertAttributeEquals("enrich.error.retryable", "true");
        assertThat(flow.errors()).contains("Connection refused");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table.key = '{{$.id}}-@data.n'", "table.key = '@data.n-${now():format('yyyy')}'"})
    void theRowsOfOneRecordsItemsAreWeighed(String criteria) {
        use(String.class, (key, attributes) -> MEGABYTE).set("Match Criteria", criteria);
        assertThatManyItemsFail();
    }

    @Test
    void theRowsOfAQueryOverAServiceAreWeighed() {
        flow.use("table.s", new KeyedService(String.class, (key, attributes) -> MEGABYTE), Map.of())
                .set("Query", "SELECT s.value FROM event JOIN s ON s.key = event.n");
        assertThatManyItemsFail();
    }

    private void assertThatManyItemsFail() {
        int items = (int) (HeapBudget.NODE.largestRecord() >> 20) + 2;
        flow.set("Root Record Path", "/items[*]")
                .run("{\"id\":1,\"items\":[" + String.join(",", Collections.nCopies(items, "{\"n\":1}")) + "]}");
        assertThat(flow.flowFiles("matched").size()).isZero();
        assertThat(flow.errors()).contains("Keep less with Result Fields");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table.code = event.id                      |     | needs the coordinates key
            table.key <= event.id                      |     | only one plain equality
            lower(table.key) = event.id                |     | only one plain equality
            table.key = event.id AND table.key = 1     |     | only one plain equality
            table.key = event.id                       | key | leave Order By empty
            """)
    void whatOnlyATableCanDoIsInvalid(String criteria, String orderBy, String words) {
        use(String.class, (key, attributes) -> key)
                .set("Match Criteria", criteria)
                .set("Order By", Objects.toString(orderBy, ""));
        assertThat(flow.problems()).contains(words);
    }

    private MockFlow use(Class<?> valueType, Answers answers) {
        return flow.use("Lookup Service", new KeyedService(valueType, answers), Map.of())
                .set("Match Criteria", "table.key = event.id");
    }

    private static String numbered(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> "{\"id\":" + id + "}")
                .collect(Collectors.joining("\n"));
    }
}
