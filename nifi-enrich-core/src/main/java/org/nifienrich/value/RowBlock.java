package org.nifienrich.value;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;

/**
 * The answers of a block of records, as far as each is known to be exactly one row, or none. It is held by column, so that
 * choosing columns and joining tables cost nothing for each row.
 *
 * @param found for each record, whether its whole answer is the row at its index
 * @param missed for each record, whether it has no row; it may be empty unless a table gives it
 * @param missedJoins for each row of a Query, a bit for each LEFT JOIN that found nothing for it; it may be empty for any other source
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RowBlock(List<String> names, Column[] columns, boolean[] found, boolean[] missed, long[] missedJoins) {
    /** The values of one column, by the index of their record. */
    public interface Column {
        @Nullable
        Object value(int index);

        /** Null where no value is held as UTF-8. */
        default @Nullable Texts texts() {
            return null;
        }
    }

    /**
     * Those values of a column that are text, as well-formed UTF-8.
     *
     * @param bounds for each record, where its text starts and ends; the start is negative for any other value
     */
    public record Texts(byte[] bytes, int[] bounds) {
        public int start(int index) {
            return bounds[2 * index];
        }

        public int end(int index) {
            return bounds[2 * index + 1];
        }
    }

    /** One row, which can be moved along the block. */
    public static final class Cursor implements Utf8Row {
        private final List<String> names;
        private final Column[] columns;
        private int at;

        private Cursor(RowBlock block, int index) {
            names = block.names;
            columns = block.columns;
            at = index;
        }

        public Cursor moveTo(int index) {
            at = index;
            return this;
        }

        @Override
        public List<String> names() {
            return names;
        }

        @Override
        public @Nullable Object value(int index) {
            return columns[index].value(at);
        }

        @Override
        public boolean copyText(int index, Sink sink) {
            Texts texts = columns[index].texts();
            if (texts == null || texts.start(at) < 0) {
                return false;
            }
            sink.text(texts.bytes(), texts.start(at), texts.end(at));
            return true;
        }
    }

    /** As long as nobody moves it, it is a {@link Row} like any other. */
    public Cursor cursorAt(int index) {
        return new Cursor(this, index);
    }

    /** The first record from this one on whose answer is not known to be one row. */
    public int endOfRun(int from) {
        int end = from;
        while (end < found.length && found[end]) {
            end++;
        }
        return end;
    }

    /** The same rows with the columns at these positions, under new names. */
    public RowBlock select(List<String> newNames, int[] positions) {
        Column[] chosen = new Column[positions.length];
        for (int index = 0; index < chosen.length; index++) {
            chosen[index] = columns[positions[index]];
        }
        return new RowBlock(newNames, chosen, found, missed, missedJoins);
    }
}
