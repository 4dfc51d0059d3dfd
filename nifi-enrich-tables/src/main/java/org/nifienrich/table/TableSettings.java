package org.nifienrich.table;

import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.PropertyValue;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.processor.util.StandardValidators;
import org.nifienrich.component.PropertyText;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.store.StorageFolder;
import org.nifienrich.value.Json;

/**
 * The properties that every loaded table has.
 *
 * @param fingerprint a digest of the properties that decide its rows
 */
public record TableSettings(Optional<Duration> interval, int minimumRows, String maxSize, String fingerprint) {
    public static final PropertyDescriptor REFRESH_INTERVAL = new PropertyDescriptor.Builder()
            .name("Refresh Interval")
            .description("How long after one load the table is loaded again, such as 10 mins. Lookups go on meanwhile,"
                    + " and a refresh that fails keeps the last good table. Empty loads it once, on enabling.")
            .addValidator(StandardValidators.createTimePeriodValidator(
                    1, TimeUnit.MILLISECONDS, Long.MAX_VALUE, TimeUnit.NANOSECONDS))
            .build();

    private static final PropertyDescriptor MINIMUM_ROWS = new PropertyDescriptor.Builder()
            .name("Minimum Rows")
            .description(
                    "A load or refresh with fewer rows fails, so that a source that was emptied by mistake leaves the last good table.")
            .required(true)
            .defaultValue("0")
            .addValidator(StandardValidators.NON_NEGATIVE_INTEGER_VALIDATOR)
            .build();

    /** Those that come last on the canvas. */
    static final List<PropertyDescriptor> LIMITS = List.of(MINIMUM_ROWS, StorageFolder.PROPERTY, SizeLimit.PROPERTY);

    static TableSettings of(ConfigurationContext context, Predicate<PropertyDescriptor> decidesRows) {
        Map<String, String> decisive = new TreeMap<>();
        for (PropertyDescriptor property : context.getProperties().keySet()) {
            PropertyValue value = context.getProperty(property);
            if (value.isSet()
                    && decidesRows.test(property)
                    && !property.equals(REFRESH_INTERVAL)
                    && !LIMITS.contains(property)) {
                decisive.put(
                        property.getName(),
                        property.isExpressionLanguageSupported() ? steadyTextOf(value) : value.getValue());
            }
        }
        return new TableSettings(
                Optional.ofNullable(context.getProperty(REFRESH_INTERVAL).asDuration()),
                context.getProperty(MINIMUM_ROWS).asInteger(),
                context.getProperty(SizeLimit.PROPERTY).getValue(),
                Hashing.sha256().hashUnencodedChars(Json.write(decisive)).toString());
    }

    SizeLimit newLimit() {
        return SizeLimit.parse(maxSize);
    }

    void requireRows(long rows) throws LookupException {
        if (rows < minimumRows) {
            throw LookupException.rejected(String.format(
                    Locale.ROOT, "It has %,d row%s, and Minimum Rows is %,d", rows, rows == 1 ? "" : "s", minimumRows));
        }
    }

    /** Yesterday's table is still this service's when an expression such as {@code ${now()}} has moved on. */
    private static String steadyTextOf(PropertyValue value) {
        try {
            PropertyText text = new PropertyText(value);
            return text.changes() ? value.getValue() : value.getValue() + "\n" + text.now();
        } catch (RuntimeException e) {
            // A pasted table is data, in which ${ need not start an expression.
            return value.getValue();
        }
    }
}
