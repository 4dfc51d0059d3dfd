package org.nifienrich.processor;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.nifi.components.AllowableValue;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.RecordSetWriterFactory;
import org.nifienrich.format.Format;
import org.nifienrich.format.json.JsonFormat;
import org.nifienrich.format.records.RecordFormat;
import org.nifienrich.source.Warnings;

/** Record Format and its services. */
final class FormatProperties {
    private static final AllowableValue SERVICES = new AllowableValue(
            "Reader and Writer",
            "Reader and Writer",
            "Any format that NiFi reads and writes, through Record Reader and Record Writer.");
    private static final AllowableValue JSON = new AllowableValue(
            "JSON",
            "JSON",
            "No services and no schema, and the fastest. An array, JSON Lines or one object in; the same layout out.");

    private static final PropertyDescriptor RECORD_FORMAT = new PropertyDescriptor.Builder()
            .name("Record Format")
            .description(
                    "How records are read and written. For JSON content, JSON needs no services and is the fastest.")
            .required(true)
            .allowableValues(SERVICES, JSON)
            .defaultValue(SERVICES.getValue())
            .build();
    private static final PropertyDescriptor RECORD_READER = new PropertyDescriptor.Builder()
            .name("Record Reader")
            .description("Reads the incoming records.")
            .required(true)
            .identifiesControllerService(RecordReaderFactory.class)
            .dependsOn(RECORD_FORMAT, SERVICES)
            .build();
    private static final PropertyDescriptor RECORD_WRITER = new PropertyDescriptor.Builder()
            .name("Record Writer")
            .description(
                    "Writes the outgoing records. Leave its Schema Access Strategy at Inherit Record Schema to get the result fields.")
            .required(true)
            .identifiesControllerService(RecordSetWriterFactory.class)
            .dependsOn(RECORD_FORMAT, SERVICES)
            .build();

    static final List<PropertyDescriptor> ALL = List.of(RECORD_FORMAT, RECORD_READER, RECORD_WRITER);

    private FormatProperties() {}

    static Function<Set<String>, Format> formats(PropertyContext context, ComponentLog log, Warnings warnings) {
        if (JSON.getValue().equals(context.getProperty(RECORD_FORMAT).getValue())) {
            return JsonFormat::new;
        }
        RecordReaderFactory readers = context.getProperty(RECORD_READER).asControllerService(RecordReaderFactory.class);
        RecordSetWriterFactory writers =
                context.getProperty(RECORD_WRITER).asControllerService(RecordSetWriterFactory.class);
        return keyFields -> new RecordFormat(readers, writers, log, warnings);
    }
}
