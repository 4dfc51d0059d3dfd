package org.nifienrich.bench;

import java.util.List;

/** A record format, by NiFi's services for it with their default settings. */
enum Encoding {
    JSON("JsonTreeReader", "JsonRecordSetWriter"),
    CSV("CSVReader", "CSVRecordSetWriter"),
    AVRO("AvroReader", "AvroRecordSetWriter");

    private final String reader;
    private final String writer;

    Encoding(String reader, String writer) {
        this.reader = reader;
        this.writer = writer;
    }

    Setup applyTo(Setup processor) {
        return processor.with("Record Reader", Setup.of(reader), "Record Writer", Setup.of(writer));
    }

    List<byte[]> convert(List<byte[]> flowFiles, Encoding target) {
        if (target == this || flowFiles.isEmpty()) {
            return flowFiles;
        }
        try (Engine.Running converter = new MockEngine()
                .start(applyTo(Setup.of("ConvertRecord")).with("Record Writer", Setup.of(target.writer)), 1)) {
            converter.run(flowFiles);
            return converter.output("success");
        }
    }
}
