package org.nifienrich.source;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/** Used by one thread, for one FlowFile. */
public interface LocalLookup extends Lookup {
    /**
     * Answers a record, given its values for {@link Source#inputs()}.
     *
     * @throws InvalidValueException to fail this record
     * @throws LookupException as {@link LocalSource#open} does
     */
    Answer find(List<@Nullable Object> values) throws InvalidValueException, LookupException;

    /** True where {@link #find} may wait for a network, and gives rows that nothing else holds. */
    default boolean mayWait() {
        return false;
    }

    /**
     * Says that these records will be asked for next, by their {@link KeyBlock#valuesOf}. It may give the answers that it finds
     * on the way, and need then not be asked for those.
     */
    default @Nullable RowBlock expect(KeyBlock upcoming) {
        return null;
    }

    /** True when the answers come from a table whose last refresh failed. */
    default boolean isStale() {
        return false;
    }

    /** How long ago its oldest table was last known to be current; empty where that is not known. */
    default Optional<Duration> age() {
        return Optional.empty();
    }

    /** Says that nothing more will be asked, so that an old table's files can go. Rows that were found stay readable. */
    default void release() {}
}
