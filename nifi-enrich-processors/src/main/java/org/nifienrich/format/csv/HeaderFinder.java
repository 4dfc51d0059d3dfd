package org.nifienrich.format.csv;

import com.google.common.base.Utf8;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.ContentException;
import org.nifienrich.format.bytes.InputWindow;
import org.nifienrich.value.Delimiters;
import org.nifienrich.value.InvalidValueException;

/**
 * Finds a FlowFile's delimiter and header row. The header is the first row that names a column which the lookup reads,
 * and that has more filled cells than any row above it.
 */
final class HeaderFinder {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);
    private static final int SAMPLE_ROWS = 100;
    private static final int MAX_COLUMNS = 16_384;
    private static final int MAX_SEP_LINE = 4096;

    private final Optional<Character> configured;
    private final Set<String> keyFields;
    /** The last header that left no doubt by itself. Small FlowFiles mostly start with the same one. */
    private @Nullable CsvHeader known;

    /** A header row under one delimiter, with its place in the window. */
    private record Candidate(char delimiter, CsvLine cells, int start, int lines) {
        boolean splits() {
            return cells.count() > 1;
        }

        int end() {
            return start + cells.bytes().length;
        }
    }

    HeaderFinder(Optional<Character> configured, Set<String> keyFields) {
        this.configured = configured;
        this.keyFields = keyFields;
    }

    /** Moves the window to the first row of data. It returns null when the content has no rows at all. */
    @Nullable
    CsvHeader find(InputWindow window) throws IOException {
        window.extend();
        CsvHeader header = known;
        if (header == null || !startsWith(window, header)) {
            header = search(window);
        }
        if (header != null) {
            window.skipTo(header.preamble().length + header.cells().bytes().length);
        }
        return header;
    }

    private static boolean startsWith(InputWindow window, CsvHeader header) {
        return holds(window, 0, header.preamble())
                && holds(window, header.preamble().length, header.cells().bytes());
    }

    private static boolean holds(InputWindow window, int at, byte[] part) {
        return at + part.length <= window.end()
                && Arrays.equals(window.bytes(), at, at + part.length, part, 0, part.length);
    }

    private @Nullable CsvHeader search(InputWindow window) throws IOException {
        int start = holds(window, 0, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
        String opening =
                new String(window.bytes(), start, Math.min(MAX_SEP_LINE, window.end() - start), StandardCharsets.UTF_8);
        if (StringUtils.left(opening, 16).indexOf('\0') >= 0) {
            throw CsvInput.notUtf8(1);
        }
        if (opening.isBlank() && window.end() < MAX_SEP_LINE) {
            return null;
        }
        Optional<Character> announced =
                Delimiters.announcedBy(opening.lines().findFirst().orElse(""));
        List<Character> delimiters =
                configured.or(() -> announced).map(List::of).orElse(Delimiters.USUAL);
        List<Candidate> candidates = candidates(window, start, announced.isPresent(), delimiters);
        Candidate best = best(window, candidates);
        if (!Utf8.isWellFormed(window.bytes(), 0, best.end())) {
            throw CsvInput.notUtf8(best.lines());
        }
        if (best.cells().count() > MAX_COLUMNS) {
            throw new ContentException("The header row has more than 16,384 columns, which is the limit");
        }
        CsvHeader header = new CsvHeader(
                Arrays.copyOf(window.bytes(), best.start()), best.cells(), best.delimiter(), best.lines());
        boolean alone = candidates.stream().filter(Candidate::splits).count() == 1;
        known = (alone && window.bytes()[best.end() - 1] == '\n') ? header : null;
        return header;
    }

    private List<Candidate> candidates(InputWindow window, int start, boolean hasSepLine, List<Character> delimiters)
            throws IOException {
        while (true) {
            List<Candidate> found = new ArrayList<>();
            boolean cutShort = false;
            for (char delimiter : delimiters) {
                cutShort |= !addCandidate(found, window, start, hasSepLine, delimiter);
            }
            if (!found.isEmpty()) {
                return found;
            }
            if (!cutShort) {
                throw noHeader(window);
            }
            window.extend();
        }
    }

    /** Returns false when the window ended before that could be decided. */
    private boolean addCandidate(
            List<Candidate> found, InputWindow window, int from, boolean hasSepLine, char delimiter) {
        RowScanner scanner = new RowScanner(delimiter);
        int mostFilled = 0;
        int lines = 0;
        for (int start = from, row = 0; row < SAMPLE_ROWS; start = scanner.end(), row++) {
            if (start == window.end() || !scanner.scan(window.bytes(), start, window.end(), window.isExhausted())) {
                return window.isExhausted();
            }
            lines += scanner.lines();
            if (hasSepLine && row == 0) {
                continue;
            }
            CsvLine cells = new CsvLine(
                    Arrays.copyOfRange(window.bytes(), start, scanner.end()),
                    scanner.cellEnds(),
                    scanner.delimiterLength());
            List<String> filled = IntStream.range(0, cells.count())
                    .mapToObj(cells::text)
                    .filter(Objects::nonNull)
                    .toList();
            if (filled.size() > mostFilled
                    && scanner.quotes() == RowScanner.Quotes.SOUND
                    && (keyFields.isEmpty() || filled.stream().anyMatch(keyFields::contains))) {
                found.add(new Candidate(delimiter, cells, start, lines));
                return true;
            }
            boolean comment = !filled.isEmpty() && filled.getFirst().startsWith("# ");
            mostFilled = comment ? mostFilled : Math.max(mostFilled, filled.size());
        }
        return true;
    }

    private ContentException noHeader(InputWindow window) {
        int lineEnd = ArrayUtils.indexOf(window.bytes(), (byte) '\n');
        if (!Utf8.isWellFormed(window.bytes(), 0, lineEnd < 0 ? window.end() : Math.min(lineEnd, window.end()))) {
            return CsvInput.notUtf8(1);
        }
        return new ContentException("The CSV has no header row"
                + (keyFields.isEmpty() ? "" : " with a column named " + String.join(" or ", new TreeSet<>(keyFields)))
                + ". Check the spelling and the case. If the cells are split wrongly, set Delimiter");
    }

    private static Candidate best(InputWindow window, List<Candidate> candidates) throws ContentException {
        Map<Character, Integer> fits = new HashMap<>();
        for (Candidate candidate : candidates) {
            if (candidate.splits()) {
                fits.put(candidate.delimiter(), fit(window, candidate));
            }
        }
        try {
            char best = Delimiters.best(fits).orElse(candidates.getFirst().delimiter());
            return candidates.stream()
                    .filter(candidate -> candidate.delimiter() == best)
                    .findFirst()
                    .orElseThrow();
        } catch (InvalidValueException e) {
            throw new ContentException("In this CSV, " + e.getMessage());
        }
    }

    /** How many of the first rows have as many cells as the header. */
    private static int fit(InputWindow window, Candidate header) {
        RowScanner scanner = new RowScanner(header.delimiter());
        int fit = 0;
        int start = header.end();
        for (int row = 0; row < SAMPLE_ROWS && start < window.end(); row++) {
            if (!scanner.scan(window.bytes(), start, window.end(), window.isExhausted())) {
                break;
            }
            fit += scanner.cells() == header.cells().count() ? 1 : 0;
            start = scanner.end();
        }
        return fit;
    }
}
