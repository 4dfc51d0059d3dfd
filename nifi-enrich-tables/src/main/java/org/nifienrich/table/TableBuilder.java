package org.nifienrich.table;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.flat.FlatRows;
import org.nifienrich.table.flat.Space;
import org.nifienrich.table.flat.Workspace;
import org.nifienrich.table.index.Collation;
import org.nifienrich.table.row.Packing;

/** Collects the columns and rows of a table, packing each row as it arrives. */
public final class TableBuilder implements AutoCloseable {
    /** Positions are ints, and an index has half as many slots again. */
    static final int MAX_ROWS = 1_000_000_000;

    private final SizeLimit limit;
    private final Space space;
    private final Map<String, Integer> positions = new LinkedHashMap<>();
    private final List<FieldType> types = new ArrayList<>();
    private final List<Collation> collations = new ArrayList<>();
    private final Map<Integer, UnaryOperator<Object>> conversions = new HashMap<>();
    private Workspace work;
    private FlatRows.Writer rows;
    private int rowCount;
    private long reserved;
    private BadRows badRows = BadRows.NEVER;

    TableBuilder(SizeLimit limit, Space space) {
        this.limit = limit;
        this.space = space;
        work = space.begin(LoadedRows.NAME);
        rows = new FlatRows.Writer(work);
    }

    /** For a loader that holds entries of its own in the heap before it adds them. */
    public SizeLimit limit() {
        return limit;
    }

    public int column(String name, FieldType type) {
        return column(name, type, Collation.EXACT);
    }

    /** The position of the column, which is added if it is new. Rows that came before it have null there. */
    public int column(String name, FieldType type, Collation collation) {
        return positions.computeIfAbsent(name, added -> {
            types.add(type);
            collations.add(collation);
            return types.size() - 1;
        });
    }

    /** Adds a row. It may end before the columns do, and the caller may use the array again. */
    public void add(@Nullable Object... cells) throws LookupException {
        addPacked(Packing.pack(cells));
    }

    /** Max Bad Rows: this many rows may be skipped, or be left out of an index that cannot match on them. */
    public void allowBadRows(int most) {
        badRows = new BadRows(most, 0, "");
    }

    /** Counts a row that cannot be read, or throws when that is one too many. The reason names the row. */
    public void skipBadRow(String reason) throws LookupException {
        badRows = badRows.and(reason);
    }

    /** For a type that only the whole column shows: once all rows are added, converts each cell that is not null. */
    public void convert(int column, FieldType type, UnaryOperator<Object> conversion) {
        retype(column, type);
        conversions.put(column, conversion);
    }

    /** Gives a column the type that its cells already have. */
    public void retype(int column, FieldType type) {
        types.set(column, type);
    }

    /** Forgets all columns and rows, to start again. */
    public void clear() {
        work.close();
        work = space.begin(LoadedRows.NAME);
        rows = new FlatRows.Writer(work);
        limit.release(reserved);
        reserved = 0;
        rowCount = 0;
        badRows = new BadRows(badRows.allowed(), 0, "");
        Stream.of(types, collations).forEach(List::clear);
        positions.clear();
        conversions.clear();
    }

    /** Frees what has not been built into a table. */
    @Override
    public void close() {
        work.close();
    }

    void addPacked(byte[] packed) throws LookupException {
        if (++rowCount > MAX_ROWS) {
            throw LookupException.rejected("The table has more than a billion rows. Load fewer");
        }
        reserve(packed.length + Long.BYTES + SizeLimit.INDEX_BYTES_PER_ROW);
        try {
            rows.add(packed);
        } catch (UncheckedIOException e) {
            // A loader would take it for a fault of its own source.
            throw new LookupException(LookupException.Kind.UNAVAILABLE, String.valueOf(e.getMessage()));
        }
    }

    boolean isEmpty() {
        return rowCount == 0;
    }

    /** Starts again, with these columns. The rows that were skipped still count. */
    void columns(Columns columns) {
        BadRows skipped = badRows;
        clear();
        badRows = skipped;
        columns.rowType()
                .fields()
                .forEach((name, type) -> column(name, type, columns.collations().get(positions.size())));
    }

    LoadedRows build() throws LookupException {
        if (!conversions.isEmpty()) {
            rows = rows.rewritten(this::converted);
        }
        Map<String, FieldType> fields = new LinkedHashMap<>();
        positions.forEach((name, position) -> fields.put(name, types.get(position)));
        FlatRows kept = rows.keep(List.copyOf(fields.keySet()));
        reserve(LoadedRows.heapBytesOf(kept) - reserved);
        LoadedRows loaded =
                new LoadedRows(new Columns(FieldType.Struct.of(fields), collations), kept, badRows, kept.checksum());
        work.commit(loaded.facts());
        return loaded;
    }

    private void reserve(long bytes) throws LookupException {
        if (space.isHeap()) {
            try {
                limit.reserve(bytes);
            } catch (LookupException e) {
                throw new LookupException(e.kind(), e.reason() + ". Storage Directory would keep them on disk");
            }
            reserved += bytes;
        }
    }

    private byte[] converted(byte[] packed) {
        @Nullable Object[] cells = Packing.unpack(packed);
        conversions.forEach((column, conversion) -> {
            Object cell = column < cells.length ? cells[column] : null;
            if (cell != null) {
                cells[column] = conversion.apply(cell);
            }
        });
        return Packing.pack(cells);
    }
}
