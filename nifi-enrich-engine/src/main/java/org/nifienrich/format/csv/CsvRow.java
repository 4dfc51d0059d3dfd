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
import org.nifienrich.value.Spelling;

/** A row as a record. A cell is decoded only when it is asked for. */
record CsvRow(CsvHeader header, CsvLine cells, @Nullable String fault) implements Node {
    private static final int OVERHEAD = 200;

    /** A cell that is not empty, to be copied as it is written. */
    record Cell(int position) {}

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
        names().forEach(name -> fields.put(name, cells.text(fields.size())));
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
    public @Nullable Spelling spell(String name) {
        int position = header.positionOf(name);
        return position < 0 || position >= cells.count()
                ? null
                : Spelling.ofText(cells.bytes(), cells.start(position), cells.end(position));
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
        return position < 0 ? Leaf.NOT_THERE : new Leaf(rawAt(position), cells.text(position));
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
        return OVERHEAD + 2L * (cells.end() - cells.start()) + (long) Integer.BYTES * cells.count();
    }

    private @Nullable Cell rawAt(int position) {
        return cells.text(position) == null ? null : new Cell(position);
    }

    /** Where there is no column customer, a RecordPath finds customer.id and the like as the fields of a record. */
    private @Nullable Object valueOf(String name) {
        int position = header.positionOf(name);
        if (position >= 0 || header.dottedNames().isEmpty()) {
            return position < 0 ? null : cells.text(position);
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
