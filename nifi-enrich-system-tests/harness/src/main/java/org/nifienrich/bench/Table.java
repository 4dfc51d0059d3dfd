package org.nifienrich.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table of docs/performance.md, which stands between {@code <!-- section -->} and {@code <!-- end -->}.
 *
 * @param names of all its rows, in their order; a name is a row's first cells
 */
record Table(String section, String header, List<String> names) {
    static final Path PAGE = Path.of("docs", "performance.md");

    /** Three digits, but two below 100. */
    static String round(double value) {
        BigDecimal rounded = new BigDecimal(value, new MathContext(value >= 100 ? 3 : 2)).stripTrailingZeros();
        return rounded.scale() > 0 ? rounded.toPlainString() : String.format(Locale.ROOT, "%,d", rounded.longValue());
    }

    static String judged(String figure, boolean met) {
        return met ? figure : figure + " (short)";
    }

    /** The rows that the page has. */
    List<String> rows() throws IOException {
        return inOrder(place(Files.readString(PAGE)).group(1).lines().toList());
    }

    /** Puts a row on the page, in place of the one with its name. */
    void write(String row) throws IOException {
        List<String> rows =
                inOrder(Stream.concat(Stream.of(row), rows().stream()).toList());
        String text = rows.stream().collect(Collectors.joining("\n", header + "\n", "\n"));
        String page = Files.readString(PAGE);
        Matcher place = place(page);
        Files.writeString(PAGE, page.substring(0, place.start(1)) + text + page.substring(place.end(1)));
    }

    private List<String> inOrder(List<String> rows) {
        return names.stream()
                .flatMap(name -> rows.stream()
                        .filter(row -> row.startsWith("| " + name + " |"))
                        .limit(1))
                .toList();
    }

    private Matcher place(String page) throws IOException {
        Matcher place = Pattern.compile("(?s)<!-- " + section + " -->\n(.*?)<!-- end -->")
                .matcher(page);
        if (!place.find()) {
            throw new IOException(PAGE + " has no section " + section);
        }
        return place;
    }
}
