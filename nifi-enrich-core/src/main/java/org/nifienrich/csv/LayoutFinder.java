package org.nifienrich.csv;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.value.Json;

/** Settles what the user has left open about a file's layout: its delimiter, its comments and where its table starts. */
public final class LayoutFinder {
    /** How much of a file's top is worth looking at. */
    public static final int ENOUGH_CHARACTERS = 1 << 20;

    /** A quoted cell, whichever of the usual delimiters stand around it. The end of the top may cut it off. */
    private static final Pattern QUOTED =
            Pattern.compile("(?<![^\\r\\n,;\\t|]) *+\"(?:[^\"]++|\"\")*+(?:\" *+(?![^\\r\\n,;\\t|])|\\z)");

    private static final CharMatcher STRUCTURE = CharMatcher.anyOf("\r\n,;\t|");

    private final LayoutHints hints;
    private final String text;
    private final Opening opening;

    private LayoutFinder(String text, LayoutHints hints) {
        this.text = text;
        this.hints = hints;
        opening = new Opening(text, hints);
    }

    /**
     * Throws ContentException, with a message that starts in lower case, when there is no table or two ways to read it.
     *
     * @param top the start of the file, without a byte-order mark
     * @param whole whether the file ends there
     */
    public static CsvLayout find(String top, boolean whole, LayoutHints hints) throws IOException {
        int lastBreak = whole ? -1 : StringUtils.lastIndexOfAny(top, "\n", "\r");
        LayoutFinder finder = new LayoutFinder(lastBreak < 0 ? top : top.substring(0, lastBreak + 1), hints);
        Optional<CsvLayout> declared = finder.opening.declaredLayout();
        return declared.isPresent() ? declared.get() : finder.search();
    }

    private CsvLayout search() throws IOException {
        Optional<Character> known = hints.delimiter().or(opening::announcedDelimiter);
        SampleRows sample = sample(text, known.isPresent() ? known.get() : bestDelimiter());
        return sample.layout(comments(sample.width() == 1 || hints.isList(), sample.rowsStartWithHash()));
    }

    private char bestDelimiter() throws IOException {
        String evidence = withoutQuotedStructure();
        Map<Character, SampleRows> samples = new LinkedHashMap<>();
        for (char delimiter : Delimiters.USUAL) {
            samples.put(delimiter, sample(evidence, delimiter));
        }
        if (samples.values().stream().anyMatch(SampleRows::namesColumns)) {
            samples.values().removeIf(sample -> !sample.namesColumns());
        }
        char fallback = samples.keySet().iterator().next();
        samples.values().removeIf(sample -> !sample.isSplit());
        int bestFit = samples.values().stream().mapToInt(SampleRows::fit).max().orElse(0);
        List<Character> best = Maps.filterValues(samples, sample -> sample.fit() == bestFit).keySet().stream()
                .sorted()
                .toList();
        if (best.size() > 1) {
            long line = samples.values().stream()
                    .mapToLong(SampleRows::firstLine)
                    .max()
                    .orElseThrow();
            throw Lines.fault(
                    line,
                    "the cells could be separated by %s or by %s. Set Delimiter"
                            .formatted(Json.write(best.getFirst()), Json.write(best.get(1))));
        }
        return best.isEmpty() ? fallback : best.getFirst();
    }

    /** Under a wrong delimiter the quotes of a cell are text, and a table inside it would pass for the file's own. */
    private String withoutQuotedStructure() {
        if (hints.quote().orElse(CsvSyntax.USUAL_QUOTE) != CsvSyntax.USUAL_QUOTE || text.indexOf('"') < 0) {
            return text;
        }
        String rows = text.lines().skip(opening.length()).collect(Collectors.joining("\n"));
        return "\n".repeat(opening.length())
                + QUOTED.matcher(rows)
                        .replaceAll(cell -> Matcher.quoteReplacement(STRUCTURE.replaceFrom(cell.group(), ' ')));
    }

    private SampleRows sample(String rows, char delimiter) throws IOException {
        CsvSyntax syntax = new CsvSyntax(
                delimiter,
                hints.quote().orElse(CsvSyntax.USUAL_QUOTE),
                opening.length(),
                comments(hints.isList(), true));
        SampleRows sample = new SampleRows(rows, opening, syntax, hints);
        boolean mayBeUnquoted = delimiter == '\t' && hints.quote().isEmpty();
        return sample.isMalformed() && mayBeUnquoted ? new SampleRows(rows, opening, syntax.unquoted(), hints) : sample;
    }

    private Comments comments(boolean list, boolean rowsStartWithHash) {
        if (hints.commentMarker().isPresent()) {
            String marker = hints.commentMarker().get();
            return marker.isEmpty() ? Comments.NONE : new Comments(marker, Comments.Rule.ANYWHERE, false, "");
        }
        if (!opening.hasComments() && !hints.isList()) {
            return Comments.NONE;
        }
        Comments.Rule marked = list ? Comments.Rule.EVERY_LINE : Comments.Rule.DOUBTFUL;
        // A hosts file need not open with a comment to have entries that are commented out.
        boolean expected = opening.hasComments() || hints.hasWords();
        return new Comments(
                Comments.HASH, expected && !rowsStartWithHash ? marked : Comments.Rule.UNLIKE_ROWS, list, "");
    }
}
