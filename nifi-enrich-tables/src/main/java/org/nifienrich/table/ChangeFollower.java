package org.nifienrich.table;

import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.table.row.PackedRow;
import org.nifienrich.table.row.Packing;
import org.nifienrich.value.Names;

/** Keeps one version of a table up with its source. For one thread at a time. */
final class ChangeFollower {
    /** Storing the changes may take this share of the time. A restart asks the source for those that came later. */
    private static final int STORING_SHARE = 20;

    private final ChangeSource source;
    private final ChangedRows rows;
    private final ChangeMarks marks;
    private final String origin;
    private boolean originChecked;
    private @Nullable String obstacle;
    private @Nullable Object storedFrom;
    private boolean unstored;
    private long storeAgainAt = System.nanoTime();

    /** @param restored whether the rows are from before a restart, and so perhaps from another source */
    ChangeFollower(ChangeSource source, ChangedRows rows, ChangeMarks marks, String origin, boolean restored) {
        this.source = source;
        this.rows = rows;
        this.marks = marks;
        this.origin = origin;
        originChecked = !restored;
        storedFrom = marks.from();
    }

    ChangedRows rows() {
        return rows;
    }

    ChangeMarks marks() {
        return marks;
    }

    String origin() {
        return origin;
    }

    /** Why only a full load can bring the table up to date. */
    Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    /** Follows no further, and returns a failure for this reason. */
    LookupException giveUp(String reason) {
        obstacle = reason;
        return LookupException.rejected(reason);
    }

    /**
     * Asks for the changes, and returns the table with them, indexed for the matches. What a failed question has
     * applied shows only after a later one has been answered whole.
     */
    TableVersion catchUp(
            TableVersion last, TableSettings settings, Collection<TableMatch> matches, Cancellation cancellation)
            throws LookupException {
        if (!originChecked && !origin.equals(source.origin(cancellation))) {
            throw giveUp("The stored table is from another database");
        }
        originChecked = true;
        Instant asked = Instant.now();
        long began = System.nanoTime();
        Applier applier = new Applier();
        try {
            source.readAfter(marks.from(), applier, cancellation);
        } finally {
            rows.startAnswer();
        }
        marks.answered(began, System.nanoTime(), applier.greatest);
        if (!rows.isChanged()) {
            return last.confirmed(asked);
        }
        unstored = true;
        Snapshot next = rows.snapshot();
        try {
            settings.requireRows(rows.tableRows());
            next.prepareToSucceed(last.snapshot(), matches);
        } catch (LookupException e) {
            throw giveUp(e.reason());
        }
        return last.changed(next, rows.tableRows(), asked);
    }

    /** Stores the changes of a table on disk, if a restart would otherwise start from somewhere else. */
    void store(TableVersion newest, boolean atOnce, Warnings warnings) {
        long began = System.nanoTime();
        boolean hasNews = obstacle == null && (unstored || !Objects.equals(storedFrom, marks.from()));
        if (newest.space().isHeap() || !hasNews || !(atOnce || began - storeAgainAt >= 0)) {
            return;
        }
        try {
            ChangedRows.store(newest.snapshot(), newest.facts(), newest.space());
            unstored = false;
            storedFrom = marks.from();
        } catch (UncheckedIOException e) {
            warnings.warn("The last changes are not stored, so a restart will ask for them again. " + e.getMessage());
        }
        storeAgainAt = began + (System.nanoTime() - began) * STORING_SHARE;
    }

    private final class Applier implements ChangeSource.Sink {
        private final List<String> names = rows.rowType().names();
        private final int changeColumn = Names.indexOf(names, source.settings().changeColumn());
        private @Nullable Object greatest;

        @Override
        public void start(FieldType.Struct now) throws LookupException {
            if (!now.equals(rows.rowType()) || !now.names().equals(names)) {
                throw giveUp("The query's columns have changed");
            }
            rows.startAnswer();
        }

        @Override
        public void add(@Nullable Object[] cells, boolean deleted) throws LookupException {
            if (ChangeMarks.compare(cells[changeColumn], greatest) > 0 && ChangeMarks.canBeMark(cells[changeColumn])) {
                greatest = cells[changeColumn];
            }
            try {
                rows.apply(new PackedRow(names, Packing.pack(cells)), deleted);
            } catch (LookupException e) {
                throw giveUp(e.reason());
            }
        }
    }
}
