package org.nifienrich.jdbc.dialect;

import java.sql.Types;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.template.SqlStyle;

/** H2 and HSQLDB, which keep close to the standard and mostly run inside the JVM. */
final class JavaDialect extends Dialect {
    private static final Pattern SIZE = Pattern.compile("\\(.*?\\)");
    private static final int LONG_TEXT = 1_000_000;

    private final boolean h2;

    JavaDialect(boolean h2) {
        super(SqlStyle.STANDARD, BatchSyntax.VALUES, FROM_VALUES, 65_535, Trait.EMBEDDED);
        this.h2 = h2;
    }

    @Override
    public ColumnReader reader(ColumnInfo column) {
        if (column.jdbcType() == Types.ARRAY) {
            return byName(SIZE.matcher(column.lowerCaseType()).replaceAll(""));
        }
        return column.typeName().equals("DECFLOAT") ? ColumnReader.decimal(0, 0) : super.reader(column);
    }

    /** JDBC names an array's element type only in words. */
    private static ColumnReader byName(String type) {
        if (type.endsWith(" array")) {
            return byName(Strings.CS.removeEnd(type, " array")).inArray();
        }
        return switch (type) {
            case "boolean" -> ColumnReader.BOOLEAN;
            case "tinyint", "smallint", "integer" -> ColumnReader.INT;
            case "bigint" -> ColumnReader.LONG;
            case "real" -> ColumnReader.FLOAT;
            case "double", "double precision", "float" -> ColumnReader.DOUBLE;
            case "numeric", "decimal", "decfloat" -> ColumnReader.decimal(0, 0);
            case "binary", "varbinary", "binary varying" -> ColumnReader.BYTES;
            case "date" -> ColumnReader.DATE;
            case "time" -> ColumnReader.TIME;
            case "timestamp" -> ColumnReader.TIMESTAMP;
            case "timestamp with time zone" -> ColumnReader.INSTANT;
            default -> ColumnReader.TEXT;
        };
    }

    /** Without a cast a key table has no types, and HSQLDB rounds 1.5 to fit an integer column. */
    @Override
    public @Nullable String castOf(@Nullable ColumnInfo column, FieldType type, @Nullable Object value) {
        return switch (type) {
            case Decimal size -> "DECIMAL(" + size.precision() + ", " + size.scale() + ")";
            case Scalar.BOOLEAN -> "BOOLEAN";
            case Scalar.INT -> "INTEGER";
            case Scalar.LONG -> "BIGINT";
            case Scalar.FLOAT -> "REAL";
            case Scalar.DOUBLE -> "DOUBLE PRECISION";
            case Scalar.BYTES -> "VARBINARY(" + LONG_TEXT + ")";
            case Scalar.DATE -> "DATE";
            case Scalar.TIME -> "TIME(9)";
            case Scalar.TIMESTAMP -> "TIMESTAMP(9)";
            case Scalar.INSTANT -> "TIMESTAMP(9) WITH TIME ZONE";
            default -> {
                if (column != null && column.isUuid()) {
                    yield "UUID";
                }
                // H2 finds an index for LIKE only with a bare parameter.
                yield column == null && h2 ? null : "VARCHAR(" + LONG_TEXT + ")";
            }
        };
    }

    /** HSQLDB cuts a UNION to the limit before it sorts it, which would make another row the first. */
    @Override
    public int maxRows(int rows) {
        return h2 || rows > 1 ? rows : 0;
    }
}
