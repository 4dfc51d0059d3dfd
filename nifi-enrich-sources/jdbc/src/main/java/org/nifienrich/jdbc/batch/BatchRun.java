package org.nifienrich.jdbc.batch;

import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.nifienrich.api.Row;
import org.nifienrich.jdbc.batch.BatchForm.ResultLayout;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Trait;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.query.ResultColumns;
import org.nifienrich.jdbc.session.Cursor;
import org.nifienrich.jdbc.session.FetchSizer;
import org.nifienrich.jdbc.session.RowReader;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.Answer;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RowCollector;
import org.nifienrich.template.Template;
import org.nifienrich.value.Values;

/** Runs the statements for some keys on one connection, and sorts their rows by key, within bounds of rows and bytes. */
public final class BatchRun {
    /** A batch that brings more than this is split. */
    private static final long MAX_BATCH_BYTES = 16 << 20;

    /** MySQL's warning "Truncated incorrect DOUBLE value", or "Incorrect datetime value". */
    private static final int TRUNCATED_VALUE = 1292;

    private final Query query;
    private final ResultColumns columns;
    private final FetchSizer sizer;
    private final BoundSql.Frame frame;
    private final List<Key> keys;
    private final int rowsPerKey;
    private final HeapClaim heap;
    private final RowCollector collector;
    private final int[] counts;
    private final Set<List<ColumnInfo>> seenColumns = new HashSet<>();
    private int rows;
    private long bytes;

    public BatchRun(Query query, ResultColumns columns, List<Key> keys, int rowsPerKey, HeapClaim heap) {
        this.query = query;
        this.columns = columns;
        this.keys = keys;
        this.rowsPerKey = rowsPerKey;
        this.heap = heap;
        sizer = columns.sizer();
        frame = sizer.frame();
        collector = new RowCollector(keys.size(), heap);
        counts = new int[keys.size()];
    }

    /** Asks for the keys at these positions, which have one shape, with a statement each. */
    void askEach(Session session, List<Integer> positions) throws SQLException, LookupException {
        RowReader reader = null;
        for (int position : positions) {
            int fetchSize = fetchSize();
            ResultSet result = session.execute(query.statement(keys.get(position)), frame, rowsPerKey, fetchSize);
            reader = reader == null ? readerOf(result, ResultLayout.RESULT_PER_KEY) : reader;
            read(session, result, fetchSize, reader, ResultLayout.RESULT_PER_KEY, List.of(position));
        }
    }

    /** Asks for the keys at these positions, which have one shape, in one statement. */
    void askTogether(Session session, BatchForm form, List<Integer> positions) throws SQLException, LookupException {
        ResultLayout layout = form.layout();
        BoundSql sql = form.statement(positions.stream().map(keys::get).toList());
        if (!layout.equals(ResultLayout.RESULT_PER_KEY)) {
            int fetchSize = fetchSize();
            ResultSet result = session.execute(sql, frame, Answer.MAX_ROWS + 1, fetchSize);
            read(session, result, fetchSize, readerOf(result, layout), layout, positions);
            return;
        }
        // The driver holds a fetch of every result at once.
        int fetchSize = Math.max(2, fetchSize() / BatchForm.paddedSize(positions.size()));
        ResultSet result = session.execute(sql, frame, rowsPerKey, fetchSize);
        RowReader reader = readerOf(result, layout);
        for (int index = 0; index < positions.size(); index++) {
            ResultSet next = index == 0 ? result : session.nextResult();
            read(session, next, fetchSize, reader, layout, positions.subList(index, index + 1));
        }
    }

    /** Asks for these keys again, each alone, and drops their rows. */
    void rehearse(Session session, List<Integer> positions) throws SQLException, LookupException {
        BatchRun timed = new BatchRun(query, columns, keys, rowsPerKey, heap);
        timed.askEach(session, positions);
        timed.abandon();
    }

    /** The columns of the results so far, which may show that the table has changed. */
    public Set<List<ColumnInfo>> seenColumns() {
        return seenColumns;
    }

    public List<Answer> finish() throws LookupException {
        return collector.answers();
    }

    /** Gives back the heap of rows that will not be used. */
    public void abandon() {
        collector.abandon();
    }

    /** The driver's rows cannot go to disk, so it fetches fewer when the heap is crowded. */
    private int fetchSize() {
        heap.endComputation();
        return sizer.fetchSizeWithin(heap.takeUpTo(sizer.fetchBytes()));
    }

    private RowReader readerOf(ResultSet result, ResultLayout layout) throws SQLException, LookupException {
        List<ColumnInfo> all = ColumnInfo.listOf(result.getMetaData());
        List<ColumnInfo> own =
                all.subList(layout.firstColumn() - 1, layout.firstColumn() - 1 + all.size() - layout.extraColumns());
        seenColumns.add(own);
        if (own.size() != columns.reader().width()) {
            throw new SQLException("The result has " + own.size() + " columns", "42000");
        }
        return columns.reader().forResult(own, query.dialect());
    }

    /** Columns are read from left to right, as drivers that stream a row require. */
    private void read(
            Session session,
            ResultSet result,
            int fetchSize,
            RowReader reader,
            ResultLayout layout,
            List<Integer> positions)
            throws SQLException, LookupException {
        Cursor cursor = new Cursor(session, result, this::fetchSize, fetchSize);
        while (cursor.next()) {
            int ordinal = layout.extraColumns() > 0 && layout.ordinalFirst() ? result.getInt(1) : 1;
            Row row = reader.read(result, layout.firstColumn());
            ordinal = layout.ordinalFirst() ? ordinal : result.getInt(reader.width() + layout.extraColumns());
            long weight = Values.weight(row);
            sizer.sawRow(weight);
            if (++rows > Answer.MAX_ROWS || (keys.size() > 1 && bytes + weight > MAX_BATCH_BYTES)) {
                // Only a lone key's record shows the reason; a batch is split.
                throw new LookupException(Kind.TOO_LARGE, ((Answer.Failed) Answer.TOO_MANY_ROWS).reason());
            }
            if (counts[positions.get(ordinal - 1)]++ < rowsPerKey) {
                collector.add(positions.get(ordinal - 1), row, weight);
                bytes += weight;
            }
        }
        if (query.dialect().has(Trait.WARNS_OF_MISREADING)) {
            requireNoMisreading(result, keys.get(positions.getFirst()));
        }
    }

    /** The number 0 equals any text that is no number. The warning's own words are left out, since they quote other rows. */
    private void requireNoMisreading(ResultSet result, Key key) throws SQLException {
        Optional<Template> number = query.unexplainedNumberOf(key);
        SQLWarning warnings = number.isEmpty() ? null : result.getStatement().getWarnings();
        for (SQLWarning warning = warnings; warning != null; warning = warning.getNextWarning()) {
            if (warning.getErrorCode() == TRUNCATED_VALUE) {
                throw new SQLDataException(
                        "%s is a number, and the server misread it or the text that it met. In Query, write CAST(... AS CHAR) around it, or cast it to the type that is meant"
                                .formatted(number.orElseThrow()),
                        "22018");
            }
        }
    }
}
