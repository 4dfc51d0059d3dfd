package org.nifienrich.system;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.nifienrich.harness.Rest;

/** Writes and reads a file of flat records, one at a time. Every value is text that needs no quotes in CSV. */
enum RecordFile {
    JSON {
        @Override
        void writeAll(PeekingIterator<ObjectNode> records, OutputStream file) throws IOException {
            while (records.hasNext()) {
                file.write(Rest.JSON.writeValueAsBytes(records.next()));
                file.write('\n');
            }
        }

        @Override
        void read(Path file, Consumer<ObjectNode> each) throws IOException {
            try (MappingIterator<ObjectNode> records =
                    Rest.JSON.readerFor(ObjectNode.class).readValues(file.toFile())) {
                records.forEachRemaining(each);
            }
        }
    },
    CSV {
        @Override
        void writeAll(PeekingIterator<ObjectNode> records, OutputStream file) throws IOException {
            file.write(line(records.peek().propertyStream().map(Map.Entry::getKey)));
            while (records.hasNext()) {
                file.write(line(records.next().valueStream().map(JsonNode::asText)));
            }
        }

        @Override
        void read(Path file, Consumer<ObjectNode> each) throws IOException {
            try (BufferedReader lines = Files.newBufferedReader(file)) {
                String[] names = lines.readLine().split(",");
                lines.lines().map(line -> line.split(",", -1)).forEach(cells -> {
                    ObjectNode record = Rest.JSON.createObjectNode();
                    for (int column = 0; column < cells.length; column++) {
                        record.put(names[column], cells[column]);
                    }
                    each.accept(record);
                });
            }
        }

        private static byte[] line(Stream<String> cells) {
            return cells.collect(Collectors.joining(",", "", "\n")).getBytes(StandardCharsets.UTF_8);
        }
    },
    AVRO {
        @Override
        void writeAll(PeekingIterator<ObjectNode> records, OutputStream file) throws IOException {
            SchemaBuilder.FieldAssembler<Schema> fields =
                    SchemaBuilder.record("Event").fields();
            records.peek().fieldNames().forEachRemaining(fields::requiredString);
            Schema schema = fields.endRecord();
            try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
                writer.create(schema, file);
                while (records.hasNext()) {
                    GenericRecord record = new GenericData.Record(schema);
                    records.next().forEachEntry((name, value) -> record.put(name, value.asText()));
                    writer.append(record);
                }
            }
        }

        @Override
        void read(Path file, Consumer<ObjectNode> each) throws IOException {
            try (DataFileReader<GenericRecord> reader =
                    new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
                for (GenericRecord read : reader) {
                    ObjectNode record = Rest.JSON.createObjectNode();
                    for (Schema.Field field : read.getSchema().getFields()) {
                        record.put(field.name(), String.valueOf(read.get(field.pos())));
                    }
                    each.accept(record);
                }
            }
        }
    };

    /** What an enricher takes under this Record Format, as the harness sets it up. */
    static RecordFile of(String recordFormat) {
        return switch (recordFormat) {
            case "CSV" -> CSV;
            case "Avro" -> AVRO;
            default -> JSON;
        };
    }

    /** The first record gives the names of the fields. */
    final void write(Stream<ObjectNode> records, OutputStream file) throws IOException {
        writeAll(Iterators.peekingIterator(records.iterator()), file);
    }

    abstract void read(Path file, Consumer<ObjectNode> each) throws IOException;

    abstract void writeAll(PeekingIterator<ObjectNode> records, OutputStream file) throws IOException;
}
