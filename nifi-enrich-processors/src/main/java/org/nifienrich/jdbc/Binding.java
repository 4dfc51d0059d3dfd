package org.nifienrich.jdbc;

import java.math.BigDecimal;
import java.sql.Types;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.Scalar;

/**
 * How a value travels to the database. Keys whose bindings are equal can share a statement.
 *
 * @param column what the value is compared with directly, if anything
 * @param cast the SQL type to cast the parameter to, if the driver's own would not do
 */
record Binding(
        @Nullable ColumnInfo column,
        FieldType type,
        @Nullable String cast) {
    static final Binding TEXT = new Binding(null, Scalar.TEXT, null);

    /** Not bound at all, but written into the statement. */
    static final Binding NULL_LITERAL = new Binding(null, Scalar.ANY, "NULL");

    /** A mark that gets no value: a procedure's OUT parameter, or one whose type the server is asked for. */
    static final Binding UNBOUND = new Binding(new ColumnInfo("", Types.OTHER, "", 0, 0), Scalar.ANY, null);

    String marker() {
        return cast == null ? "?" : "CAST(? AS " + cast + ")";
    }

    int jdbcType() {
        return switch (type) {
            case Decimal decimal -> Types.DECIMAL;
            case Scalar.BOOLEAN -> Types.BOOLEAN;
            case Scalar.INT -> Types.INTEGER;
            case Scalar.LONG -> Types.BIGINT;
            case Scalar.FLOAT -> Types.REAL;
            case Scalar.DOUBLE -> Types.DOUBLE;
            case Scalar.BYTES -> Types.VARBINARY;
            case Scalar.DATE -> Types.DATE;
            case Scalar.TIME -> Types.TIME;
            case Scalar.TIMESTAMP -> Types.TIMESTAMP;
            case Scalar.INSTANT -> Types.TIMESTAMP_WITH_TIMEZONE;
            default -> Types.VARCHAR;
        };
    }

    /** The least precision of a DECIMAL that holds the number. */
    static int digitsOf(BigDecimal number) {
        return Math.max(number.precision() - number.scale(), 0) + Math.max(number.scale(), 0);
    }
}
