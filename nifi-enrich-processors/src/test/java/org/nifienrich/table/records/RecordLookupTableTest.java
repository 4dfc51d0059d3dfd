package org.nifienrich.table.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.nifi.avro.AvroReader;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.json.JsonTreeReader;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.serialization.RecordReader;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.xml.XMLReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nifienrich.table.ServiceFlow;

class RecordLookupTableTest {
    private static final String BY_ID = "event.id = table.id";

    private final ServiceFlow flow = new ServiceFlow(new RecordLookupTable());

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        flow.close();
    }

    @Test
    void pastedJsonKeepsItsTypesAndNesting() {
        json("[{'id':1,'code':'007','who':{'tags':['a']}}, {'id':2,'code':8,'rate':0.1}]", Map.of())
                .enable(BY_ID);

        assertThat(flow.enrich("{'id':'1'}{'id':2}{'id':3}"))
                .containsExactly(
                        "{'id':'1','code':'007','who':{'tags':['a']},'rate':null}",
                        "{'id':2,'code':8,'who':null,'rate':0.1}");
    }

    @Test
    void aFileIsReadTwiceForInferenceHoweverLargeItIs() throws IOException {
        String rows = IntStream.range(0, 3000)
                .mapToObj(id -> "{\"id\":%d,\"text\":\"%s\"}\n".formatted(id, "x".repeat(500)))
                .collect(Collectors.joining());

        assertThat(file(rows.getBytes(StandardCharsets.UTF_8), new JsonTreeReader())
                        .verify())
                .contains("has 3,000 rows", "{'id':0,");
    }

    @Test
    void avroGivesTheLogicalTypesThatARangeNeeds() throws IOException {
        Schema schema = new Schema.Parser().parse(schemaWith("{'type':'int','logicalType':'date'}"));
        ByteArrayOutputStream avro = new ByteArrayOutputStream();
        try (DataFileWriter<GenericRecord> writer =
                new DataFileWriter<GenericRecord>(new GenericDatumWriter<>()).create(schema, avro)) {
            writer.append(new GenericRecordBuilder(schema).set("at", 0).build());
            writer.append(new GenericRecordBuilder(schema).set("at", 19_727).build());
        }
        file(avro.toByteArray(), new AvroReader()).enable("table.at <= event.day");

        assertThat(flow.enrich("{'day':'2024-01-04'}")).containsExactly("{'day':'2024-01-04','at':'1970-01-01'}");
    }

    @Test
    void readsXml() {
        flow.set("Table Source", "<rows><row><id>1</id><name>a</name></row></rows>")
                .use("Record Reader", new XMLReader(), Map.of("Expect Records as Array", "true"));

        assertThat(flow.verify()).endsWith("{'id':1,'name':'a'}");
    }

    @Test
    void aWorkbookReachesTheReaderAsItIsAndCanBeRewound() throws IOException {
        ByteArrayOutputStream workbook = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(workbook)) {
            zip.putNextEntry(new ZipEntry("[Content_Types].xml"));
            zip.putNextEntry(new ZipEntry("xl/workbook.xml"));
        }
        SeekingReader reader = new SeekingReader();

        assertThat(file(workbook.toByteArray(), reader).verify()).contains("FAILED", "Only a stand-in");
        assertThat(reader.seen).containsExactly(workbook.toByteArray(), workbook.toByteArray());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            [{'id':1},{'id':2}          | cannot read
            [{'id':1},null,{'id':2}]    | would skip the record
            [{'id':1},{'id'             | cannot read
            """)
    void contentThatCannotBeReadWholeIsNoTable(String text, String words) {
        assertThat(json(text, Map.of()).verify()).contains("FAILED", "Table Source", words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            date             | 20240105         | has the number 20240105
            date             | 19727            | has the number 19727
            timestamp-millis | 1704456000       | has the number 1704456000
            timestamp-millis | '1704456000'     | only times in January 1970
            date             | 1704456000000000 | after the year 9999
            timestamp-millis | 1704456000000    | 'at':'2024-01-0
            timestamp-millis | 0                | has 1 row
            date             | 86400000         | 'at':'1970-01-0
            """)
    void aNumberIsNeverADateInTheWrongUnit(String logicalType, String value, String words) {
        String type =
                "{'type':'%s','logicalType':'%s'}".formatted(logicalType.equals("date") ? "int" : "long", logicalType);
        json(
                "{'at':" + value + "}",
                Map.of("Schema Access Strategy", "schema-text-property", "Schema Text", schemaWith(type)));

        assertThat(flow.verify()).contains(words);
    }

    private ServiceFlow json(String text, Map<String, String> settings) {
        return flow.set("Table Source", text.replace('\'', '"')).use("Record Reader", new JsonTreeReader(), settings);
    }

    private ServiceFlow file(byte[] content, ControllerService reader) throws IOException {
        Path file = Files.setLastModifiedTime(Files.write(folder.resolve("table"), content), FileTime.fromMillis(0));
        return flow.set("Table Source", file.toString()).use("Record Reader", reader, Map.of());
    }

    private static String schemaWith(String type) {
        return "{'type':'record','name':'row','fields':[{'name':'at','type':%s}]}"
                .formatted(type)
                .replace('\'', '"');
    }

    /** Stands in for NiFi's Excel and Parquet readers, which return to a mark from far beyond its stated limit. */
    public static final class SeekingReader extends AbstractControllerService implements RecordReaderFactory {
        private List<byte[]> seen = List.of();

        @Override
        public RecordReader createRecordReader(
                Map<String, String> variables, InputStream in, long length, ComponentLog log) throws IOException {
            in.mark(1);
            byte[] first = in.readAllBytes();
            in.reset();
            seen = List.of(first, in.readNBytes((int) length));
            throw new IOException("Only a stand-in");
        }
    }
}
