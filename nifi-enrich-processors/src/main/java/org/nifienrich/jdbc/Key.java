package org.nifienrich.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value for each of a query's parameters. */
record Key(List<@Nullable Object> values) {

    @Nullable
    Object get(int position) {
        return values.get(position);
    }
}
