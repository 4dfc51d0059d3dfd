package org.nifienrich.table.csv;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.nifienrich.csv.CsvLayout;
import org.nifienrich.csv.LayoutHints;
import org.nifienrich.csv.Line;
import org.nifienrich.csv.Lines;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.TableBuilder;
import org.nifienrich.table.cells.CellRules;
import org.nifienrich.table.cells.ColumnType;
import org.nifienrich.table.cells.Grid;
import org.nifienrich.table.content.BadRow;
import org.nifienrich.table.content.ContentFault;
import org.nifienrich.table.content.ContentParser;
import org.nifienrich.table.content.TableContent;
import org.nifienrich.value.ContentException;

/** Finds the table in CSV, and adds its rows. */
record CsvParser(Charset charset, LayoutHints hints, List<ColumnType> types, Set<String> nullValues)
        implements ContentParser {
    @Override
    public void parse(TableContent content, TableBuilder table, Cancellation cancellation)
            throws IOException, ContentFault, LookupException, InterruptedException {
        try {
            addRows(new CsvText(content, charset), table, cancellation);
        } catch (ContentException e) {
            String reason = Objects.requireNonNull(e.getMessage());
            if (reason.endsWith(Lines.BAD_QUOTE)) {
                throw new ContentFault(reason + "; if quotes are plain text, set Quote Character to None");
            }
            throw new ContentFault(
                    reason.endsWith(Lines.NOT_TEXT) ? reason + ". A workbook needs a RecordLookupTable" : reason);
        }
    }

    private void addRows(CsvText text, TableBuilder table, Cancellation cancellation)
            throws IOException, ContentFault, LookupException, InterruptedException {
        CsvLayout layout = text.layout(hints);
        if (layout.syntax().delimiter() == '\t' && hints.quote().isEmpty()) {
            layout = text.layout(TabQuoting.settle(text, hints));
        }
        Grid columns = new Grid(
                layout.header().map(CsvLayout.Header::names),
                hints.names(),
                new CellRules(types, nullValues, layout.syntax().delimiter(), line -> "line " + line, false),
                table);
        long lastSkipped = layout.lastSkipped();
        try (Lines lines = new Lines(text.open(), layout.syntax())) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                Line row = line;
                if (row.number() > lastSkipped) {
                    BadRow.guard(table, cancellation, () -> columns.add(row, row.cells()));
                }
            }
        }
        BadRow.guard(table, cancellation, columns::endRows);
        columns.finish();
    }
}
