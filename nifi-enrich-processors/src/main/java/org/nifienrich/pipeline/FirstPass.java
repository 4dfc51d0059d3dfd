package org.nifienrich.pipeline;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.api.Row;
import org.nifienrich.format.Format;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.join.NoMatch;
import org.nifienrich.join.Node;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Names;
import org.nifienrich.value.Types;
import org.nifienrich.value.Values;

/**
 * Holds a FlowFile's verdicts back until its last row has shown the row type. A small FlowFile stays in memory with its
 * records; a large one spills the verdicts and is read again. Nothing is looked up twice.
 */
final class FirstPass implements Closeable {
    private static final long MEMORY_BYTES = 4L << 20;

    private final Map<String, FieldType> types;
    private final List<Node> records = new ArrayList<>();
    private final List<Verdict> verdicts = new ArrayList<>();
    private final @Nullable Object defaults;
    private final boolean open;
    private long weight;
    private @Nullable Spill spill;

    FirstPass(Struct declared, JoinRules rules) {
        types = new LinkedHashMap<>(declared.fields());
        open = declared.open();
        defaults = rules.noMatch() == NoMatch.BLANK && rules.multipleMatches() != MultipleMatches.ARRAY
                ? rules.defaults()
                : null;
    }

    void add(Node record, Verdict verdict) throws IOException {
        if (verdict instanceof Verdict.Joined joined) {
            joined.rows().forEach(rows -> rows.forEach(this::observe));
        }
        if (spill != null) {
            spill.write(verdict);
            return;
        }
        records.add(record);
        verdicts.add(verdict);
        weight += record.weight() + (verdict instanceof Verdict.Joined joined ? Values.weight(joined.rows()) : 0);
        if (weight > MEMORY_BYTES) {
            spill = new Spill();
            for (Verdict held : verdicts) {
                spill.write(held);
            }
            records.clear();
            verdicts.clear();
        }
    }

    /** The type of all rows, and of Default Values. */
    Struct rowType() {
        if (defaults instanceof Map<?, ?> given) {
            given.forEach((name, value) -> {
                List<String> names = List.copyOf(types.keySet());
                int index = Names.indexOf(names, String.valueOf(name));
                if (index >= 0 || (open && !types.containsKey(Row.VALUE))) {
                    types.merge(
                            index < 0 ? String.valueOf(name) : names.get(index),
                            Types.of(value),
                            FirstPass::forDefault);
                }
            });
        } else if (defaults != null && (types.isEmpty() || types.containsKey(Row.VALUE))) {
            types.merge(Row.VALUE, Types.of(defaults), FirstPass::forDefault);
        }
        types.replaceAll((name, type) -> Types.closed(type));
        return Struct.of(types);
    }

    /** The reader gives the records again, when they were too many to keep. */
    void replay(Outputs outputs, Reader reader, Runnable stopCheck) throws IOException, InvalidValueException {
        for (int index = 0; index < records.size(); index++) {
            outputs.write(index + 1L, records.get(index), verdicts.get(index));
        }
        if (spill != null) {
            try (Format.Input again = reader.open()) {
                long number = 0;
                for (Node record = again.next(); record != null; record = again.next()) {
                    stopCheck.run();
                    outputs.write(++number, record, spill.read());
                }
            }
        }
    }

    interface Reader {
        Format.Input open() throws IOException;
    }

    private void observe(Row row) {
        for (int index = 0; index < row.names().size(); index++) {
            types.merge(row.names().get(index), Types.of(row.value(index)), Types::widen);
        }
    }

    /** A default is JSON, so text may be meant as one of the field's dates. */
    private static FieldType forDefault(FieldType field, FieldType given) {
        return given == FieldType.Scalar.TEXT && Types.isTime(field) ? field : Types.widen(field, given);
    }

    @Override
    public void close() throws IOException {
        if (spill != null) {
            spill.close();
        }
    }
}
