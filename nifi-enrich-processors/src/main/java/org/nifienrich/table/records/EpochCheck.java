package org.nifienrich.table.records;

import java.io.IOException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.nifi.serialization.MalformedRecordException;
import org.apache.nifi.serialization.RecordReader;
import org.apache.nifi.serialization.record.Record;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.table.content.ContentFault;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/**
 * Refuses dates and times that a reader has made from numbers in another unit. NiFi's readers take a whole number for
 * milliseconds, so 20240105 and epoch seconds silently become January 1970.
 */
final class EpochCheck {
    /** Milliseconds with fewer than eleven digits, which reach to April 1970, and a day for the time zone. */
    private static final long NEAR_1970 = 10_000_000_000L + Duration.ofDays(1).toMillis();
    /** As milliseconds, the epoch seconds of the years 2001 to 2039 fall between 12 and 26 January 1970. */
    private static final long LEAST_SECONDS = 900_000_000L;

    private static final long MOST_SECONDS = 2_200_000_000L;
    private static final long AFTER_9999 =
            Instant.parse("+10001-01-01T00:00:00Z").toEpochMilli();

    private final Map<String, LongSummaryStatistics> millis = new LinkedHashMap<>();
    private final Set<String> doubtful = new TreeSet<>();

    @SuppressWarnings("JavaUtilDate") // NiFi's dates and timestamps are of this class.
    void follow(String column, @Nullable Object value) throws ContentFault {
        if (value instanceof java.sql.Date || value instanceof Timestamp) {
            long time = ((Date) value).getTime();
            millis.computeIfAbsent(column, added -> new LongSummaryStatistics()).accept(time);
            if (time > AFTER_9999) {
                throw misread(column, "has a time after the year 9999");
            }
            if (Math.abs(time) < NEAR_1970) {
                doubtful.add(column);
            }
        }
    }

    /** Whether some value is near 1970. Real ones are too, such as a birthday, so they need a second look. */
    boolean hasDoubts() {
        return !doubtful.isEmpty();
    }

    /** Reads the records again without the reader's conversions, which shows the numbers in JSON as they are written. */
    void settle(RecordReader reader) throws IOException, MalformedRecordException, ContentFault {
        for (Record raw = reader.nextRecord(false, false); raw != null; raw = reader.nextRecord(false, false)) {
            for (String column : doubtful) {
                if (raw.getValue(column) instanceof Number number && !isClearlyMilliseconds(number)) {
                    throw misread(column, "has the number " + number);
                }
            }
        }
        // Readers convert digits in text even when asked not to, so those show only in the column as a whole.
        for (Map.Entry<String, LongSummaryStatistics> column : millis.entrySet()) {
            if (column.getValue().getMin() > LEAST_SECONDS && column.getValue().getMax() < MOST_SECONDS) {
                throw misread(column.getKey(), "has only times in January 1970");
            }
        }
    }

    private static boolean isClearlyMilliseconds(Number number) {
        try {
            return Instant.ofEpochMilli(number.longValue())
                    .equals(Values.convert(number, Scalar.INSTANT, EpochUnit.DETECT));
        } catch (InvalidValueException e) {
            return false;
        }
    }

    private static ContentFault misread(String column, String evidence) {
        return new ContentFault(
                ("the column %s %s, and Record Reader takes a whole number in a date or timestamp field for epoch"
                                + " milliseconds. Make the field a long in the reader's schema, or write its values as dates")
                        .formatted(column, evidence));
    }
}
