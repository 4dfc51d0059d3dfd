package org.nifienrich.table.csv;

import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;

/** The types that Column Types can name. */
enum CellType {
    TEXT(Scalar.TEXT, "text"),
    INT(Scalar.INT, "a whole number from -2,147,483,648 to 2,147,483,647"),
    LONG(Scalar.LONG, "a whole number of at most 18 digits"),
    DECIMAL(FieldType.Decimal.UNSIZED, "a number"),
    BOOLEAN(Scalar.BOOLEAN, "true or false"),
    DATE(Scalar.DATE, "a date with a four-digit year"),
    TIME(Scalar.TIME, "a time of day"),
    TIMESTAMP(Scalar.TIMESTAMP, "a date and time with a four-digit year");

    @SuppressWarnings("ImmutableEnumChecker") // Every FieldType is immutable.
    private final FieldType fieldType;

    private final String description;

    CellType(FieldType fieldType, String description) {
        this.fieldType = fieldType;
        this.description = description;
    }

    FieldType fieldType() {
        return fieldType;
    }

    String description() {
        return description;
    }
}
