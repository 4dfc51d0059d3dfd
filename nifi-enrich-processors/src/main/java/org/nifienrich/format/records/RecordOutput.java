package org.nifienrich.format.records;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.nifi.serialization.RecordSetWriter;
import org.apache.nifi.serialization.WriteResult;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordSchema;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.Format;
import org.nifienrich.join.Editor;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Match;
import org.nifienrich.join.Node;
import org.nifienrich.value.InvalidValueException;

/** A record set, begun when its first record is ready. */
abstract class RecordOutput implements Format.Output {
    private @Nullable RecordSetWriter writer;

    /** Written with the reader's schema, since a writer's fixed one could drop or add fields. */
    static RecordOutput unchanged(RecordSchema input, Layout layout, Writers writers, Supplier<OutputStream> target) {
        boolean adapted = !layout.converted().isEmpty();
        return new RecordOutput() {
            @Override
            public void write(Node node, List<List<Match>> matches) throws IOException {
                Record record = (Record) Objects.requireNonNull(node.raw());
                writer().write(adapted ? layout.recordOf(new LinkedHashMap<>(record.toMap())) : record);
            }

            @Override
            RecordSetWriter open() throws IOException {
                return writers.open(target.get(), adapted ? layout.schema() : input, true);
            }
        };
    }

    static RecordOutput joined(
            Joiner joiner, Layout layout, RecordSchema written, Writers writers, Supplier<OutputStream> target) {
        WriterLimits limits = new WriterLimits(joiner, writers);
        return new RecordOutput() {
            private final Editor.Sink sink = fields -> writer().write(layout.recordOf(fields));

            @Override
            public void write(Node record, List<List<Match>> matches) throws IOException, InvalidValueException {
                limits.check(matches);
                Editor.join(record, joiner.rules().root(), matches, sink);
            }

            @Override
            RecordSetWriter open() throws IOException {
                return writers.open(target.get(), written, false);
            }
        };
    }

    abstract RecordSetWriter open() throws IOException;

    final RecordSetWriter writer() throws IOException {
        if (writer == null) {
            writer = open();
            writer.beginRecordSet();
        }
        return writer;
    }

    @Override
    public final boolean isEmpty() {
        return writer == null;
    }

    @Override
    public final Map<String, String> finish() throws IOException {
        try (RecordSetWriter finished = writer()) {
            WriteResult result = finished.finishRecordSet();
            Map<String, String> attributes = new HashMap<>(result.getAttributes());
            attributes.put("record.count", Integer.toString(result.getRecordCount()));
            attributes.put("mime.type", finished.getMimeType());
            return attributes;
        }
    }
}
