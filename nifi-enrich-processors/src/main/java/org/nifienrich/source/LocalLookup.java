package org.nifienrich.source;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.InvalidValueException;

/** Used by one thread, for one FlowFile. */
public interface LocalLookup extends Lookup {
    /**
     * Answers a record, given its values for {@link Source#inputs()}.
     *
     * @throws InvalidValueException to fail this record
     * @throws LookupException as {@link LocalSource#open} does
     */
    Answer find(List<@Nullable Object> values) throws InvalidValueException, LookupException;

    /** True when the answers come from a table whose last refresh failed. */
    default boolean isStale() {
        return false;
    }
}
