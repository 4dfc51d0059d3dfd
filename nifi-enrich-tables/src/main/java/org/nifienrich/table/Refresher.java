package org.nifienrich.table;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.table.flat.Space;
import org.nifienrich.table.index.OrderedLookup;

/**
 * Holds the last good version of a loaded table, and replaces it only by one that is whole and indexed. One thread loads
 * and merges, and another may follow changes meanwhile. No method but {@link #start} lets a fault escape, an Error
 * included, since that would end the schedule without a word.
 */
final class Refresher implements AutoCloseable {
    private final TableVersions versions;
    private final TableSettings settings;
    private final Supplier<Collection<TableMatch>> matches;
    private final TableState state;

    /** Guards the followers, and each replacement of the current version. */
    private final ReentrantLock lock = new ReentrantLock();

    private volatile @Nullable Current current;

    /**
     * @param loadIsDue whether the last load failed, or a stored table has not been refreshed yet
     * @param changesAreDue the same, for the last question about changes
     */
    record Current(TableVersion version, boolean loadIsDue, boolean changesAreDue) {
        boolean stale() {
            return loadIsDue || changesAreDue;
        }
    }

    /** What the changes call for. */
    enum Upkeep {
        NONE,
        MERGE,
        LOAD
    }

    Refresher(
            TableVersions versions,
            TableSettings settings,
            Supplier<Collection<TableMatch>> matches,
            TableState state) {
        this.versions = versions;
        this.settings = settings;
        this.matches = matches;
        this.state = state;
    }

    /** Takes up the stored table, or else loads the first. The message of a failure shows no secret. */
    void start() throws LookupException {
        try {
            Optional<TableVersion> stored = versions.restore();
            if (stored.isPresent()) {
                boolean follows = stored.get().follower() != null;
                show(new Current(stored.get(), !follows, follows));
                return;
            }
        } catch (LookupException | RuntimeException | Error e) {
            state.warn("The stored table is not used, so it is loaded anew. " + versions.reasonFor(e));
        }
        try {
            install(null, versions.load(null, null, true).orElseThrow(), true);
        } catch (LookupException | RuntimeException | Error e) {
            state.showError(versions.reasonFor(e));
            throw LookupException.rejected(versions.reasonFor(e));
        }
    }

    Current current() {
        return Objects.requireNonNull(current, "The table has not been loaded");
    }

    void check(TableMatch match) throws LookupException {
        TableVersion version = held().version();
        try {
            version.searchable().check(match);
        } finally {
            version.space().release();
        }
    }

    OrderedLookup open(TableMatch match, Warnings warnings) throws LookupException {
        Current now = held();
        Lease lease =
                new Lease(now.stale(), now.version().currentAt(), now.version().space());
        try {
            long indexBytes = now.version().snapshot().indexBytes();
            OrderedLookup lookup = now.version().searchable().open(match, warnings, lease);
            if (now.version().snapshot().indexBytes() != indexBytes) {
                state.show(current().version());
            }
            return lookup;
        } catch (LookupException | RuntimeException | Error e) {
            lease.release();
            throw e;
        }
    }

    /** Loads the table again. Returns why it is not up to date afterwards. */
    Optional<String> refresh(boolean evenIfUnchanged) {
        try {
            Current last = current();
            Instant began = Instant.now();
            // After a failure, what the loader read last may be a table that was refused here.
            Optional<TableVersion> next =
                    versions.load(last.version(), locked(this::marks), evenIfUnchanged || last.stale());
            if (next.isPresent()) {
                return install(last.version(), next.get(), true);
            }
            current = new Current(last.version().confirmed(began), false, false);
            return Optional.empty();
        } catch (LookupException | RuntimeException | Error e) {
            String reason = versions.reasonFor(e);
            locked(() ->
                    current = new Current(current().version(), true, current().changesAreDue()));
            if (!versions.cancellation().isCancelled()) {
                state.reportFailedLoad(reason);
            }
            return Optional.of(reason);
        }
    }

    /** Asks for the changes, and shows them all at once. */
    Upkeep followChanges() {
        return locked(() -> {
            Current last = current();
            try {
                if (upkeep() != Upkeep.LOAD) {
                    show(new Current(caughtUp(last.version()), last.loadIsDue(), false));
                    storeChanges(current().version(), false);
                }
            } catch (LookupException | RuntimeException | Error e) {
                if (!(e instanceof LookupException)) {
                    // The changes may be half applied.
                    follower().giveUp(versions.reasonFor(e));
                }
                current = new Current(last.version(), last.loadIsDue(), true);
                if (!versions.cancellation().isCancelled()) {
                    state.reportFailedChanges(versions.reasonFor(e), upkeep() == Upkeep.LOAD);
                }
            }
            return upkeep();
        });
    }

