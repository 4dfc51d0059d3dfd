package org.nifienrich.processor;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.components.Validator;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.RecordSetWriterFactory;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.csv.ColumnNames;
import org.nifienrich.csv.Delimiters;
import org.nifienrich.format.Format;
import org.nifienrich.format.attributes.AttributeFormat;
import org.nifienrich.format.avro.AvroFormat;
import org.nifienrich.format.csv.CsvFormat;
import org.nifienrich.format.csv.CsvSettings;
import org.nifienrich.format.json.JsonFormat;
import org.nifienrich.format.records.RecordFormat;
import org.nifienrich.source.Warnings;

/** Record Format and its services. */
final class FormatProperties {
    enum Kind {
        JSON,
        CSV,
        AVRO,
        SERVICES,
        ATTRIBUTES
    }

    private static final Choices<Kind> KINDS = new Choices<Kind>()
            .add(
                    Kind.JSON,
                    "JSON",
                    "No services and no schema. An array, JSON Lines or one object in; the same layout out.")
            .add(Kind.CSV, "CSV", "No services. Delimited text; every cell is text, and stays as it is written.")
            .add(
                    Kind.AVRO,
                    "Avro",
                    "No services. A container file in; the same schema and codec out, with the result fields.")
            .add(
                    Kind.SERVICES,
                    "Reader and Writer",
                    "Any format that NiFi reads and writes, through Record Reader and Record Writer.")
            .add(
                    Kind.ATTRIBUTES,
                    "Attributes",
                    "The FlowFile's attributes are one record, and results become attributes. The content is neither read nor written.");

    static final PropertyDescriptor RECORD_FORMAT = KINDS.property(
                    "Record Format",
                    "How records are read and written. JSON, CSV and Avro need no services, copy the input's values as they are, and are several times as fast as Reader and Writer.")
            .build();
    static final PropertyDescriptor RECORD_READER = Descriptors.service(
                    "Record Reader", "Reads the incoming records.", RecordReaderFactory.class)
            .required(true)
            .dependsOn(RECORD_FORMAT, "Reader and Writer")
            .build();
    private static final PropertyDescriptor RECORD_WRITER = Descriptors.service(
                    "Record Writer",
                    "Writes the outgoing records. Leave its Schema Access Strategy at Inherit Record Schema to get the result fields.",
                    RecordSetWriterFactory.class)
            .required(true)
            .dependsOn(RECORD_FORMAT, "Reader and Writer")
            .build();
    static final PropertyDescriptor DELIMITER = Descriptors.parsed(
                    "Delimiter", Delimiters.DESCRIPTION, Delimiters::parse)
            .dependsOn(RECORD_FORMAT, "CSV")
            .build();

    private static final PropertyDescriptor HAS_HEADER_ROW = Descriptors.flag(
                    "Has Header Row",
                    "Whether a row names the columns. The output has a header only if the input has.",
                    true)
            .addValidator(FormatProperties::checkColumnsAreNamed)
            .dependsOn(RECORD_FORMAT, "CSV")
            .build();

    private static final PropertyDescriptor COLUMN_NAMES = Descriptors.parsed(
                    "Column Names",
                    "The name of every column, in order: code, city. Required without a header row; with one, these replace its names.",
                    ColumnNames::parse)
            .dependsOn(RECORD_FORMAT, "CSV")
            .build();

    private static final PropertyDescriptor CHARACTER_SET = new PropertyDescriptor.Builder()
            .name("Character Set")
            .description(
                    "The encoding of the content and of the output, such as windows-1252. A byte-order mark overrides it.")
            .required(true)
            .defaultValue("UTF-8")
            .addValidator(StandardValidators.CHARACTER_SET_VALIDATOR)
            .dependsOn(RECORD_FORMAT, "CSV")
            .build();

    static final List<PropertyDescriptor> ALL = List.of(
            RECORD_FORMAT, RECORD_READER, RECORD_WRITER, DELIMITER, HAS_HEADER_ROW, COLUMN_NAMES, CHARACTER_SET);

    private FormatProperties() {}

    private static ValidationResult checkColumnsAreNamed(String subject, String hasHeader, ValidationContext context) {
        return hasHeader.equals("false")
                        && StringUtils.isBlank(context.getProperty(COLUMN_NAMES).getValue())
                ? Checks.invalid(COLUMN_NAMES.getName(), "it is required when Has Header Row is false")
                : Validator.VALID.validate(subject, hasHeader, context);
    }

    static CsvSettings csv(PropertyContext context) {
        return new CsvSettings(
                Delimiters.parse(context.getProperty(DELIMITER).getValue()),
                context.getProperty(HAS_HEADER_ROW).asBoolean(),
                ColumnNames.parse(context.getProperty(COLUMN_NAMES).getValue()),
                Charset.forName(context.getProperty(CHARACTER_SET).getValue()));
    }

    static Kind kind(PropertyContext context) {
        return KINDS.chosen(context, RECORD_FORMAT);
    }

    static Function<Set<String>, Format> formats(PropertyContext context, ComponentLog log, Warnings warnings) {
        return switch (kind(context)) {
            case JSON -> keyFields -> new JsonFormat();
            case AVRO -> keyFields -> new AvroFormat();
            case ATTRIBUTES -> keyFields -> new AttributeFormat();
            case CSV -> {
                CsvSettings settings = csv(context);
                yield keyFields -> new CsvFormat(settings, keyFields);
            }
            case SERVICES ->
                withWriter(
                        context.getProperty(RECORD_READER).asControllerService(RecordReaderFactory.class),
                        context,
                        log,
                        warnings);
        };
    }

    static Function<Set<String>, Format> withWriter(
            RecordReaderFactory readers, PropertyContext context, ComponentLog log, Warnings warnings) {
        RecordSetWriterFactory writers =
                context.getProperty(RECORD_WRITER).asControllerService(RecordSetWriterFactory.class);
        return keyFields -> new RecordFormat(readers, writers, log, warnings);
    }
}
