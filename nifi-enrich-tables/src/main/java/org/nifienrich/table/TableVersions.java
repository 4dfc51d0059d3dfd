package org.nifienrich.table;

import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableBiFunction;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Secrets;
import org.nifienrich.table.flat.Bundle;
import org.nifienrich.table.flat.Space;
import org.nifienrich.table.row.PackedRow;
import org.nifienrich.table.store.StorageFolder;
import org.nifienrich.value.Names;

/** Makes the versions of one table: from its source, from its stored files, or by merging an earlier one's changes. */
final class TableVersions implements AutoCloseable {
    private final TableLoader loader;
    private final TableSettings settings;
    private final @Nullable StorageFolder folder;
    private final @Nullable ChangeSource changes;
    private final Cancellation cancellation = new Cancellation();

    /** Closing it closes the folder. */
    TableVersions(TableLoader loader, TableSettings settings, @Nullable StorageFolder folder) {
        this.loader = loader;
        this.settings = settings;
        this.folder = folder;
        changes = loader.changes().orElse(null);
    }

    static LookupException damaged() {
        return LookupException.rejected("Its files are damaged");
    }

    Cancellation cancellation() {
        return cancellation;
    }

    /** The stored table, which the caller holds. Empty where none is stored for these properties. */
    Optional<TableVersion> restore() throws LookupException {
        StorageFolder.Stored stored = folder == null ? null : folder.current().orElse(null);
        if (stored == null
                || !settings.fingerprint().equals(stored.facts().facts().get("properties"))) {
            return Optional.empty();
        }
        Space space = stored.space();
        SizeLimit limit = settings.newLimit();
        LoadedRows loaded = LoadedRows.read(space.find(LoadedRows.NAME).orElseThrow(TableVersions::damaged));
        Bundle facts = stored.facts();
        ChangeFollower follower = null;
        if (changes != null) {
            ChangedRows rows = new ChangedRows(changes.settings(), loaded, space, limit);
            facts = rows.restore(space).orElse(facts);
            ChangeMarks marks =
                    new ChangeMarks(changes.settings().overlap(), facts.facts().get("from"));
            follower = new ChangeFollower(changes, rows, marks, facts.fact("origin", String.class), true);
        }
        TableVersion version = versionOf(
                space,
                limit,
                loaded,
                follower,
                facts.fact("loadedAt", Instant.class),
                facts.fact("changedAt", Instant.class),
                facts.fact("currentAt", Instant.class));
        space.hold();
        return Optional.of(version);
    }

    /**
     * Empty when the source is unchanged. The caller holds the new version.
     *
     * @param marks a copy of the last version's, if that follows changes
     */
    Optional<TableVersion> load(@Nullable TableVersion last, @Nullable ChangeMarks marks, boolean evenIfUnchanged)
            throws LookupException {
        return inNewSpace((space, limit) -> {
            Instant began = Instant.now();
            String origin = changes == null ? "" : changes.origin(cancellation);
            Object latest = changes == null ? null : changes.latest(cancellation);
            long asked = System.nanoTime();
            LoadedRows loaded;
            try (TableBuilder table = new TableBuilder(limit, space)) {
                if (evenIfUnchanged) {
                    loader.load(table, cancellation);
                } else if (!loader.loadIfChanged(table, cancellation)) {
                    return Optional.empty();
                }
                // A list whose last record has gone may show no columns, and would then be refused.
                if (last != null && changes == null && table.isEmpty()) {
                    table.columns(last.loaded().columns());
                }
                loaded = table.build();
            }
            ChangeFollower follower = null;
            if (changes != null) {
                ChangedRows rows = new ChangedRows(changes.settings(), loaded, space, limit);
                rows.checkKeys();
                int column =
                        Names.indexOf(rows.rowType().names(), changes.settings().changeColumn());
                // Most tables end with their newest rows.
                Stream<@Nullable Object> values =
                        loaded.rows().reversed().stream().map(row -> row.value(column));
                ChangeMarks fresh =
                        new ChangeMarks(changes.settings().overlap(), ChangeMarks.firstFrom(marks, latest, values));
                fresh.answered(asked, asked, latest);
                follower = new ChangeFollower(changes, rows, fresh, origin, false);
            }
            Instant changedAt =
                    last != null && last.loaded().checksum() == loaded.checksum() ? last.changedAt() : began;
            return Optional.of(versionOf(space, limit, loaded, follower, began, changedAt, began));
        });
    }

