package org.nifienrich.format.csv;

import com.google.common.base.Utf8;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.csv.Comments;
import org.nifienrich.csv.CsvSyntax;
import org.nifienrich.csv.Lines;
import org.nifienrich.format.Format;
import org.nifienrich.format.bytes.InputWindow;
import org.nifienrich.join.JoinPlan;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Node;
import org.nifienrich.join.Step;
import org.nifienrich.value.ContentException;
import org.nifienrich.value.InvalidValueException;

/** The rows below a header. */
final class CsvInput implements Format.Input {
    private static final String NO_ESCAPES =
            "If NiFi's CSVRecordSetWriter wrote it, set that writer's Escape Character to an empty string";
    private static final String QUOTING = "Inside a quoted cell, write a quote twice. " + NO_ESCAPES;

    private final InputWindow window;
    /** Null for empty content. */
    private final @Nullable CsvHeader header;

    private final int[] keyColumns;
    private final RowScanner scanner;
    private final RowScanner lineScanner = new RowScanner(',', false);
    private final boolean hasComments;
    private final Charset charset;
    private final boolean transcoded;
    private long nextLine;

    /** Until a header or a row has several cells, nothing shows that the delimiter is right. */
    private boolean sawSplitRow;

    CsvInput(InputWindow window, @Nullable CsvHeader header, Set<String> keyFields, Charset charset) {
        this.charset = charset;
        keyColumns = header == null
                ? new int[0]
                : keyFields.stream()
                        .mapToInt(header::positionOf)
                        .filter(column -> column >= 0)
                        .toArray();
        this.window = window;
        this.header = header;
        scanner = header == null
                ? lineScanner
                : new RowScanner(header.delimiter(), header.syntax().quote() != CsvSyntax.NO_QUOTE);
        hasComments = header != null && header.syntax().comments().rule() != Comments.Rule.NONE;
        sawSplitRow = header != null && !header.rows().isEmpty();
        transcoded = !charset.equals(StandardCharsets.UTF_8);
        nextLine = header == null ? 1 : header.lines() + 1;
    }

    static ContentException notText(long line) {
        return new ContentException("On line " + line + ", " + Lines.NOT_TEXT);
    }

    @Override
    public @Nullable Node next() throws IOException {
        while (header != null && !(window.start() == window.end() && window.isExhausted())) {
            byte[] bytes = window.bytes();
            int start = window.start();
            if (hasComments && start < window.end() && bytes[start] == '#' && passesComment(header)) {
                continue;
            }
            if (!scanner.scan(bytes, start, window.end(), window.isExhausted())) {
                extend();
            } else if (scanner.isBlank(bytes, start)) {
                window.skipTo(scanner.end());
                nextLine++;
            } else {
                return takeRow(header);
            }
        }
        return null;
    }

    /** Passes over a comment, or reads on to find where it ends. It returns false for a row that starts with #. */
    private boolean passesComment(CsvHeader columns) throws IOException {
        int start = window.start();
        if (!lineScanner.scan(window.bytes(), start, window.end(), window.isExhausted())) {
            window.extend();
            return true;
        }
        String line = new String(window.bytes(), start, lineScanner.end() - start, StandardCharsets.UTF_8);
        boolean comment = columns.syntax().comments().cover(line, nextLine);
        if (comment) {
            window.skipTo(lineScanner.end());
            nextLine++;
        }
        return comment;
    }

    private void extend() throws IOException {
        try {
            window.extend();
        } catch (ContentException tooLarge) {
            throw scanner.quotes() == RowScanner.Quotes.UNCLOSED ? unclosed() : tooLarge;
        }
    }

    private Node takeRow(CsvHeader columns) throws ContentException {
        if (scanner.quotes() == RowScanner.Quotes.UNCLOSED) {
            throw unclosed();
        }
        CsvRow line = new CsvRow(columns, scanner.lineOf(window.bytes(), window.start()));
        window.skipTo(line.end());
        if (!scanner.isAscii() && !isText(line)) {
            throw notText(nextLine);
        }
        line.setFault(faultOf(line, columns));
        nextLine += scanner.lines();
        return line;
    }

    private boolean isText(CsvLine line) {
        return Utf8.isWellFormed(line.bytes(), line.start(), line.end() - line.start())
                && !(transcoded && line.whole().indexOf(Lines.UNDECODABLE) >= 0);
    }

    private @Nullable String faultOf(CsvLine row, CsvHeader above) {
        int columns = above.names().size();
        if (scanner.quotes() == RowScanner.Quotes.FOLLOWED_BY_TEXT) {
            return "On line " + nextLine + ", text follows a closing quote. " + QUOTING;
        }
        if (scanner.lines() > 1 && above.delimiter() == '\t' && isRowOnEachLine(row.whole(), columns)) {
            return ("Lines %d to %d are one row if their quotes enclose a cell, and several if they are text. Use"
                            + " Reader and Writer, whose reader has a Quote Character")
                    .formatted(nextLine, nextLine + scanner.lines() - 1);
        }
        for (int key = 0; scanner.hasQuotes() && key < keyColumns.length; key++) {
            int column = keyColumns[key];
            if (row.mayHaveDoubledBackslashes(column)) {
                return "On line %d, each two backslashes in the column %s may stand for one. %s. Otherwise use Reader and Writer"
                        .formatted(nextLine, above.names().get(column), NO_ESCAPES);
            }
        }
        if (row.count() == 1 && columns > 1 && !sawSplitRow) {
            return "Line %d has 1 cell, and Column Names has %d names. Set Delimiter".formatted(nextLine, columns);
        }
        sawSplitRow = true;
        return row.count() <= columns || row.withoutSpareCells(columns).count() == columns
                ? null
                : "Line %d has %d cells, and there are %d columns. Quote each cell that holds the delimiter, or set Delimiter"
                        .formatted(nextLine, row.count(), columns);
    }

    /** Many programs write tab-separated text with no quoting, where two stray quotes would merge the rows between. */
    private static boolean isRowOnEachLine(String row, int columns) {
        return row.lines().allMatch(line -> line.isEmpty() || StringUtils.countMatches(line, '\t') == columns - 1);
    }

    private ContentException unclosed() {
        return new ContentException("A quote in the row at line " + nextLine + " is never closed. " + QUOTING);
    }

    @Override
    public Format.Output unchanged(Supplier<OutputStream> target) {
        return new CsvOutput(header, null, charset, target);
    }

    @Override
    public Format.Output joined(Joiner joiner, Supplier<OutputStream> target) throws InvalidValueException {
        if (header == null) {
            return unchanged(target);
        }
        JoinPlan plan = joiner.edits().plan(header);
        header.requireRepeatsCopied(plan);
        if (transcoded && !header.rows().isEmpty()) {
            for (Step step : plan.steps()) {
                Transcoder.requireEncodable(step.name(), charset.newEncoder(), "The name of a result column");
            }
        }
        return new CsvOutput(header, plan, charset, target);
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}
