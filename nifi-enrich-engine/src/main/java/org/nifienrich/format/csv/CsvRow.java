package org.nifienrich.format.csv;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.Leaf;
import org.nifienrich.join.Node;
import org.nifienrich.join.Step;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.Spellings;

/** A row as a record. A cell is decoded only when it is asked for. */
final class CsvRow extends CsvLine implements Node {
    private static final int OVERHEAD = 200;

    private final CsvHeader header;
    private @Nullable String fault;

    /** A cell that is not empty, to be copied as it is written. */
    record Cell(int position) {}

    CsvRow(CsvHeader header, CsvLine cells) {
        super(cells);
        this.header = header;
    }

    CsvHeader header() {
        return header;
    }

    void setFault(@Nullable String reason) {
        fault = reason;
    }

    @Override
    public @Nullable String fault() {
        return fault;
    }

    @Override
    public Object raw() {
        return this;
    }

    @Override
    public @Nullable Object raw(Step step) {
        return rawAt(step.position());
    }

    @Override
    public Object plain() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        names().forEach(name -> fields.put(name, text(fields.size())));
        return fields;
    }

    @Override
    public @Nullable Object select(FieldPath path) {
        String only = path.onlyName();
        if (only != null) {
            return valueOf(only);
        }
        List<String> names = path.names();
        boolean dotted = !path.isRoot() && names.size() == path.steps().size();
        return dotted ? valueOf(String.join(".", names)) : path.select(plain(), 0);
    }

    @Override
    public boolean spell(String name, Spellings into, int place) {
        int position = header.positionOf(name);
        return position >= 0 && position < count() && into.setText(place, bytes(), start(position), end(position));
    }

    @Override
    public boolean has(List<String> path) {
        return path.isEmpty() || header.positionOf(String.join(".", path)) >= 0;
    }

    @Override
    public boolean isRecord() {
        return true;
    }

    @Override
    public @Nullable List<Node> elements() {
        return null;
    }

    @Override
    public Node field(String name) {
        int position = header.positionOf(name);
        return position < 0 ? Leaf.NOT_THERE : new Leaf(rawAt(position), text(position));
    }

    @Override
    public List<String> names() {
        return header.names();
    }

    @Override
    public boolean isFlat() {
        return true;
    }

    @Override
    public boolean holdsRecord(String name) {
        return false;
    }

    /** The bytes count twice, for the cells that are decoded as keys. */
    @Override
    public long weight() {
        return OVERHEAD + 2L * (end() - start()) + (long) Integer.BYTES * count();
    }

    private @Nullable Cell rawAt(int position) {
        return text(position) == null ? null : new Cell(position);
    }

    /** Where there is no column customer, a RecordPath finds customer.id and the like as the fields of a record. */
    private @Nullable Object valueOf(String name) {
        int position = header.positionOf(name);
        if (position >= 0 || header.dottedNames().isEmpty()) {
            return position < 0 ? null : text(position);
        }
        String prefix = name + ".";
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String column : header.dottedNames()) {
            if (Strings.CI.startsWith(column, prefix)) {
                String field = StringUtils.substringBefore(column.substring(prefix.length()), '.');
                fields.computeIfAbsent(field, unused -> valueOf(prefix + field));
            }
        }
        return fields.isEmpty() ? null : fields;
    }
}
