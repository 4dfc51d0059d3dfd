package org.nifienrich.format.csv;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.Format;
import org.nifienrich.format.bytes.Label;
import org.nifienrich.format.bytes.OutputBuffer;
import org.nifienrich.format.json.JsonText;
import org.nifienrich.join.Edited;
import org.nifienrich.join.Editor;
import org.nifienrich.join.JoinPlan;
import org.nifienrich.join.Match;
import org.nifienrich.join.Node;
import org.nifienrich.join.Run;
import org.nifienrich.join.Step;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;
import org.nifienrich.value.Utf8Row;
import org.nifienrich.value.Values;

/** Writes rows under the input's header, with the input's delimiter and line ends. */
final class CsvOutput implements Format.Output, Utf8Row.Sink {
    private static final Label NOTHING = Label.of("");

    private final @Nullable CsvHeader header;
    private final @Nullable JoinPlan plan;
    private final Supplier<OutputStream> target;
    private final @Nullable Transcoder transcoder;
    private Label delimiter;
    private final int firstOfDelimiter;
    private final OutputBuffer buffer = new OutputBuffer();
    private @Nullable JsonText json;
    private long count;
    /** The input's last row may have no line end, and still be followed by others here. */
    private boolean lineIsOpen;

    /** Without a plan, rows are written unchanged. Without a header, the content is empty. */
    CsvOutput(@Nullable CsvHeader header, @Nullable JoinPlan plan, Charset charset, Supplier<OutputStream> target) {
        this.header = header;
        this.plan = plan;
        transcoder = charset.equals(StandardCharsets.UTF_8) ? null : new Transcoder(charset, target);
        this.target = transcoder == null ? target : transcoder::staging;
        byte[] betweenCells =
                String.valueOf(header == null ? ',' : header.delimiter()).getBytes(StandardCharsets.UTF_8);
        delimiter = new Label(betweenCells);
        firstOfDelimiter = Byte.toUnsignedInt(betweenCells[0]);
    }

    @Override
    public void write(Node record, List<List<Match>> matches) throws IOException, InvalidValueException {
        if (transcoder == null) {
            writeRows((CsvRow) record, matches);
            return;
        }
        long countBefore = count;
        boolean wasOpen = lineIsOpen;
        try {
            writeRows((CsvRow) record, matches);
            buffer.drainTo(target.get());
            transcoder.commit();
        } catch (InvalidValueException e) {
            buffer.setSize(0);
            count = countBefore;
            lineIsOpen = wasOpen;
            throw e;
        }
    }

    @Override
    public int append(Run run, int from, int to) throws IOException {
        if (transcoder != null || header == null || run.planOf(header) == null) {
            return from;
        }
        int columns = header.names().size();
        RowBlock.@Nullable Texts[] texts = run.texts();
        for (int index = from; index < to; index++) {
            CsvLine cells = (CsvRow) run.record(index);
            if (cells.count() != columns) {
                return index;
            }
            beginRow(header);
            buffer.copy(cells.bytes(), cells.start(), cells.endOfCells(), target);
            for (int column = 0; column < texts.length; column++) {
                RowBlock.Texts text = texts[column];
                if (text != null && text.start(index) >= 0) {
                    writeText(delimiter, text.bytes(), text.start(index), text.end(index));
                } else {
                    buffer.write(delimiter);
                    writeValue(cells, run.columns()[column].value(index));
                }
            }
            endLine(cells);
        }
        return to;
    }

    private void writeRows(CsvRow row, List<List<Match>> matches) throws IOException, InvalidValueException {
        if (plan == null) {
            beginRow(row.header());
            buffer.copy(row.bytes(), row.start(), row.endOfCells(), target);
            endLine(row);
            return;
        }
        int columns = row.header().names().size();
        CsvLine cells = row.count() > columns ? row.withoutSpareCells(columns) : row;
        List<Match> own = matches.getFirst();
        for (int index = 0; index < own.size(); index++) {
            Edited edited = Editor.edit(row, own.get(index));
            beginRow(row.header());
            writeLine(cells, edited.plan(), edited, null);
        }
    }

    private void beginRow(CsvHeader columns) throws IOException {
        buffer.drainIfFull(target);
        if (count++ == 0) {
            writeHeader(columns);
        }
        if (lineIsOpen) {
            if (columns.rows().isEmpty()) {
                buffer.write('\n');
            } else {
                endLine(columns.rows().getFirst().cells());
            }
        }
    }

