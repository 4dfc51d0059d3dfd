package org.nifienrich.table.jdbc;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.processor.util.StandardValidators;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.PropertyText;
import org.nifienrich.csv.ColumnNames;
import org.nifienrich.jdbc.PlainQuery;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.ChangeSource;
import org.nifienrich.table.TableSettings;
import org.nifienrich.table.criteria.ColumnPath;
import org.nifienrich.value.Names;

/** The properties by which a DatabaseLookupTable follows changes, and the columns that they name. */
record ChangeColumns(
        ChangeSource.Settings settings, @Nullable String deletedColumn) {
    private static final PropertyDescriptor CHANGE_COLUMN = new PropertyDescriptor.Builder()
            .name("Change Column")
            .description(
                    "A column of the query, such as updated_at, whose time or number grows whenever a row is written. Changed rows then show"
                            + " within seconds, without a full load. Give it an index. It needs Key Columns and a Refresh Interval.")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();

    private static final PropertyDescriptor KEY_COLUMNS = Descriptors.parsed(
                    "Key Columns",
                    "The columns that make a row the same row, such as: tenant, id. They must be unique, and never null.",
                    ColumnNames::parse)
            .required(true)
            .dependsOn(CHANGE_COLUMN)
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();

    private static final PropertyDescriptor DELETED_COLUMN = new PropertyDescriptor.Builder()
            .name("Deleted Column")
            .description(
                    "A row where this column is true, or a time, is gone. A row that is deleted outright goes at the next full load.")
            .dependsOn(CHANGE_COLUMN)
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();

    static final PropertyDescriptor INTERVAL = new PropertyDescriptor.Builder()
            .name("Change Interval")
            .description("How often the database is asked for changed rows.")
            .required(true)
            .defaultValue("5 secs")
            .dependsOn(CHANGE_COLUMN)
            .addValidator(StandardValidators.createTimePeriodValidator(1, TimeUnit.MILLISECONDS, 365, TimeUnit.DAYS))
            .build();

    static final PropertyDescriptor OVERLAP = new PropertyDescriptor.Builder()
            .name("Change Overlap")
            .description(
                    "Each question reaches back to where the last change stood this long ago. Make it longer than the longest transaction"
                            + " that writes rows; one that commits later shows at the next full load.")
            .required(true)
            .defaultValue("1 min")
            .dependsOn(CHANGE_COLUMN)
            .addValidator(StandardValidators.createTimePeriodValidator(0, TimeUnit.MILLISECONDS, 365, TimeUnit.DAYS))
            .build();

    static final List<PropertyDescriptor> PROPERTIES =
            List.of(CHANGE_COLUMN, KEY_COLUMNS, DELETED_COLUMN, INTERVAL, OVERLAP);

    static Optional<ChangeColumns> of(PropertyContext context) {
        if (!context.getProperty(CHANGE_COLUMN).isSet()) {
            return Optional.empty();
        }
        return Optional.of(new ChangeColumns(
                new ChangeSource.Settings(
                        ColumnNames.parse(context.getProperty(KEY_COLUMNS).getValue()),
                        context.getProperty(CHANGE_COLUMN).getValue().strip(),
                        context.getProperty(INTERVAL).asDuration(),
                        context.getProperty(OVERLAP).asDuration()),
                StringUtils.strip(context.getProperty(DELETED_COLUMN).getValue())));
    }

    static List<ValidationResult> validate(ValidationContext context, PropertyDescriptor query) {
        if (!context.getProperty(CHANGE_COLUMN).isSet()) {
            return List.of();
        }
        if (!context.getProperty(TableSettings.REFRESH_INTERVAL).isSet()) {
            return List.of(
                    Checks.invalid(
                            TableSettings.REFRESH_INTERVAL.getName(),
                            "Change Column needs it, since only a full load sees the rows that were deleted outright. Set it to 1 day, for example"));
        }
        return PlainQuery.isOrdered(new PropertyText(context.getProperty(query)).now())
                ? List.of(
                        Checks.invalid(
                                query.getName(),
                                "with Change Column, changed rows come last whatever ORDER BY says. Use LookupEnrich's Order By in its place"))
                : List.of();
    }

    /** The position of the change column. A day is too coarse to tell a row from those written before it. */
    int changeColumnIn(FieldType.Struct rowType) throws LookupException {
        return positionOf(
                CHANGE_COLUMN,
                settings.changeColumn(),
                rowType,
                Set.of(Scalar.TIMESTAMP, Scalar.INSTANT),
                "a timestamp or a number");
    }

    /** Tells which rows are gone. Many databases have numbers for true and false. */
    Predicate<@Nullable Object[]> deletedIn(FieldType.Struct rowType) throws LookupException {
        if (deletedColumn == null) {
            return cells -> false;
        }
        int column = positionOf(
                DELETED_COLUMN,
                deletedColumn,
                rowType,
                Set.of(Scalar.BOOLEAN, Scalar.DATE, Scalar.TIMESTAMP, Scalar.INSTANT),
                "a boolean, a number or a time");
        return cells -> cells[column] instanceof Number number
                ? number.doubleValue() != 0
                : cells[column] != null && !Boolean.FALSE.equals(cells[column]);
    }

    private static int positionOf(
            PropertyDescriptor property,
            String name,
            FieldType.Struct rowType,
            Set<FieldType> besideNumbers,
            String wanted)
            throws LookupException {
        FieldType type;
        try {
            type = ColumnPath.of(name).typeIn(rowType);
        } catch (IllegalArgumentException e) {
            throw LookupException.rejected(property.getName() + ": " + e.getMessage());
        }
        if (!(besideNumbers.contains(type)
                || type == Scalar.INT
                || type == Scalar.LONG
                || type instanceof FieldType.Decimal)) {
            throw LookupException.rejected("%s must be %s, but %s is %s. Name another column, or make one in Query"
                    .formatted(property.getName(), wanted, name, type));
        }
        return Names.indexOf(rowType.names(), name);
    }
}
