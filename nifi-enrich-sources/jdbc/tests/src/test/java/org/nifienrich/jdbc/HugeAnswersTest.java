package org.nifienrich.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.TestPool;

/** Answers that are larger than the heap. */
@Isolated("They use up the budget of heap that all lookups share")
class HugeAnswersTest {
    /** The rows of the second key are more than the tests' whole heap. An emulated MySQL would send them for minutes. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void aKeyWithTooManyBytesFailsWithoutFillingTheHeap(Server kind) {
        String query = "SELECT REPEAT('x', 200000 * (id - 1) + 1) AS filler FROM t, " + kind.numbers(6000)
                + " WHERE id = @data.n AND (id = 2 OR seq = 1)";
        try (TestPool pool = kind.newPool();
                MockFlow flow = Flows.query(pool, query)
                        .set("Request Timeout", "2 mins")
                        .run(Flows.numbered(2))) {
            assertThat(flow.records("matched")).containsExactly("{\"n\":1,\"filler\":\"x\"}");
            assertThat(flow.errors()).contains("of NiFi's heap");
        }
    }

    /** The long rows are more than the tests' whole heap, and follow so many short ones that the fetch is at its largest. */
    @Test
    void longRowsAfterShortOnesNeverFillTheHeap() {
        String rows =
                "SELECT seq, repeat('x', CASE WHEN seq > 20000 THEN 1000000 ELSE 1 END) AS filler FROM generate_series(1, 23000) seq";
        try (TestPool pool = Server.POSTGRES.newPool();
                MockFlow flow = Flows.query(pool, rows + " WHERE seq > @data.n")
                        .set("Request Timeout", "2 mins")
                        .run(Flows.numbered(1))) {
            assertThat(flow.errors()).contains("of NiFi's heap");
        }
    }
}
