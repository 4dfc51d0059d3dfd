package org.nifienrich.processor;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.avro.AvroRuntimeException;
import org.apache.commons.lang3.Strings;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.serialization.RecordReader;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordSchema;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.format.Format;
import org.nifienrich.format.csv.CsvFormat;
import org.nifienrich.format.csv.CsvSettings;
import org.nifienrich.processor.FormatProperties.Kind;
import org.nifienrich.records.RowRecords;
import org.nifienrich.source.Warnings;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;
import org.nifienrich.value.Types;
import org.nifienrich.value.Values;

/**
 * Verify's sample as a FlowFile in the processor's Record Format. A user can paste content as it comes, or write one record as
 * JSON whatever the format, since Avro and attributes cannot be pasted.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Sample(byte[] content, Map<String, String> attributes, Function<Set<String>, Format> formats) {
    static final String ATTRIBUTE = "sample.record";

    /** Null when the user gave none. */
    static @Nullable Sample of(
            PropertyContext context, Map<String, String> attributes, ComponentLog log, Warnings warnings)
            throws InvalidValueException {
        String text = attributes.getOrDefault(ATTRIBUTE, "").strip();
        Function<Set<String>, Format> formats = FormatProperties.formats(context, log, warnings);
        Kind format = FormatProperties.kind(context);
        if (text.isEmpty()) {
            boolean givesAttributes = attributes.values().stream().anyMatch(value -> value != null && !value.isBlank());
            return format == Kind.ATTRIBUTES && givesAttributes ? new Sample(new byte[0], attributes, formats) : null;
        }
        Sample asPasted = new Sample(text.getBytes(StandardCharsets.UTF_8), attributes, formats);
        return switch (format) {
            case JSON -> {
                if (!Strings.CS.startsWithAny(text, "{", "[")) {
                    throw notARecord();
                }
                yield asPasted;
            }
            case ATTRIBUTES -> new Sample(new byte[0], withFields(attributes, recordIn(text)), formats);
            case AVRO -> new Sample(avro(recordIn(text)), attributes, formats);
            case CSV -> csv(text, FormatProperties.csv(context), attributes);
            case SERVICES -> {
                // A service shows only its class's name and its identifier.
                String reader = String.valueOf(
                        context.getProperty(FormatProperties.RECORD_READER).asControllerService());
                if (!text.startsWith("{") || Strings.CI.containsAny(reader, "json", "yaml")) {
                    yield asPasted;
                }
                warnings.warn(
                        "The sample is JSON, so it skipped the Record Reader. To try the reader too, paste content in its format");
                RecordReaderFactory readers = readerOf(recordIn(text));
                yield new Sample(
                        asPasted.content, attributes, FormatProperties.withWriter(readers, context, log, warnings));
            }
        };
    }

    private static InvalidValueException notARecord() {
        return new InvalidValueException(ATTRIBUTE + " must be a record as JSON, such as {\"id\": 1}.");
    }

    @SuppressWarnings("unchecked") // A JSON object's names are text.
    private static Map<String, @Nullable Object> recordIn(String text) throws InvalidValueException {
        if (text.startsWith("{") && Json.parse(text) instanceof Map<?, ?> fields) {
            return (Map<String, @Nullable Object>) fields;
        }
        throw notARecord();
    }

    private static Map<String, String> withFields(
            Map<String, String> attributes, Map<String, @Nullable Object> fields) {
        Map<String, String> all = new HashMap<>(attributes);
        fields.forEach((name, value) -> all.compute(name, (same, old) -> value == null ? null : Values.text(value)));
        return all;
    }

    /** Pasted text is UTF-8, and a JSON record brings its own header. */
    private static Sample csv(String text, CsvSettings set, Map<String, String> attributes)
            throws InvalidValueException {
        boolean json = text.startsWith("{");
        CsvSettings settings = new CsvSettings(
                set.delimiter(), json || set.hasHeader(), json ? List.of() : set.names(), StandardCharsets.UTF_8);
        byte[] content =
                json ? csv(recordIn(text), set.delimiter().orElse(',')) : text.getBytes(StandardCharsets.UTF_8);
        return new Sample(content, attributes, keyFields -> new CsvFormat(settings, keyFields));
    }

    private static byte[] csv(Map<String, @Nullable Object> fields, char delimiter) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (CsvWriter writer = CsvWriter.builder().fieldSeparator(delimiter).build(bytes)) {
            writer.writeRecord(fields.keySet());
            writer.writeRecord(fields.values().stream()
                    .map(value -> value == null ? "" : Values.text(value))
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static byte[] avro(Map<String, @Nullable Object> fields) throws InvalidValueException {
        try {
            return AvroSamples.containerOf(fields);
        } catch (AvroRuntimeException e) {
            throw new InvalidValueException(ATTRIBUTE + " cannot be made an Avro record: " + e.getMessage());
        }
    }

    private static RecordReaderFactory readerOf(Map<String, @Nullable Object> fields) {
        RecordSchema schema = RowRecords.schemaOf((FieldType.Struct) Types.closed(Types.of(fields)));
        return new StandInReaders(RowRecords.recordOf(Row.of(fields), schema));
    }

    /** Gives one record, whatever the content. */
    private static final class StandInReaders extends AbstractControllerService implements RecordReaderFactory {
        private final Record record;

        StandInReaders(Record record) {
            this.record = record;
        }

        @Override
        public RecordReader createRecordReader(
                Map<String, String> variables, InputStream in, long length, ComponentLog log) {
            Iterator<Record> records = List.of(record).iterator();
            return new RecordReader() {
                @Override
                public @Nullable Record nextRecord(boolean coerceTypes, boolean dropUnknownFields) {
                    return records.hasNext() ? records.next() : null;
                }

                @Override
                public RecordSchema getSchema() {
                    return record.getSchema();
                }

                @Override
                public void close() {}
            };
        }
    }
}
