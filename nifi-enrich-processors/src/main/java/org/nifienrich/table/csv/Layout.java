package org.nifienrich.table.csv;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * Where the table is in a file, as its first rows show.
 *
 * @param header empty when Has Header Row is false
 * @param lastSkipped the line on which the last row before the data starts, or 0
 */
record Layout(char delimiter, Optional<Line> header, long lastSkipped) {
    private static final List<Character> USUAL_DELIMITERS = List.of(',', ';', '\t', '|');
    private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=(.)\"?\\1*[,; ]*");
    private static final int SEP_LINE_LIMIT = 4096;

    static Layout of(CsvSource source, CsvOptions options) throws IOException, CsvFault {
        Optional<Character> announced = sepLine(source);
        List<Sample> samples = new ArrayList<>();
        for (char delimiter :
                options.delimiter().or(() -> announced).map(List::of).orElse(USUAL_DELIMITERS)) {
            samples.add(Sample.read(source, delimiter, announced.isPresent() ? 1 : 0, options));
        }
        List<Sample> ranked = samples.stream()
                .filter(Sample::isSplit)
                .sorted(Comparator.comparingInt(Sample::fit).reversed())
                .toList();
        if (ranked.size() > 1 && ranked.getFirst().fit() == ranked.get(1).fit()) {
            throw new CsvFault(
                    ranked.getFirst().layout().header().map(Line::number).orElse(1L),
                    "the cells could be separated by %s or by %s. Set Delimiter"
                            .formatted(
                                    ranked.getFirst().shownDelimiter(),
                                    ranked.get(1).shownDelimiter()));
        }
        Sample best = ranked.isEmpty() ? samples.getFirst() : ranked.getFirst();
        best.requireStart();
        return best.layout();
    }

    private static Optional<Character> sepLine(CsvSource source) throws IOException {
        try (Reader text = source.open()) {
            char[] start = new char[SEP_LINE_LIMIT];
            return new String(start, 0, IOUtils.read(text, start))
                    .lines()
                    .findFirst()
                    .map(SEP_LINE::matcher)
                    .filter(Matcher::matches)
                    .flatMap(line -> Optional.of(line.group(1).charAt(0)))
                    .filter(delimiter -> delimiter != '"');
        }
    }
}