    /** The same rows as one segment, without asking the source. The marks are a copy of those that go with them. */
    TableVersion merge(TableVersion last, ChangeMarks marks) throws LookupException {
        ChangeSource source = Objects.requireNonNull(changes);
        String origin = Objects.requireNonNull(last.follower()).origin();
        return inNewSpace((space, limit) -> {
                    LoadedRows loaded;
                    try (TableBuilder table = new TableBuilder(limit, space)) {
                        table.columns(last.loaded().columns());
                        for (Iterator<Row> rows = last.snapshot().rows().iterator(); rows.hasNext(); ) {
                            Row row = rows.next();
                            table.addPacked((row instanceof LiveRow live ? live.result() : (PackedRow) row).packed());
                        }
                        loaded = table.build();
                    }
                    ChangedRows rows = new ChangedRows(source.settings(), loaded, space, limit);
                    ChangeFollower follower = new ChangeFollower(source, rows, marks, origin, false);
                    return Optional.of(versionOf(
                            space, limit, loaded, follower, last.loadedAt(), last.changedAt(), last.currentAt()));
                })
                .orElseThrow();
    }

    /** Makes it the table that a restart finds. The facts are those of its loaded rows, before any changes. */
    synchronized void publish(Space space, Map<String, @Nullable Object> facts) throws LookupException {
        if (cancellation.isCancelled()) {
            throw new LookupException(LookupException.Kind.UNAVAILABLE, "The service was disabled");
        }
        if (folder != null) {
            facts.put("properties", settings.fingerprint());
            folder.publish(space, facts);
        }
    }

    /** What the user is told of any fault. */
    String reasonFor(Throwable fault) {
        return reasonFor(fault, loader);
    }

    static String reasonFor(Throwable fault, TableLoader loader) {
        String reason = switch (fault) {
            case LookupException refusal -> refusal.reason();
            case UncheckedIOException ofDisk -> ofDisk.getMessage();
            default -> fault.toString();
        };
        return Secrets.hide(String.valueOf(reason), loader.secrets());
    }

    @Override
    public synchronized void close() {
        cancellation.cancel();
        if (folder != null) {
            folder.close();
        }
    }

    private Optional<TableVersion> inNewSpace(
            FailableBiFunction<Space, SizeLimit, Optional<TableVersion>, LookupException> maker)
            throws LookupException {
        Space space = folder == null ? Space.HEAP : folder.newVersion();
        Optional<TableVersion> made = Optional.empty();
        try {
            made = maker.apply(space, settings.newLimit());
            return made;
        } finally {
            if (made.isEmpty()) {
                space.release();
            }
        }
    }

    private TableVersion versionOf(
            Space space,
            SizeLimit limit,
            LoadedRows loaded,
            @Nullable ChangeFollower follower,
            Instant loadedAt,
            Instant changedAt,
            Instant currentAt)
            throws LookupException {
        long rows = follower == null ? loaded.rows().size() : follower.rows().tableRows();
        settings.requireRows(rows);
        Snapshot snapshot = follower == null
                ? loaded.snapshot(space, limit)
                : follower.rows().snapshot();
        Searchable searchable = loader.searchableOf(loaded.rows()).orElse(snapshot);
        return new TableVersion(space, loaded, follower, snapshot, searchable, rows, loadedAt, changedAt, currentAt);
    }
}
