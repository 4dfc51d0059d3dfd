package org.nifienrich.jdbc.dialect;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.Values;

/**
 * A database that has no dialect of its own. It keeps to the calls that every driver has: Derby, Snowflake and Trino
 * refuse some or all of the java.time classes. Times are sent as text with a cast, which no driver shifts to another zone.
 */
class GenericDialect extends Dialect {
    private static final ColumnReader DATE =
            new ColumnReader(Scalar.DATE, ResultSet::getDate).then(day -> ((Date) day).toLocalDate());

    /** A java.sql.Time would lose the fraction of a second. */
    private static final ColumnReader TIME = ColumnReader.converting(Scalar.TIME, ResultSet::getString);

    private static final ColumnReader INSTANT =
            new ColumnReader(Scalar.INSTANT, ResultSet::getTimestamp).then(time -> ((Timestamp) time).toInstant());

    GenericDialect() {
        super(SqlStyle.STANDARD, BatchSyntax.COPIES, FROM_VALUES, FEW_PARAMETERS);
    }

    @Override
    public ColumnReader reader(ColumnInfo column) {
        ColumnReader standard = super.reader(column);
        return switch (standard.type()) {
            case Scalar.DATE -> DATE;
            case Scalar.TIME -> TIME;
            // Snowflake gives its times with a zone the JDBC type of those without.
            case Scalar.TIMESTAMP -> column.lowerCaseType().endsWith("tz") ? INSTANT : ColumnReader.TIMESTAMP_IN_UTC;
            case Scalar.INSTANT -> INSTANT;
            default -> standard;
        };
    }

    /** The column's own name for its type is one that the database knows. With Trino's digits, it would round the value. */
    @Override
    public @Nullable String castOf(@Nullable ColumnInfo column, FieldType type, @Nullable Object value) {
        String standard = switch (type) {
            case Scalar.DATE -> "DATE";
            case Scalar.TIME -> "TIME";
            case Scalar.TIMESTAMP -> "TIMESTAMP";
            case Scalar.INSTANT -> "TIMESTAMP WITH TIME ZONE";
            default -> null;
        };
        return standard == null || column == null ? standard : column.typeName().replaceFirst("\\(\\d", "(9");
    }

    @Override
    public void bind(PreparedStatement statement, int index, ValueBinding binding, @Nullable Object value)
            throws SQLException {
        switch (value) {
            case Instant instant -> statement.setString(index, MySqlDialect.text(instant) + "+00:00");
            case Temporal time -> statement.setString(index, Values.text(time).replace('T', ' '));
            case Integer number -> statement.setInt(index, number);
            case Float number -> statement.setFloat(index, number);
            case Double number -> statement.setDouble(index, number);
            case null -> statement.setNull(index, binding.cast() == null ? binding.jdbcType() : Types.VARCHAR);
            default -> super.bind(statement, index, binding, value);
        }
    }

    @Override
    public Optional<SqlTemplate> limitToOneRow(SqlTemplate query) {
        return Optional.empty();
    }
}
