package org.nifienrich.csv;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The rules of the Delimiter property, which CSV tables and CSV FlowFiles share. */
public final class Delimiters {
    public static final String DESCRIPTION = "The character between cells; write a tab as \\t. Empty takes the one on a"
            + " sep= line, or else the comma, semicolon, tab or bar that the first rows show.";

    /** Stands for a run of spaces and tabs. Unicode keeps this character out of text. */
    public static final char WHITESPACE = '\uFDD0';

    /** The candidates when neither the property nor a sep= line names one. The first is the fallback. */
    static final List<Character> USUAL = List.of(',', ';', '\t', '|');

    private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([^\"])\"?\\1*+[,; ]*");

    private Delimiters() {}

    /** Reads the property's value, and throws IllegalArgumentException for one that is not a delimiter. */
    public static Optional<Character> parse(@Nullable String written) {
        if (written == null || written.isEmpty()) {
            return Optional.empty();
        }
        String text = written.length() == 1 ? written : written.strip();
        if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
            return Optional.of('\t');
        }
        if (text.length() != 1 || StringUtils.containsAny(text, "\"\r\n")) {
            throw new IllegalArgumentException("Write one character other than a quote, or \\t for a tab");
        }
        return Optional.of(text.charAt(0));
    }

    /** As {@link #parse}, but a table may also be split at whitespace. */
    public static Optional<Character> parseForTable(@Nullable String written) {
        return StringUtils.stripToEmpty(written).equalsIgnoreCase("whitespace")
                ? Optional.of(WHITESPACE)
                : parse(written);
    }

    /** The delimiter that a first line such as Excel's {@code sep=;} names. The line comes without its line end. */
    static Optional<Character> announcedBy(String firstLine) {
        Matcher line = SEP_LINE.matcher(firstLine);
        return line.matches() ? Optional.of(line.group(1).charAt(0)) : Optional.empty();
    }
}
