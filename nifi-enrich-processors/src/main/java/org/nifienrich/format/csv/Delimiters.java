package org.nifienrich.format.csv;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The Delimiter property, which Record Format CSV and CsvLookupTable share. */
public final class Delimiters {
    /** Those that are tried when neither the property nor the file names one. */
    public static final List<Character> USUAL = List.of(',', ';', '\t', '|');

    public static final String DESCRIPTION = "The character between cells; write a tab as \\t. Empty takes the one on a"
            + " sep= line, or else the comma, semicolon, tab or bar that the first rows show.";

    private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([^\"])\"?\\1*[,; ]*");

    private Delimiters() {}

    /** Reads the property, and throws IllegalArgumentException when it is invalid. */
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

    /** The delimiter that a file's first line names for Excel, as in {@code sep=;}. */
    public static Optional<Character> announcedBy(String firstLine) {
        Matcher line = SEP_LINE.matcher(firstLine);
        return line.matches() ? Optional.of(line.group(1).charAt(0)) : Optional.empty();
    }

    /** For a message. */
    public static String shown(char delimiter) {
        return delimiter == '\t' ? "a tab" : "'" + delimiter + "'";
    }
}
