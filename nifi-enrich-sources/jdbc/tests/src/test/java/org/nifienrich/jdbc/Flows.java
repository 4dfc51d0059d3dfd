package org.nifienrich.jdbc;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.processor.EnrichFromDatabase;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;

/** EnrichFromDatabase as the tests of this package set it up. */
final class Flows {
    private Flows() {}

    static MockFlow on(DBCPService pool) {
        // A service belongs to one runner, and a pool serves many flows.
        class Lender extends AbstractControllerService implements DBCPService {
            @Override
            public Connection getConnection() {
                return pool.getConnection();
            }
        }
        return new MockFlow(new EnrichFromDatabase())
                .use("Database Connection Pooling Service", new Lender(), Map.of())
                .set("Record Format", "JSON");
    }

    static MockFlow query(DBCPService pool, String query) {
        return on(pool).set("Query", query);
    }

    static MockFlow table(DBCPService pool, String table, String criteria) {
        return on(pool).set("Table Name", table).set("Match Criteria", criteria);
    }

    /** Records with the field n, from 1. */
    static String numbered(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> "{\"n\":" + n + "}")
                .collect(Collectors.joining("\n"));
    }

    /** A record with the field k for each of these JSON values. */
    static String keyed(String... values) {
        return Stream.of(values).map(value -> "{\"k\":" + value + "}").collect(Collectors.joining("\n"));
    }

    /** For each record on matched, its rows' values, as in {@code [[1, a], [2, b]]}. */
    static List<String> answers(MockFlow flow, String records) {
        flow.set("Multiple Matches", "Array").set("No Match Condition", "Blank").run(records);
        return flow.records("matched").stream()
                .map(record -> valuesOf(((List<?>) resultOf(record)).stream()))
                .toList();
    }

    /** The same under First Row. */
    static List<String> firstRows(MockFlow flow, String records) {
        flow.set("Multiple Matches", "First Row")
                .set("Output Path", "enrichment")
                .set("No Match Condition", "Blank")
                .run(records);
        return flow.records("matched").stream()
                .map(record -> valuesOf(Stream.ofNullable(resultOf(record))))
                .toList();
    }

    private static String valuesOf(Stream<?> rows) {
        return rows.map(row -> ((Map<?, ?>) row).values()).toList().toString();
    }

    /** The warnings but for the one about a number that meets text. */
    static String warningsOfBatching(MockFlow flow) {
        return flow.warnings().replaceAll(".*leading zeros.*", "").strip();
    }

    static List<Row> rowsOf(PlainQuery query, String sql, Cancellation cancellation) throws LookupException {
        List<Row> rows = new ArrayList<>();
        query.read(query.describe(sql, cancellation), cancellation, rowType -> {
            rows.clear();
            return rows::add;
        });
        return rows;
    }

    private static @Nullable Object resultOf(String record) {
        try {
            return ((Map<?, ?>) Json.parse(record)).get("enrichment");
        } catch (InvalidValueException e) {
            throw new AssertionError(record, e);
        }
    }
}
