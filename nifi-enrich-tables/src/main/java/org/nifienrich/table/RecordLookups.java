package org.nifienrich.table;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.nifi.lookup.LookupFailureException;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordSchema;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.records.RowRecords;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Types;

/** Answers NiFi's LookupRecord: its coordinates are columns, and it gets the first row that has their values. */
final class RecordLookups {
    private final FailableFunction<TableQuery, LocalLookup, LookupException> opener;
    private final Warnings warnings;
    private final LoadingCache<FieldType.Struct, RecordSchema> schemas =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(RowRecords::schemaOf);
    private final Map<Set<String>, Coordinates> known = new ConcurrentHashMap<>();

    private record Coordinates(List<String> columns, TableMatch match) {}

    RecordLookups(FailableFunction<TableQuery, LocalLookup, LookupException> opener, Warnings warnings) {
        this.opener = opener;
        this.warnings = warnings;
    }

    Optional<Record> lookup(Map<String, Object> values) throws LookupFailureException {
        if (values.isEmpty()) {
            throw new LookupFailureException("Give at least one coordinate, named as a column of the table");
        }
        Coordinates coordinates = coordinatesOf(values.keySet());
        List<@Nullable Object> keys = new ArrayList<>(values.size());
        coordinates.columns().forEach(column -> keys.add(RowRecords.plainValue(values.get(column))));
        try {
            LocalLookup lookup = opener.apply(new TableQuery(coordinates.match(), warnings));
            Answer answer;
            try {
                answer = lookup.find(keys);
            } finally {
                lookup.release();
            }
            return switch (answer) {
                case Answer.Found found -> Optional.of(recordOf(found.rows().getFirst(), lookup.rowType()));
                case Answer.Failed failed -> throw new LookupFailureException(failed.reason());
                default -> Optional.empty();
            };
        } catch (InvalidValueException | LookupException e) {
            throw new LookupFailureException(e.getMessage());
        }
    }

    List<TableMatch> matches() {
        return known.values().stream().map(Coordinates::match).toList();
    }

    void clear() {
        known.clear();
    }

    private Record recordOf(Row row, FieldType.Struct declared) {
        return RowRecords.recordOf(
                row,
                declared.isDeclared()
                        ? schemas.get(declared)
                        : RowRecords.schemaOf((FieldType.Struct) Types.of(row.toMap())));
    }

    private Coordinates coordinatesOf(Set<String> names) {
        Coordinates coordinates = known.get(names);
        if (coordinates == null) {
            List<String> columns = List.copyOf(names);
            coordinates = new Coordinates(columns, TableMatch.ofCoordinates(columns));
            known.put(Set.copyOf(names), coordinates);
        }
        return coordinates;
    }
}
