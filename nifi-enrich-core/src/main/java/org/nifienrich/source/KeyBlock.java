package org.nifienrich.source;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.Spelling;

/** The values for {@link Source#inputs()} of some neighbouring records, by each record's index. A record may not ask at all. */
public final class KeyBlock {
    private final int width;

    /** The values of each record in turn. A {@link Spelling} is replaced once somebody needs its value. */
    private @Nullable Object[] values;

    private boolean[] asks;
    private int size;

    /** @param width how many values each record has */
    public KeyBlock(int width, int likelySize) {
        this.width = width;
        values = new @Nullable Object[width * likelySize];
        asks = new boolean[likelySize];
    }

    /** Adds a record that does not ask yet, and returns its index. */
    public int add() {
        if (size == asks.length) {
            asks = Arrays.copyOf(asks, 4 * size + 1);
            values = Arrays.copyOf(values, width * asks.length);
        }
        return size++;
    }

    /** The value may be a {@link Spelling}. */
    public void set(int index, int input, @Nullable Object value) {
        values[index * width + input] = value;
    }

    public void setAsks(int index, boolean asking) {
        asks[index] = asking;
    }

    public int size() {
        return size;
    }

    public boolean asks(int index) {
        return asks[index];
    }

    /** Null where the value is not held as one. */
    public @Nullable Spelling spellingOf(int index, int input) {
        return values[index * width + input] instanceof Spelling spelling ? spelling : null;
    }

    /** A view, by which a lookup can tell whose values it is asked for. It holds the whole block in the heap. */
    public List<@Nullable Object> valuesOf(int index) {
        return new View(this, index);
    }

    /** The same values, for whoever keeps them. */
    public List<@Nullable Object> copyOf(int index) {
        return width == 1
                ? Collections.singletonList(valueOf(index, 0))
                : Arrays.asList(valuesOf(index).toArray());
    }

    /** Whose values these are, if {@link #valuesOf} gave them; else -1. */
    public int indexOf(List<@Nullable Object> view) {
        return view instanceof View own && own.block.equals(this) ? own.index : -1;
    }

    /** A copy of some of the records, in which each has so many more values after its own. */
    public KeyBlock copy(int from, int to, int moreValues) {
        KeyBlock copy = new KeyBlock(width + moreValues, to - from);
        copy.size = to - from;
        System.arraycopy(asks, from, copy.asks, 0, copy.size);
        for (int index = 0; index < copy.size; index++) {
            System.arraycopy(values, (from + index) * width, copy.values, index * copy.width, width);
        }
        return copy;
    }

    private @Nullable Object valueOf(int index, int input) {
        int place = index * width + input;
        if (values[place] instanceof Spelling spelling) {
            values[place] = spelling.plain();
        }
        return values[place];
    }

    private static final class View extends AbstractList<@Nullable Object> implements RandomAccess {
        private final KeyBlock block;
        private final int index;

        View(KeyBlock block, int index) {
            this.block = block;
            this.index = index;
        }

        @Override
        public @Nullable Object get(int input) {
            return block.valueOf(index, input);
        }

        @Override
        public int size() {
            return block.width;
        }
    }
}
