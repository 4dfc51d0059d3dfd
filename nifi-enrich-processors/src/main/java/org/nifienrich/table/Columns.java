package org.nifienrich.table;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.criteria.ColumnPath;
import org.nifienrich.table.criteria.Fold;
import org.nifienrich.table.index.Collation;
import org.nifienrich.table.index.KeyColumn;
import org.nifienrich.value.Names;

/** What a table declares about its columns, by which the names in a match are resolved. */
record Columns(FieldType.Struct rowType, List<Collation> collations) {
    static final Columns FREE_FORM = new Columns(FieldType.Struct.FREE_FORM, List.of());

    static final int NAMES_LISTED = 30;

    Columns {
        collations = List.copyOf(collations);
    }

    /**
     * @param ordered whether the column's values are put in order, and not only tested for equality
     */
    KeyColumn resolve(ColumnPath path, Fold fold, boolean ordered, List<Segment> segments) throws LookupException {
        if (path.names().size() > 1 && !rowType.open() && Names.indexOf(rowType.names(), path.toString()) >= 0) {
            return resolve(ColumnPath.of(path.toString()), fold, ordered, segments);
        }
        FieldType type = rowType;
        for (String name : path.names()) {
            type = typeOfField(elementType(type), name, path);
        }
        if (elementType(type) instanceof FieldType.Struct || (ordered && type instanceof FieldType.ListOf)) {
            throw refusal("The column %s is %s, not a single value to compare".formatted(path, type));
        }
        type = elementType(type);
        int position = rowType.open()
                ? KeyColumn.BY_NAME
                : Names.indexOf(rowType.names(), path.names().getFirst());
        return new KeyColumn(
                path,
                position,
                type.isDeclared() && !(type instanceof FieldType.OneOf) ? type : typeOfValues(path, ordered, segments),
                fold,
                rowType.open() ? Collation.EXACT : collations.get(position));
    }

    /** Refuses a range over values that have no useful order: as text, 10 comes before 9. */
    void requireRangeType(KeyColumn column) throws LookupException {
        if (Set.<FieldType>of(Scalar.TEXT, Scalar.BOOLEAN, Scalar.BYTES).contains(column.type())) {
            throw refusal(
                    ("A range needs numbers or times, but the column %1$s is %2$s. Give it a type: in a CSV table's"
                                    + " Column Types (%1$s DECIMAL, or %1$s DATE), by a CAST in a query, or in a Record Reader's schema or Date Format")
                            .formatted(column.path(), column.type()));
        }
    }

    private static FieldType typeOfField(FieldType parent, String name, ColumnPath path) throws LookupException {
        if (parent == Scalar.ANY || parent instanceof FieldType.OneOf) {
            return Scalar.ANY;
        }
        if (!(parent instanceof FieldType.Struct struct)) {
            throw refusal("The table has no column %s: a value of type %s has no fields".formatted(path, parent));
        }
        int position = Names.indexOf(struct.names(), name);
        if (position < 0 && !struct.open()) {
            throw refusal("The table has no column %s. It has: %s"
                    .formatted(path, Names.nearest(struct.names(), name, NAMES_LISTED)));
        }
        return position < 0 ? Scalar.ANY : List.copyOf(struct.fields().values()).get(position);
    }

    private static FieldType elementType(FieldType type) {
        return type instanceof FieldType.ListOf list ? list.element() : type;
    }

    /** Values of several types are equal as text. Where they are ordered, stray text does not make the column text. */
    private static FieldType typeOfValues(ColumnPath path, boolean ordered, List<Segment> segments) {
        Set<FieldType> types = new HashSet<>();
        segments.forEach(segment -> types.addAll(segment.typesIn(path)));
        if (ordered && types.size() > 1) {
            types.remove(Scalar.TEXT);
        }
        if (types.size() > 1) {
            return Scalar.TEXT;
        }
        return types.isEmpty() ? Scalar.ANY : types.iterator().next();
    }

    private static LookupException refusal(String reason) {
        return new LookupException(LookupException.Kind.REJECTED, reason);
    }
}
