package org.nifienrich.table;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.criteria.ColumnPath;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.table.index.OrderedLookup;
import org.nifienrich.value.InvalidValueException;

/**
 * A table whose rows are replaced and removed while lookups run. One thread writes. Readers never wait: they see the
 * table as it was last published. It declares no columns, so a key column's type is that of its values.
 */
public final class LiveTable implements AutoCloseable {
    private final List<ColumnPath> keyColumns;
    private final Supplier<Collection<TableMatch>> matches;
    private final LiveRows rows;
    /** Only the key columns of an unreadable message are known, so it is searched by those alone. */
    private final LiveRows unreadable;

    private volatile Published published;

    private record Published(Snapshot rows, Snapshot unreadable, int size) {}

    LiveTable(List<ColumnPath> keyColumns, SizeLimit limit, Supplier<Collection<TableMatch>> matches) {
        this.keyColumns = keyColumns;
        this.matches = matches;
        rows = new LiveRows(limit);
        unreadable = new LiveRows(limit);
        published = new Published(rows.snapshot(), unreadable.snapshot(), 0);
    }

    /**
     * Adds the row of a key, or replaces it.
     *
     * @param message what criteria see
     * @param result what a lookup returns, which may be the same map
     */
    public void put(Object key, Map<String, ?> message, Map<String, ?> result) throws LookupException {
        rows.put(key, new LiveRow(key, message, result, null));
        unreadable.remove(key);
    }

    public void remove(Object key) {
        rows.remove(key);
        unreadable.remove(key);
    }

    /** Until the key is put or removed, fails the lookups for these key fields and those that match its last row. */
    public void markUnreadable(Object key, Map<String, ?> keyFields, String reason) throws LookupException {
        LiveRow last = rows.get(key);
        Map<String, ?> known = last == null ? keyFields : last.toMap();
        unreadable.put(key, new LiveRow(key, known, Map.of(), reason));
        if (last != null) {
            rows.put(key, new LiveRow(key, known, Map.of(), reason));
        }
    }

    /** Indexes the changes since the last call, and then shows them all at once. */
    public void publish() {
        if (rows.isChanged() || unreadable.isChanged()) {
            Collection<TableMatch> registered = matches.get();
            List<TableMatch> byKey = registered.stream()
                    .flatMap(match -> match.restrictedTo(keyColumns).stream())
                    .toList();
            published = new Published(
                    indexed(rows.snapshot(), registered),
                    unreadable.isChanged() ? indexed(unreadable.snapshot(), byKey) : published.unreadable(),
                    rows.size());
        }
    }

    /** The number of rows, as last published. */
    public int size() {
        return published.size();
    }

    public void preview(Findings findings) {
        Preview.show(published.rows(), findings);
    }

    /** Gives the rows' bytes back to the size limit. Lookups that are under way finish undisturbed. */
    @Override
    public void close() {
        rows.clear();
        unreadable.clear();
    }

    OrderedLookup open(TableMatch match, Warnings warnings) throws LookupException {
        Published now = published;
        Search search = new Search(now.rows(), match, Lease.none(), warnings);
        Optional<TableMatch> byKey =
                now.unreadable().segments().isEmpty() ? Optional.empty() : match.restrictedTo(keyColumns);
        return byKey.isEmpty()
                ? search
                : new Guarded(search, new Search(now.unreadable(), byKey.get(), Lease.none(), warning -> {}));
    }

    private static Snapshot indexed(Snapshot snapshot, Collection<TableMatch> matches) {
        // A match that cannot be answered is reported by its own lookups.
        snapshot.keepOnly(matches.stream().filter(snapshot::canAnswer).toList());
        return snapshot;
    }

    private record Guarded(Search rows, Search unreadable) implements OrderedLookup {
        @Override
        public @Nullable Object sortKeyOf(Row row, int key) {
            return rows.sortKeyOf(row, key);
        }

        @Override
        public FieldType.Struct rowType() {
            return rows.rowType();
        }

        @Override
        public Answer find(List<@Nullable Object> values) throws InvalidValueException {
            return unreadable.find(values) instanceof Answer.Failed failed ? failed : rows.find(values);
        }
    }
}
