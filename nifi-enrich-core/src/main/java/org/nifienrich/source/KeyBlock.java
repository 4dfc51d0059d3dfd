package org.nifienrich.source;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.Spellings;

/** The values for {@link Source#inputs()} of some neighbouring records, by each record's index. A record may not ask at all. */
public final class KeyBlock {
    private final int width;

    /** The values of each record in turn. One that is spelled is null here until somebody needs it. */
    private @Nullable Object[] values;

    private final Spellings spellings;
    private boolean[] asks;
    private int size;

    /** @param width how many values each record has */
    public KeyBlock(int width, int likelySize) {
        this.width = width;
        values = new @Nullable Object[width * likelySize];
        spellings = new Spellings(values.length);
        asks = new boolean[likelySize];
    }

    /** Adds a record that does not ask yet, and returns its index. */
    public int add() {
        if (size == asks.length) {
            asks = Arrays.copyOf(asks, 4 * size + 1);
            values = Arrays.copyOf(values, width * asks.length);
            spellings.growTo(values.length);
        }
        return size++;
    }

    /** In place of {@link #set}, a value can be spelled here, at its {@link #placeOf}. */
    public Spellings spellings() {
        return spellings;
    }

    public int placeOf(int index, int input) {
        return index * width + input;
    }

    public void set(int index, int input, @Nullable Object value) {
        values[placeOf(index, input)] = value;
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
            for (int input = 0; input < width; input++) {
                int place = placeOf(from + index, input);
                copy.set(index, input, values[place]);
                copy.spellings.setAs(copy.placeOf(index, input), spellings, place);
            }
        }
        return copy;
    }

    public @Nullable Object valueOf(int index, int input) {
        int place = placeOf(index, input);
        if (values[place] == null && spellings.has(place)) {
            values[place] = spellings.plain(place);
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
