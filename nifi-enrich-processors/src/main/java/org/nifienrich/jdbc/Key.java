package org.nifienrich.jdbc;

import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value for each of a query's parameters. */
record Key(List<@Nullable Object> values) {
    /** Bytes that equal others of the same content. */
    record Bytes(String hex) {
        byte[] array() {
            return HexFormat.of().parseHex(hex);
        }
    }

    @Nullable
    Object get(int position) {
        return values.get(position);
    }
}
