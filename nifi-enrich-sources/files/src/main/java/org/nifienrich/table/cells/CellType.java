package org.nifienrich.table.cells;

import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;

/** The types that Column Types can name. */
enum CellType {
    TEXT(Scalar.TEXT, "text"),
    INT(Scalar.INT, "a whole number from -2,147,483,648 to 2,147,483,647"),
    LONG(Scalar.LONG, "a whole number of at most 18 digits"),
    DECIMAL(FieldType.Decimal.UNSIZED, "a number"),
    DOUBLE(Scalar.DOUBLE, "a number"),
    BOOLEAN(Scalar.BOOLEAN, "true or false"),
    DATE(Scalar.DATE, "a date with a four-digit year"),
    TIME(Scalar.TIME, "a time of day"),
    TIMESTAMP(Scalar.TIMESTAMP, "a date and time with a four-digit year"),
    IP(Scalar.TEXT, "an IP address"),
    JSON(Scalar.ANY, "JSON of at most %,d characters".formatted(Notation.MAX_JSON_CHARACTERS));

    private static final Map<String, CellType> SQL_NAMES =
            Map.of("INTEGER", INT, "BIGINT", LONG, "NUMERIC", DECIMAL, "VARCHAR", TEXT, "DATETIME", TIMESTAMP);

    @SuppressWarnings("ImmutableEnumChecker") // Every FieldType is immutable.
    private final FieldType fieldType;

    private final String description;

    CellType(FieldType fieldType, String description) {
        this.fieldType = fieldType;
        this.description = description;
    }

    /** The type of this name in any letter case, or null. */
    static @Nullable CellType named(String name) {
        return EnumUtils.getEnumIgnoreCase(CellType.class, name, SQL_NAMES.get(name.toUpperCase(Locale.ROOT)));
    }

    boolean hasFractions() {
        return this == DECIMAL || this == DOUBLE;
    }

    FieldType fieldType() {
        return fieldType;
    }

    String description() {
        return description;
    }
}
