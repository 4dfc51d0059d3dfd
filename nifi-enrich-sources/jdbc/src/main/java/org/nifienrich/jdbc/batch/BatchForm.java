package org.nifienrich.jdbc.batch;

import java.util.List;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Query;

/**
 * A way to ask for many keys in one statement. The database decides which rows belong to which key: a row comes back
 * with its key's ordinal, counted from 1, or each key has a result of its own.
 */
public abstract class BatchForm {
    private final Work work;
    private final String description;
    private final int tunedSize;
    private final ResultLayout layout;

    /**
     * Where things are in a result's columns, counted from 1.
     *
     * @param ordinalFirst whether the ordinal is the first column, or else the last
     * @param extraColumns how many columns are not the query's own; with none, each key has its own result
     */
    record ResultLayout(boolean ordinalFirst, int extraColumns) {
        static final ResultLayout RESULT_PER_KEY = new ResultLayout(true, 0);
        static final ResultLayout ORDINAL_FIRST = new ResultLayout(true, 1);
        static final ResultLayout ORDINAL_LAST = new ResultLayout(false, 1);

        int firstColumn() {
            return ordinalFirst ? extraColumns + 1 : 1;
        }
    }

    /** What the server does for a batch, which says how its cost relates to that of its keys alone. */
    enum Work {
        /** It plans each key's copy of the query with that key's values, so the batch costs what its keys do. */
        PLAN_PER_KEY,
        /** It makes one plan without the values and follows it for each key. That plan can be far worse than a key's own. */
        ONE_PLAN,
        /** It reads the table once for all keys, which pays only where each key alone would read it too. */
        ONE_SCAN
    }

    BatchForm(Work work, String description, int tunedSize, ResultLayout layout) {
        this.work = work;
        this.description = description;
        this.tunedSize = tunedSize;
        this.layout = layout;
    }

    Work work() {
        return work;
    }

    /** For Verify, after "Keys are sent ... at a time, ". */
    public String description() {
        return description;
    }

    /** The batch size when the user sets none. */
    int tunedSize() {
        return tunedSize;
    }

    ResultLayout layout() {
        return layout;
    }

    /** The most keys like this one that a statement may take; below 2 where the form cannot take it. */
    abstract int capacity(Key key);

    /** The keys have one shape. Any padding past the last key finds no rows. */
    abstract BoundSql statement(List<Key> keys);

    /** The next of 2, 3, 4, 6, 8, 12, 16 and so on, so that few statements stay prepared and little work is wasted. */
    static int paddedSize(int keys) {
        int power = Integer.highestOneBit(keys);
        return keys == power ? keys : keys <= power + power / 2 ? power + power / 2 : 2 * power;
    }

    /** The largest power of two within both limits, which padding therefore never exceeds. */
    static int capacity(int maxKeys, Query query, Key key) {
        return Integer.highestOneBit(
                Math.min(maxKeys, query.dialect().maxParameters() / Math.max(1, query.marksOf(key))));
    }
}
