package org.nifienrich.template;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One column of Order By. */
public record SortKey(String column, boolean descending, Nulls nulls) {
    private static final Pattern KEY = Pattern.compile("(?i)(?:(?:" + SqlNames.NAME + ")\\.)?(?<column>" + SqlNames.NAME
            + ")(?:\\s+(?<direction>ASC|DESC))?(?:\\s+NULLS\\s+(?<nulls>FIRST|LAST))?");

    public enum Nulls {
        /** Wherever the source puts them. */
        DEFAULT,
        FIRST,
        LAST
    }

    /** Reads {@code valid_from DESC, table."Ship To" NULLS LAST}. */
    public static List<SortKey> parse(@Nullable String orderBy) {
        return Lists.split(orderBy).stream().map(SortKey::parseOne).toList();
    }

    private static SortKey parseOne(String text) {
        Matcher key = KEY.matcher(text);
        if (!key.matches()) {
            throw new IllegalArgumentException(
                    "'" + text
                            + "' is not a column with an optional direction, such as valid_from DESC or \"Ship To\" NULLS LAST");
        }
        String nulls = key.group("nulls");
        return new SortKey(
                SqlNames.unquote(key.group("column")),
                "DESC".equalsIgnoreCase(key.group("direction")),
                nulls == null ? Nulls.DEFAULT : Nulls.valueOf(nulls.toUpperCase(Locale.ROOT)));
    }
}
