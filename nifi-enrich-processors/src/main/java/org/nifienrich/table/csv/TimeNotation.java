package org.nifienrich.table.csv;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times as they are commonly written. The two notations differ only on a date such as 03/04/2024: with the
 * year first, with dots or with the month's name, a date has one reading.
 */
record TimeNotation(CellType type, boolean monthFirst) implements Notation {
    private static final String CLOCK =
            "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
                    + "(?:\\h?(?<half>[AP])\\.?M\\.?)?";
    private static final String CLOCK_AND_ZONE =
            "(?:(?:T|,?\\h+)" + CLOCK + "(?:\\h?(?<zone>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?))?)?";
    private static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern EPOCH_MILLIS = Pattern.compile("\\d{13}");
    private static final Pattern EITHER_WAY =
            date("(?<first>\\d{1,2})(?<mark>[-/])(?<next>\\d{1,2})\\k<mark>(?<year>\\d{4})");
    private static final List<Pattern> ONE_WAY = List.of(
            date("(?<year>\\d{4})[-/.](?<month>\\d{1,2})[-/.](?<day>\\d{1,2})"),
            date("(?<year>(?:19|20|99)\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)"),
            date("(?<day>\\d{1,2})\\. ?(?<month>\\d{1,2})\\. ?(?<year>\\d{4})"),
            date("(?<day>\\d{1,2})\\.?[-/ ]?(?<month>[a-z]{3,9})\\.?[-/ ]?(?<year>\\d{4})"),
            date("(?<month>[a-z]{3,9})\\.? (?<day>\\d{1,2}),? (?<year>\\d{4})"));
    private static final int NANO_DIGITS = 9;
    private static final int HALF_DAY = 12;

    static List<Notation> usual(CellType type) {
        return type == CellType.TIME
                ? List.of(new TimeNotation(type, false))
                : List.of(new TimeNotation(type, false), new TimeNotation(type, true));
    }

    private static Pattern date(String day) {
        return Pattern.compile(day + CLOCK_AND_ZONE, Pattern.CASE_INSENSITIVE);
    }

    @Override
    public @Nullable Object read(String text) {
        try {
            if (type == CellType.TIME) {
                Matcher time = TIME.matcher(text);
                return time.matches() ? clockOf(time) : null;
            }
            for (Pattern spelling : ONE_WAY) {
                Matcher date = spelling.matcher(text);
                if (date.matches()) {
                    return valueOf(date, "month", "day");
                }
            }
            Matcher date = EITHER_WAY.matcher(text);
            if (date.matches()) {
                return monthFirst ? valueOf(date, "first", "next") : valueOf(date, "next", "first");
            }
            boolean millis =
                    type == CellType.TIMESTAMP && EPOCH_MILLIS.matcher(text).matches();
            return millis ? Instant.ofEpochMilli(Long.parseLong(text)) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    @Override
    public String formatFor(String text) {
        Matcher date = EITHER_WAY.matcher(text);
        if (!date.matches()) {
            throw new IllegalArgumentException("Only a date that reads either way needs a format");
        }
        String format = String.join(date.group("mark"), monthFirst ? "MM" : "dd", monthFirst ? "dd" : "MM", "yyyy");
        if (date.group("hour") == null) {
            return format;
        }
        return format
                + (date.group("half") == null ? " HH:mm" : " hh:mm")
                + (date.group("second") == null ? "" : ":ss")
                + (date.group("fraction") == null
                        ? ""
                        : "." + "S".repeat(date.group("fraction").length()))
                + (date.group("half") == null ? "" : " a");
    }

    private @Nullable Object valueOf(Matcher date, String month, String day) {
        LocalDateTime time = LocalDate.of(number(date, "year"), monthOf(date.group(month)), number(date, day))
                .atTime(date.group("hour") == null ? LocalTime.MIDNIGHT : clockOf(date));
        if (type == CellType.DATE) {
            return time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : null;
        }
        String zone = date.group("zone");
        return zone == null
                ? time
                : time.atZone(ZoneId.of(zone.toUpperCase(Locale.ROOT))).toInstant();
    }

    private static Month monthOf(String written) {
        if (StringUtils.isNumeric(written)) {
            return Month.of(Integer.parseInt(written));
        }
        return Stream.of(Month.values())
                .filter(month -> Strings.CI.startsWith(month.name(), written))
                .findFirst()
                .orElseThrow(() -> new DateTimeException("No month is named " + written));
    }

    private static LocalTime clockOf(Matcher clock) {
        int hour = number(clock, "hour");
        if (clock.group("half") != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % HALF_DAY
                    + (clock.group("half").equalsIgnoreCase("P") ? HALF_DAY : 0);
        }
        String nanos = StringUtils.rightPad(Objects.toString(clock.group("fraction"), ""), NANO_DIGITS, '0');
        return LocalTime.of(hour, number(clock, "minute"), number(clock, "second"), Integer.parseInt(nanos));
    }

    private static int number(Matcher parts, String name) {
        return NumberUtils.toInt(parts.group(name));
    }
}
