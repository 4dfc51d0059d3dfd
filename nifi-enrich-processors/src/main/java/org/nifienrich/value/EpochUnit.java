package org.nifienrich.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** What a number means where a date or a time is needed. */
public enum EpochUnit {
    DETECT,
    SECONDS,
    MILLISECONDS;

    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
    private static final long ELEVEN_DIGITS = 10_000_000_000L;
    private static final long SIXTEEN_DIGITS = 1_000_000_000_000_000L;

    Instant instantOf(BigDecimal number) throws InvalidValueException {
        try {
            return switch (this) {
                case SECONDS -> ofSeconds(number);
                case MILLISECONDS -> ofSeconds(number.movePointLeft(3));
                case DETECT -> detect(number.longValueExact());
            };
        } catch (ArithmeticException | DateTimeException e) {
            throw InvalidValueException.isNot(
                    number,
                    this == DETECT
                            ? "clearly a day such as 20240131 or epoch milliseconds. Set Epoch Unit to say what it counts"
                            : "a time in this Epoch Unit");
        }
    }

    /** Milliseconds near 1970 have few digits, but a date that NiFi wrote so is a whole number of days. */
    private static Instant detect(long number) {
        long size = Math.absExact(number);
        if (size < ELEVEN_DIGITS ? number % DAY_MILLIS == 0 : size < SIXTEEN_DIGITS) {
            return Instant.ofEpochMilli(number);
        }
        if (number < 1000_01_01 || number > 9999_12_31) {
            throw new DateTimeException("It has not eight digits");
        }
        return LocalDate.of((int) number / 10_000, (int) number / 100 % 100, (int) number % 100)
                .atStartOfDay()
                .toInstant(ZoneOffset.UTC);
    }

    private static Instant ofSeconds(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return Instant.ofEpochSecond(
                whole.longValueExact(),
                seconds.subtract(whole).movePointRight(9).longValue());
    }
}
