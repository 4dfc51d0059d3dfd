package org.nifienrich.table.records;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.schema.access.SchemaNotFoundException;
import org.apache.nifi.serialization.MalformedRecordException;
import org.apache.nifi.serialization.RecordReader;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordField;
import org.apache.nifi.serialization.record.type.ArrayDataType;
import org.apache.nifi.serialization.record.type.ChoiceDataType;
import org.apache.nifi.serialization.record.type.RecordDataType;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.format.RowRecords;
import org.nifienrich.format.records.LosslessReader;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.TableBuilder;
import org.nifienrich.table.content.Content;
import org.nifienrich.table.content.ContentFault;
import org.nifienrich.table.content.ContentParser;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** Adds each record that a Record Reader reads as a row. */
record RecordParser(RecordReaderFactory readers, ComponentLog log) implements ContentParser {
    private static final int REASON_LENGTH = 300;

    @Override
    public void parse(Content content, TableBuilder table, Cancellation cancellation)
            throws IOException, ContentFault, LookupException, InterruptedException {
        if (content.size() == 0) {
            throw new ContentFault("it is empty");
        }
        HeapWatch watched = new HeapWatch(content.open());
        EpochCheck epochs = new EpochCheck();
        try {
            try (RecordReader reader = open(watched, content)) {
                addRows(reader, table, epochs, cancellation);
            }
            if (epochs.hasDoubts()) {
                try (RecordReader again = open(content.open(), content)) {
                    epochs.settle(again);
                }
            }
        } catch (OutOfMemoryError e) {
            // A reader may ask for one block that is larger than the free heap, such as a Parquet row group.
            throw outOfHeap();
        } catch (IOException | MalformedRecordException | SchemaNotFoundException | RuntimeException e) {
            throw watched.ranLow() ? outOfHeap() : unreadable("it", e);
        }
    }

    private RecordReader open(InputStream bytes, Content content)
            throws IOException, MalformedRecordException, SchemaNotFoundException {
        return new LosslessReader(readers, Map.of(), bytes, content.size(), log);
    }

    private static void addRows(RecordReader reader, TableBuilder table, EpochCheck epochs, Cancellation cancellation)
            throws MalformedRecordException, IOException, ContentFault, LookupException, InterruptedException {
        List<RecordField> fields = reader.getSchema().getFields();
        List<FieldType> types = fields.stream()
                .map(field -> RowRecords.typeOf(field.getDataType()))
                .toList();
        for (int column = 0; column < fields.size(); column++) {
            table.column(fields.get(column).getFieldName(), types.get(column));
        }
        // In a field of numbers and text, a reader's conversion would turn "007" into 7.
        boolean readerConverts = fields.stream().noneMatch(field -> hasChoice(field.getDataType()));
        @Nullable Object[] cells = new @Nullable Object[fields.size()];
        for (long number = 1; !cancellation.isCancelled(); number++) {
            try {
                Record record = reader.nextRecord(readerConverts, false);
                if (record == null) {
                    return;
                }
                for (int column = 0; column < cells.length; column++) {
                    Object value = record.getValue(fields.get(column));
                    epochs.follow(fields.get(column).getFieldName(), value);
                    Object plain = RowRecords.plainValue(value);
                    cells[column] = readerConverts ? plain : Values.convert(plain, types.get(column));
                }
            } catch (MalformedRecordException | InvalidValueException e) {
                throw unreadable("record " + number, e);
            }
            table.add(cells);
        }
        throw new InterruptedException();
    }

    private static boolean hasChoice(@Nullable DataType type) {
        return switch (type) {
            case ChoiceDataType choice -> true;
            case ArrayDataType array -> hasChoice(array.getElementType());
            case RecordDataType record
            when record.getChildSchema() != null && !record.getChildSchema().isRecursive() ->
                record.getChildSchema().getDataTypes().stream().anyMatch(RecordParser::hasChoice);
            case null, default -> false;
        };
    }

    private static ContentFault unreadable(String part, Exception failure) {
        Throwable cause = ExceptionUtils.getRootCause(failure);
        return new ContentFault("Record Reader cannot read %s: %s"
                .formatted(
                        part,
                        StringUtils.abbreviate(Objects.toString(cause.getMessage(), cause.toString()), REASON_LENGTH)));
    }

    private static ContentFault outOfHeap() {
        return new ContentFault(
                "Record Reader needs more of NiFi's heap than is free. If the rows are inside one JSON object,"
                        + " set the reader's Starting Field Strategy to Nested Field; otherwise raise the heap");
    }
}