    private void writeHeader(CsvHeader columns) throws IOException {
        buffer.write(columns.preamble());
        Label betweenCells = delimiter;
        for (CsvHeader.Row row : columns.rows()) {
            buffer.write(row.lead());
            delimiter = Label.of(String.valueOf(row.delimiter()));
            if (plan == null) {
                buffer.copy(
                        row.cells().bytes(), row.cells().start(), row.cells().end(), target);
            } else {
                writeLine(row.cells(), plan, null, row.filler());
            }
        }
        delimiter = betweenCells;
    }

    /** Writes a row, or without one a row of the header. A row with too many cells comes here to gain its Error Field. */
    private void writeLine(CsvLine cells, JoinPlan edits, @Nullable Edited row, @Nullable String filler)
            throws IOException {
        int columns = Objects.requireNonNull(header).names().size();
        List<Step> steps = edits.steps();
        int index = cells.count() == columns ? edits.copiedAtOnce() : 0;
        if (index > 0) {
            buffer.copy(cells.bytes(), cells.start(), cells.endOfCells(), target);
        }
        int before = buffer.size();
        for (; index < steps.size(); index++) {
            if (index > 0) {
                buffer.write(delimiter);
            }
            Step step = steps.get(index);
            if (row == null
                    ? step.from() != null && (filler != null || step.name().equals(step.from()))
                    : step.copies()) {
                copyCell(cells, step.position());
            } else if (row == null) {
                writeText(filler == null ? step.name() : filler);
            } else if (!row.copyText(step, this)) {
                writeValue(cells, row.value(index));
            }
        }
        for (int surplus = columns; surplus < cells.count(); surplus++) {
            buffer.write(delimiter);
            copyCell(cells, surplus);
        }
        if (steps.size() <= 1 && edits.copiedAtOnce() == 0 && buffer.size() == before) {
            // Readers skip an empty line, which would lose the record.
            writeText("");
        }
        endLine(cells);
    }

    private void endLine(CsvLine cells) {
        lineIsOpen = cells.endOfCells() == cells.end();
        if (cells.end() - cells.endOfCells() > 1) {
            buffer.write('\r');
        }
        if (!lineIsOpen) {
            buffer.write(cells.bytes()[cells.end() - 1]);
        }
    }

    private void copyCell(CsvLine cells, int position) {
        if (position < cells.count()) {
            buffer.write(cells.bytes(), cells.start(position), cells.end(position) - cells.start(position));
        }
    }

    private void writeValue(CsvLine cells, @Nullable Object value) throws IOException {
        if (value instanceof CsvRow.Cell(int position)) {
            copyCell(cells, position);
        } else if (value instanceof Edited || value instanceof List) {
            json = json == null ? new JsonText() : json;
            json.spell(value, this);
        } else if (value != null && value != Node.ABSENT) {
            writeText(Values.text(value));
        }
    }

    private void writeText(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        text(bytes, 0, bytes.length);
    }

    @Override
    public void text(byte[] bytes, int start, int end) {
        writeText(NOTHING, bytes, start, end);
    }

    private void writeText(Label before, byte[] bytes, int start, int end) {
        // Readers take an empty cell for null, and many trim the others.
        boolean bare = start < end && bytes[start] != ' ' && bytes[end - 1] != ' ';
        if (!(bare && buffer.writeIfPlain(before, bytes, start, end, firstOfDelimiter, 0))) {
            buffer.write(before);
            writeQuoted(bytes, start, end);
        }
    }

    private void writeQuoted(byte[] bytes, int start, int end) {
        byte[] room = buffer.reserve(2 * (end - start + 1));
        int size = buffer.size();
        room[size++] = '"';
        for (int at = start; at < end; at++) {
            if (bytes[at] == '"') {
                room[size++] = '"';
            }
            room[size++] = bytes[at];
        }
        room[size++] = '"';
        buffer.setSize(size);
    }

    @Override
    public boolean isEmpty() {
        return count == 0;
    }

    @Override
    public Map<String, String> finish() throws IOException {
        if (count == 0 && header != null) {
            writeHeader(header);
        }
        buffer.drainTo(target.get());
        if (transcoder != null) {
            transcoder.finish();
        }
        return Map.of("record.count", Long.toString(count), "mime.type", "text/csv");
    }
}
