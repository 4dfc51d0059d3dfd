package org.nifienrich.api;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class ArrayRow implements Row {
    static final List<String> VALUE_ONLY = List.of(VALUE);

    private final List<String> names;
    private final @Nullable Object[] values;

    ArrayRow(List<String> names, @Nullable Object[] values) {
        if (names.size() != values.length) {
            throw new IllegalArgumentException(values.length + " values for " + names.size() + " names");
        }
        this.names = names;
        this.values = values;
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public @Nullable Object value(int index) {
        return values[index];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArrayRow row && names.equals(row.names) && Arrays.deepEquals(values, row.values);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values);
    }

    @Override
    public String toString() {
        return toMap().toString();
    }
}
