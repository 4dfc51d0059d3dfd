package org.nifienrich.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.nifienrich.api.Row;
import org.nifienrich.jdbc.BatchForm.Layout;
import org.nifienrich.source.Answer;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RowCollector;
import org.nifienrich.value.Values;

/** Runs the statements for some keys on one connection, and sorts their rows by key, within bounds of rows and bytes. */
final class RoundTrip {
    private final Query query;
    private final Columns columns;
    private final Pace pace;
    private final List<Key> keys;
    private final RowCollector collector;
    private final Set<List<ColumnInfo>> seenColumns = new HashSet<>();
    private int rows;
    private long bytes;

    RoundTrip(Query query, Columns columns, Pace pace, List<Key> keys, HeapClaim heap) {
        this.query = query;
        this.columns = columns;
        this.pace = pace;
        this.keys = keys;
        collector = new RowCollector(keys.size(), heap);
    }

    /** Asks for the keys at these positions, which have one shape, with a statement each. */
    void askEach(Session session, List<Integer> positions) throws SQLException, LookupException {
        RowReader reader = null;
        for (int position : positions) {
            int fetchSize = pace.fetchSize();
            ResultSet result = session.execute(query.statement(keys.get(position)), Answer.MAX_ROWS + 1, fetchSize);

            reader = reader == null ? readerOf(result, Layout.RESULT_PER_KEY) : reader;
            read(session, result, reader, Layout.RESULT_PER_KEY, List.of(position), fetchSize);
        }
    }

    /** Asks for the keys at these positions, which have one shape, in one statement. */
    void askTogether(Session session, BatchForm form, List<Integer> positions) throws SQLException, LookupException {
        Layout layout = form.layout();
        boolean resultPerKey = layout.extraColumns() == 0;
        // The driver holds a fetch of every result at once.
        int fetchSize = resultPerKey ? Math.max(2, pace.fetchSize() / positions.size()) : pace.fetchSize();
        BoundSql sql = form.statement(positions.stream().map(keys::get).toList());
        ResultSet result = session.execute(sql, Answer.MAX_ROWS + 1, fetchSize);

        RowReader reader = readerOf(result, layout);
        if (!resultPerKey) {
            read(session, result, reader, layout, positions, fetchSize);
            return;
        }
        for (int index = 0; index < positions.size(); index++) {
            ResultSet next = index == 0 ? result : session.nextResult();
            read(session, next, reader, layout, positions.subList(index, index + 1), fetchSize);
        }
    }

    /** The columns of the results so far, which may show that the table has changed. */
    Set<List<ColumnInfo>> seenColumns() {
        return seenColumns;
    }

    List<Answer> finish() {
        return collector.answers();
    }

    private RowReader readerOf(ResultSet result, Layout layout) throws SQLException, LookupException {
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
            Session session, ResultSet result, RowReader reader, Layout layout, List<Integer> positions, int firstFetch)
            throws SQLException, LookupException {
        int firstColumn = layout.firstColumn();
        Cursor cursor = new Cursor(session, result, pace, firstFetch);
        while (cursor.next()) {
            int ordinal = layout.extraColumns() > 0 && layout.ordinalFirst() ? result.getInt(1) : 1;
            Row row = reader.read(result, firstColumn);
            ordinal = layout.ordinalFirst() ? ordinal : result.getInt(reader.width() + layout.extraColumns());
            count(row);
            if (ordinal <= positions.size()) {
                collector.add(positions.get(ordinal - 1), row);
            }
        }
    }

    /** Padding counts too, since it counts against the statement's own limit of rows. */
    private void count(Row row) throws LookupException {
        long weight = Values.weight(row);
        pace.sawRow(weight);
        bytes += weight;
        if (++rows > Answer.MAX_ROWS || (keys.size() > 1 && bytes > Pace.MAX_BATCH_BYTES)) {
            // Only a lone key's record shows the reason; a batch is split.
            throw new LookupException(Kind.TOO_LARGE, ((Answer.Failed) Answer.TOO_MANY_ROWS).reason());
        }
    }
}
