package org.nifienrich.table;

import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.nifienrich.api.Row;
import org.nifienrich.condition.Fold;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.criteria.ColumnPath;
import org.nifienrich.table.index.ExactFinder;
import org.nifienrich.table.index.IndexShape;
import org.nifienrich.table.index.KeyColumn;
import org.nifienrich.table.index.Keys;
import org.nifienrich.table.index.RowOrder;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;

/** Key Columns: finds the row of a key among those that were loaded, by a flat index. */
final class RowKeys {
    private final List<KeyColumn> columns;
    private final List<? extends Row> rows;
    private final ExactFinder finder;

    RowKeys(List<String> names, Columns declared, Segment loaded, SizeLimit limit) throws LookupException {
        try {
            // In the order of a match's columns, so that a match on the key shares this index.
            columns = names.stream()
                    .map(name ->
                            declared.resolve(ColumnPath.of(name), Fold.NONE, false, EpochUnit.DETECT, List.of(loaded)))
                    .sorted(Comparator.comparing(column -> column.path().toString()))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw LookupException.rejected("Key Columns: " + e.getMessage());
        }
        rows = loaded.rows();
        IndexShape shape = new IndexShape(columns, new IndexShape.Exact(), new RowOrder(List.of()));
        finder = (ExactFinder) loaded.pin(shape, limit).finder();
    }

    /** Refuses loaded rows that have no key, or the key of another. */
    void check() throws LookupException {
        for (Row row : rows) {
            keyOf(row);
        }
        Set<List<Object>> seen = new HashSet<>();
        for (Iterator<Integer> sharing = finder.rowsThatShareAHash().iterator(); sharing.hasNext(); ) {
            if (!seen.add(keyOf(rows.get(sharing.next())))) {
                throw repeated();
            }
        }
    }

    List<Object> keyOf(Row row) throws LookupException {
        Object[] key = new Object[columns.size()];
        for (int part = 0; part < key.length; part++) {
            KeyColumn column = columns.get(part);
            try {
                Object value = column.keyOfCell(column.cellOf(row));
                if (value == null) {
                    throw LookupException.rejected(
                            "Key Columns must tell every row apart, but a row has no " + column.path());
                }
                key[part] = value;
            } catch (InvalidValueException e) {
                throw LookupException.rejected(
                        "Key Columns: " + e.in(column.path()).getMessage());
            }
        }
        return List.of(key);
    }

    /** The position of the loaded row with this key, or -1. */
    int positionOf(List<Object> key) throws LookupException {
        long hash = Keys.NO_PARTS;
        for (Object part : key) {
            hash = Keys.hash(hash, part);
        }
        for (int position : finder.rowsOf(hash)) {
            if (keyOf(rows.get(position)).equals(key)) {
                return position;
            }
        }
        return -1;
    }

    LookupException repeated() {
        return LookupException.rejected("Key Columns must be unique, but several rows have the same "
                + columns.stream().map(column -> column.path().toString()).collect(Collectors.joining(" and ")));
    }
}
