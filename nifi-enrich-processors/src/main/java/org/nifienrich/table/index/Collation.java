package org.nifienrich.table.index;

import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** Which differences in a column's text its source overlooks when it compares. */
public enum Collation {
    EXACT,
    IGNORING_CASE,
    /** As SQL's CHAR, which pads its values with spaces. */
    IGNORING_PADDING;

    String apply(String text) {
        return switch (this) {
            case EXACT -> text;
            case IGNORING_CASE -> text.toLowerCase(Locale.ROOT);
            case IGNORING_PADDING -> StringUtils.stripEnd(text, " ");
        };
    }
}
