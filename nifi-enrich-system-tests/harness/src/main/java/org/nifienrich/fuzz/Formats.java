package org.nifienrich.fuzz;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.nifienrich.format.Format;
import org.nifienrich.join.Node;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Spellings;

/** Takes content through a Record Format. */
final class Formats {
    /** The records of some content, and the content that they give when they are written unchanged. */
    record Reading(List<Node> records, byte[] rewritten) {}

    private Formats() {}

    /** @param size a format that is told too small a size cuts its first buffer there */
    static Reading read(Format format, byte[] content, long size) throws IOException {
        ByteArrayOutputStream rewritten = new ByteArrayOutputStream();
        List<Node> records = new ArrayList<>();
        try (Format.Input input = format.read(() -> new ByteArrayInputStream(content), size, Map.of())) {
            Format.Output output = input.unchanged(() -> rewritten);
            for (Node record = input.next(); record != null; record = input.next()) {
                records.add(record);
                checkSpellings(record);
                output.write(record, List.of());
            }
            output.finish();
        } catch (InvalidValueException e) {
            throw new AssertionError("An unchanged record was refused", e);
        }
        return new Reading(records, rewritten.toByteArray());
    }

    /** A key that a table compares as bytes must be the value that any other lookup gets. */
    private static void checkSpellings(Node record) {
        for (String name : record.names()) {
            Spellings spelled = new Spellings(1);
            try {
                if (record.spell(name, spelled, 0) && !spelled.plain(0).equals(record.select(FieldPath.of(name)))) {
                    throw new AssertionError("The field " + name + " is spelled as " + spelled.plain(0));
                }
            } catch (UncheckedIOException ambiguous) {
                // Several columns of a CSV have this name, so it is no key.
            }
        }
    }

    /** The value as the join finds it, part by part. */
    static Object walk(Node node) {
        if (node.elements() != null) {
            return node.elements().stream().map(Formats::walk).toList();
        }
        if (!node.isRecord()) {
            return node.plain();
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        for (String name : node.names()) {
            Node field = node.field(name);
            fields.put(
                    name, field.isRecord() || field.elements() != null ? walk(field) : node.select(FieldPath.of(name)));
        }
        return fields;
    }
}
