package org.nifienrich.format.records;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.schema.access.SchemaNotFoundException;
import org.apache.nifi.serialization.MalformedRecordException;
import org.apache.nifi.serialization.RecordReader;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.RecordSetWriterFactory;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordSchema;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.Format;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Node;
import org.nifienrich.records.LosslessReader;
import org.nifienrich.source.Warnings;
import org.nifienrich.value.InvalidValueException;

public final class RecordFormat implements Format {
    private final RecordReaderFactory readers;
    private final RecordSetWriterFactory writers;
    private final ComponentLog log;
    private final Warnings warnings;
    /** Small FlowFiles in a row mostly have one schema, though each brings its own copy of it. */
    private @Nullable PlannedSchema last;

    public RecordFormat(
            RecordReaderFactory readers, RecordSetWriterFactory writers, ComponentLog log, Warnings warnings) {
        this.readers = readers;
        this.writers = writers;
        this.log = log;
        this.warnings = warnings;
    }

    @Override
    public Input read(Supplier<InputStream> content, long size, Map<String, String> attributes) throws IOException {
        try {
            RecordReader reader = new LosslessReader(readers, attributes, content.get(), size, log);
            RecordSchema schema = reader.getSchema();
            if (last == null || !last.isFor(schema)) {
                last = new PlannedSchema(schema);
            }
            return new RecordInput(reader, last.inputFor(schema), last, new Writers(writers, attributes, log));
        } catch (MalformedRecordException | SchemaNotFoundException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public boolean needsTypes() {
        return true;
    }

    private final class RecordInput implements Input {
        private final RecordReader reader;
        private final RecordSchema schema;
        private final PlannedSchema schemas;
        private final Writers writers;
        private final boolean dropsUnknownFields;

        RecordInput(RecordReader reader, RecordSchema schema, PlannedSchema schemas, Writers writers) {
            this.reader = reader;
            this.schema = schema;
            this.schemas = schemas;
            // An inferred schema has every field, and to drop none the JSON reader would copy each record.
            dropsUnknownFields = schema.getSchemaFormat().isPresent();
            this.writers = writers;
        }

        @Override
        public @Nullable Node next() throws IOException {
            try {
                Record record = reader.nextRecord(true, dropsUnknownFields);
                return record == null ? null : schemas.nodeOf(record);
            } catch (MalformedRecordException e) {
                throw new IOException(e.getMessage(), e);
            }
        }

        @Override
        public Output unchanged(Supplier<OutputStream> target) {
            return new UnchangedOutput(schema, schemas.unchanged().layoutFor(writers), writers, target);
        }

        @Override
        public Output joined(Joiner joiner, Supplier<OutputStream> target) throws IOException, InvalidValueException {
            JoinedSchema joined = schemas.joined(joiner);
            WriterLayout layout = joined.layouts().layoutFor(writers);
            RecordSchema written = writers.schemaFor(layout.schema());
            if (!joiner.rules().forFailure()) {
                DroppedFields.check(
                        layout.schema(),
                        written,
                        joined.resultPaths(),
                        joiner.rules().resultFields().selections().keySet(),
                        warnings);
            } else if (writers.accepts(layout.schema())) {
                written = layout.schema();
            } else {
                DroppedFields.requireNone(layout.schema(), written);
            }
            WriterLayout fitted = WriterLayouts.fitted(layout, written);
            return new JoinedOutput(
                    joiner, fitted, schemas.appender(joiner, fitted).orElse(null), written, writers, target);
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
