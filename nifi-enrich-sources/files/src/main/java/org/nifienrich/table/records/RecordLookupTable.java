package org.nifienrich.table.records;

import com.google.auto.service.AutoService;
import java.util.List;
import java.util.Optional;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.nifienrich.component.Descriptors;
import org.nifienrich.table.cells.ColumnType;
import org.nifienrich.table.content.AbstractFileTable;
import org.nifienrich.table.content.ContentFault;
import org.nifienrich.table.content.ContentParser;
import org.nifienrich.table.document.DocumentTableParser;
import org.nifienrich.table.excel.WorkbookParser;
import org.nifienrich.table.parquet.ParquetParser;
import org.nifienrich.template.FieldPath;

@AutoService(ControllerService.class)
@Tags({"enrich", "lookup", "table", "json", "yaml", "avro", "xml", "excel", "parquet", "s3", "reference"})
@CapabilityDescription(
        "Holds JSON, YAML, Avro, Parquet, an Excel sheet or whatever a Record Reader reads, for LookupEnrich or LookupRecord: a file, a URL, an object in a bucket, or pasted text. It can reload without pausing lookups.")
public final class RecordLookupTable extends AbstractFileTable {
    private static final PropertyDescriptor TABLE_FORMAT = new PropertyDescriptor.Builder()
            .name("Table Format")
            .description(
                    "How the table is read. Choose its own format where that is listed: it needs no reader, and changes no value.")
            .required(true)
            .allowableValues(TableFormat.class)
            .defaultValue(TableFormat.RECORD_READER)
            .build();

    private static final PropertyDescriptor RECORD_READER = Descriptors.service(
                    "Record Reader",
                    "Reads the table. Each record is a row, and the reader's schema gives the columns and their types.",
                    RecordReaderFactory.class)
            .required(true)
            .dependsOn(TABLE_FORMAT, TableFormat.RECORD_READER)
            .build();

    private static final PropertyDescriptor ROWS_PATH = Descriptors.parsed(
                    "Rows Path",
                    "Where the rows are inside the document, such as $.prefixes or $.regions[*].sites. Empty means the whole document.",
                    FieldPath::parse)
            .dependsOn(TABLE_FORMAT, TableFormat.JSON, TableFormat.YAML)
            .build();

    private static final PropertyDescriptor KEY_COLUMN = new PropertyDescriptor.Builder()
            .name("Key Column")
            .description(
                    "For a dictionary, such as {\"u1\": {\"dept\": \"Ops\"}}: each field is then a row, with its name in this column. A value that is no object goes in the column value.")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .dependsOn(TABLE_FORMAT, TableFormat.JSON, TableFormat.YAML)
            .build();

    private static final PropertyDescriptor SHEET = new PropertyDescriptor.Builder()
            .name("Sheet")
            .description("The name of the sheet. It is required when several have rows.")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .dependsOn(TABLE_FORMAT, TableFormat.EXCEL)
            .build();

    private static final PropertyDescriptor COLUMN_TYPES = Descriptors.parsed(
                    "Column Types",
                    "The columns that need another type than their values show: " + ColumnType.USAGE,
                    ColumnType::parseAll)
            .dependsOn(TABLE_FORMAT, TableFormat.JSON, TableFormat.YAML, TableFormat.EXCEL)
            .build();

    public RecordLookupTable() {
        super("Table Source", TABLE_FORMAT, RECORD_READER, ROWS_PATH, KEY_COLUMN, SHEET, COLUMN_TYPES, MAX_BAD_ROWS);
    }

    @Override
    protected ContentParser createParser(ConfigurationContext context) {
        ContentParser parser = parser(context);
        return skippingBadRows(context, (content, table, cancellation) -> {
            try {
                parser.parse(content, table, cancellation);
            } catch (StackOverflowError e) {
                throw new ContentFault("its values are nested too deeply");
            } catch (OutOfMemoryError e) {
                // A library may ask for one block that is larger than the free heap.
                throw new ContentFault("one part of it needs more of NiFi's heap than is free. Raise the heap");
            }
        });
    }

    private ContentParser parser(ConfigurationContext context) {
        TableFormat format = context.getProperty(TABLE_FORMAT).asAllowableValue(TableFormat.class);
        return switch (format) {
            case RECORD_READER ->
                new RecordParser(
                        context.getProperty(RECORD_READER).asControllerService(RecordReaderFactory.class), getLogger());
            case JSON, YAML ->
                new DocumentTableParser(
                        format == TableFormat.YAML,
                        text(context, ROWS_PATH).map(FieldPath::parse).orElse(FieldPath.ROOT),
                        text(context, KEY_COLUMN),
                        types(context));
            case AVRO -> new AvroParser();
            case PARQUET -> new ParquetParser();
            case EXCEL -> new WorkbookParser(text(context, SHEET), types(context));
        };
    }

    private static Optional<String> text(ConfigurationContext context, PropertyDescriptor property) {
        return Optional.ofNullable(context.getProperty(property).getValue()).map(String::strip);
    }

    private static List<ColumnType> types(ConfigurationContext context) {
        return ColumnType.parseAll(context.getProperty(COLUMN_TYPES).getValue());
    }
}