    Upkeep upkeep() {
        return locked(() -> follower().obstacle().isPresent()
                ? Upkeep.LOAD
                : follower().rows().isCrowded() ? Upkeep.MERGE : Upkeep.NONE);
    }

    /** Makes one segment of the loaded rows and their changes, which frees the heap that those took. */
    void merge() {
        try {
            Map.Entry<TableVersion, ChangeMarks> last = locked(
                    () -> Map.entry(current().version(), follower().marks().copy()));
            install(last.getKey(), versions.merge(last.getKey(), last.getValue()), false);
        } catch (LookupException | RuntimeException | Error e) {
            locked(() -> {
                current = new Current(current().version(), current().loadIsDue(), true);
                return follower().giveUp(versions.reasonFor(e));
            });
            if (!versions.cancellation().isCancelled()) {
                state.reportFailedChanges(versions.reasonFor(e), true);
            }
        }
    }

    /** Ends the load or the question that is under way. */
    void cancel() {
        versions.cancellation().cancel();
    }

    @Override
    public void close() {
        // A thread that a dead network still holds has the lock, and is not waited for.
        if (lock.tryLock()) {
            try {
                Optional.ofNullable(current).ifPresent(last -> storeChanges(last.version(), true));
            } finally {
                lock.unlock();
            }
        }
        versions.close();
    }

    /** Returns why a table that was loaded is not up to date. A merge is of no use unless it is. */
    private Optional<String> install(@Nullable TableVersion last, TableVersion built, boolean loaded)
            throws LookupException {
        Space unused = built.space();
        try {
            if (last != null) {
                built.snapshot().prepareToSucceed(last.snapshot(), indexedMatches(built));
            }
            Map<String, @Nullable Object> facts = built.facts();
            lock.lock();
            try {
                TableVersion next = built;
                Optional<String> obstacle = Optional.empty();
                boolean behind = false;
                if (last != null && built.follower() != null) {
                    // Otherwise the table would go back to how it was when this version was begun.
                    try {
                        next = caughtUp(built);
                    } catch (LookupException e) {
                        obstacle = built.follower().obstacle().map(any -> versions.reasonFor(e));
                        // Questions that keep failing must not hold back rows that are newer than those in use.
                        boolean newer =
                                built.currentAt().isAfter(current().version().currentAt());
                        if (!loaded || (obstacle.isEmpty() && !newer)) {
                            throw e;
                        }
                        behind = true;
                        state.reportFailedChanges(versions.reasonFor(e), obstacle.isPresent());
                    }
                    storeChanges(next, true);
                }
                versions.publish(next.space(), facts);
                show(new Current(next, !loaded && current().loadIsDue(), behind));
                unused = last == null ? Space.HEAP : last.space();
                built.loaded().badRows().warning().ifPresent(state::warn);
                return obstacle;
            } finally {
                lock.unlock();
            }
        } finally {
            unused.release();
        }
    }

    private TableVersion caughtUp(TableVersion version) throws LookupException {
        return Objects.requireNonNull(version.follower())
                .catchUp(version, settings, matches.get(), versions.cancellation());
    }

    private void storeChanges(TableVersion version, boolean atOnce) {
        if (version.follower() != null) {
            version.follower().store(version, atOnce, state::warn);
        }
    }

    private Collection<TableMatch> indexedMatches(TableVersion version) {
        return version.searchable() instanceof Snapshot ? matches.get() : List.of();
    }

    private Current held() {
        Current now = current();
        // A version is let go of only after another has taken its place.
        while (!now.version().space().hold()) {
            now = current();
        }
        return now;
    }

    private void show(Current next) {
        current = next;
        state.show(next.version());
    }

    private ChangeFollower follower() {
        return Objects.requireNonNull(current().version().follower());
    }

    /** Marks whose questions fail are not passed on, since they may reach back further than the source can answer. */
    private @Nullable ChangeMarks marks() {
        ChangeFollower follower = current().version().follower();
        return follower == null
                        || (current().changesAreDue() && follower.obstacle().isEmpty())
                ? null
                : follower.marks().copy();
    }

    private <T extends @Nullable Object> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
