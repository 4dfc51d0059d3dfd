package org.nifienrich.jdbc.dialect;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.template.SqlStyle;

/** SQLite, where any column can hold any value, and a declared type is a name that says what is meant. */
final class SqliteDialect extends Dialect {
    private static final int BUSY = 5;
    private static final int LOCKED = 6;
    private static final int INTERRUPTED = 9;

    SqliteDialect() {
        super(SqlStyle.BRACKETS, BatchSyntax.SELECTS, "", 32_766, Trait.EMBEDDED);
    }

    @Override
    public ColumnReader reader(ColumnInfo column) {
        return ColumnReader.converting(typeOf(column), ResultSet::getObject);
    }

    /** SQLite's rules of affinity, and the usual names for what it has no type for. An expression has no name. */
    private static FieldType typeOf(ColumnInfo column) {
        String name = column.lowerCaseType();
        if (name.contains("int")) {
            return Scalar.LONG;
        }
        if (StringUtils.indexOfAny(name, "char", "clob", "text", "uuid", "json") >= 0) {
            return Scalar.TEXT;
        }
        return switch (name) {
            case "blob" -> Scalar.BYTES;
            case "real", "float", "double", "double precision" -> Scalar.DOUBLE;
            case "boolean", "bool" -> Scalar.BOOLEAN;
            case "date" -> Scalar.DATE;
            case "time" -> Scalar.TIME;
            case "datetime", "timestamp" -> Scalar.TIMESTAMP;
            case "decimal" -> Decimal.UNSIZED;
            case "numeric" -> column.precision() > 0 ? Decimal.UNSIZED : Scalar.ANY;
            default -> Scalar.ANY;
        };
    }

    @Override
    public boolean holdsAnyText(ColumnInfo column) {
        return true;
    }

    /** Times are text, as SQLite's own functions write it. */
    @Override
    public void bind(PreparedStatement statement, int index, ValueBinding binding, @Nullable Object value)
            throws SQLException {
        switch (value) {
            case Temporal time -> statement.setString(index, MySqlDialect.text(time));
            case BigDecimal number
            when number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE ->
                statement.setLong(index, number.longValue());
            case BigDecimal number -> statement.setDouble(index, number.doubleValue());
            case null, default -> super.bind(statement, index, binding, value);
        }
    }

    @Override
    public Fault classify(SQLException failure) {
        return switch (failure.getErrorCode()) {
            case BUSY, LOCKED, INTERRUPTED -> Fault.TRANSIENT;
            default -> super.classify(failure);
        };
    }
}
