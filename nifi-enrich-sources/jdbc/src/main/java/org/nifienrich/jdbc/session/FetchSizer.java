package org.nifienrich.jdbc.session;

import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Dialect;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.template.SqlNames;

/**
 * Keeps the rows that the driver holds at once within a number of bytes, from the widest row so far.
 *
 * <p>PostgreSQL's driver loads a whole fetch before it shows a row, and the next rows may be far wider than any before.
 * So there each statement is framed by a test that has the server end it at a row wider than the fetch allows for, with
 * an error that says how wide. The statement is then sent again with a smaller fetch.
 */
public final class FetchSizer {
    private static final long FETCH_BYTES = 16 << 20;
    private static final int MAX_FETCH_SIZE = 4096;

    /** Where nothing tests the rows, any column may hold a large object, so the first fetch is small. */
    private static final int FIRST_FETCH_SIZE = 16;

    /** A row is held as the driver's bytes, as text that may take two bytes a character, and as output. */
    private static final long MAX_ROW_BYTES = HeapBudget.NODE.largestComputation() / 4;

    private static final int SHORT_TEXT = 1000;
    private static final Set<String> SHORT_TYPES =
            Set.of("uuid", "inet", "cidr", "interval", "timetz", "name", "money");
    private static final Pattern WIDE_ROW = Pattern.compile("enrich_wide_row (\\d+)");

    private final AtomicLong widestRow;
    private final boolean tested;

    /** The most that the columns which need no test can hold. */
    private final long declaredWidth;

    /** The SQL for the bytes of a row's long columns, or empty text. */
    private final String width;

    /** @param widestRow what earlier runs of the query have shown; this adds to it */
    public FetchSizer(List<ColumnInfo> columns, Dialect dialect, AtomicLong widestRow) {
        this.widestRow = widestRow;
        tested = dialect.testsRowWidths();
        declaredWidth = columns.stream()
                .filter(column -> tested && isShortText(column))
                .mapToLong(ColumnInfo::precision)
                .sum();
        width = columns.stream()
                .filter(column ->
                        tested && mayBeLong(column, dialect.reader(column).type()))
                .map(FetchSizer::widthOf)
                .collect(Collectors.joining(" + "));
    }

    /** Take it before {@link #fetchSize}, which then suits it whatever other threads see meanwhile. */
    public BoundSql.Frame frame() {
        // OFFSET 0 keeps the planner from moving the test into the query, where it would see rows that do not match.
        return width.isEmpty()
                ? BoundSql.Frame.NONE
                : new BoundSql.Frame(
                        "SELECT * FROM (SELECT * FROM (",
                        ") enrich_query OFFSET 0) enrich_rows WHERE CASE WHEN %1$s > %2$s THEN CAST('enrich_wide_row ' || (%1$s) AS int) = 0 ELSE true END"
                                .formatted(width, allowedWidth()));
    }

    public int fetchSize() {
        return widestRow.get() == 0 && !tested
                ? FIRST_FETCH_SIZE
                : Math.clamp(FETCH_BYTES / Math.max(allowedWidth(), declaredWidth), 1, MAX_FETCH_SIZE);
    }

    /** What a fetch is likely to hold. */
    public long fetchBytes() {
        return fetchSize() * Math.min(widestRow.get(), allowedWidth());
    }

    public int fetchSizeWithin(long bytes) {
        long row = Math.min(widestRow.get(), allowedWidth());
        return row == 0 ? fetchSize() : Math.clamp(bytes / row, 1, fetchSize());
    }

    public void sawRow(long bytes) {
        if (bytes > widestRow.get()) {
            widestRow.accumulateAndGet(bytes, Math::max);
        }
    }

    /**
     * Whether the frame's test ended the statement, which can now be sent again.
     *
     * @throws LookupException when no fetch can hold the row
     */
    public boolean learnsFrom(LookupException failure) throws LookupException {
        Matcher wide = WIDE_ROW.matcher(failure.reason());
        if (width.isEmpty() || !wide.find()) {
            return false;
        }
        long bytes = Long.parseLong(wide.group(1));
        if (bytes > MAX_ROW_BYTES) {
            throw new LookupException(
                    Kind.TOO_LARGE,
                    "A row has %,d bytes, which is more than a sixteenth of NiFi's heap. Select fewer or shorter columns"
                            .formatted(bytes));
        }
        sawRow(bytes);
        return true;
    }

    private long allowedWidth() {
        return Math.min(Math.max(4 * Long.highestOneBit(widestRow.get()), FETCH_BYTES / MAX_FETCH_SIZE), MAX_ROW_BYTES);
    }

    private static boolean isShortText(ColumnInfo column) {
        return Strings.CS.equalsAny(column.typeName(), "varchar", "bpchar")
                && column.precision() > 0
                && column.precision() <= SHORT_TEXT;
    }

    private static boolean mayBeLong(ColumnInfo column, FieldType type) {
        return type == Scalar.BYTES
                || type instanceof ListOf
                || (type == Scalar.TEXT && !isShortText(column) && !SHORT_TYPES.contains(column.typeName()));
    }

    /** Bytes travel as two hex digits each. The length of text or bytes is known without reading them. */
    private static String widthOf(ColumnInfo column) {
        return (column.typeName().equals("bytea")
                        ? "COALESCE(2 * CAST(octet_length(%s) AS int8), 0)"
                        : "COALESCE(octet_length(CAST(%s AS text)), CAST(0 AS int8))")
                .formatted(SqlNames.quote(column.label(), "\""));
    }
}
