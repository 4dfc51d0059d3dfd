package org.nifienrich.format.json;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.Leaf;
import org.nifienrich.join.Node;
import org.nifienrich.join.Step;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.Json;
import org.nifienrich.value.RecordWeight;
import org.nifienrich.value.Spellings;

/** A JSON value as the bytes that spell it. They are known to be valid, and are parsed no further than someone asks. */
final class JsonSlice implements Node, Json.Verbatim {
    private static final int[] NO_BOUNDS = {};

    /** Maps and lists take about this many times the bytes of their JSON. */
    private static final int TREE_FACTOR = 10;

    /** Heap for an object or array within a record, and for each of its fields. */
    private static final int NESTED_BYTES = 120;

    private static final int FIELD_BYTES = 16;

    private final byte[] bytes;
    private final int start;
    private final Outliner outliner;
    private int end;

    /** Null until this has an outline. An array's has no fields. */
    private @Nullable Fields fields;

    /** From the first bound on, the start and the end of each value. */
    private int[] bounds = NO_BOUNDS;

    private int firstBound;
    private int size;

    /** What is held beside the record's bytes and outline. Most records need nothing more. */
    private @Nullable RecordWeight extra;

    /** The objects and arrays within this one that have been asked for. */
    private @Nullable JsonSlice @Nullable [] children;

    private @Nullable Object tree;

    private JsonSlice(byte[] bytes, int start, Outliner outliner) {
        this.bytes = bytes;
        this.start = start;
        this.outliner = outliner;
    }

    /**
     * Checks and outlines the object that starts here.
     *
     * @param depth how many objects and arrays are around its values
     */
    static JsonSlice ofRecord(byte[] bytes, int start, int depth, Outliner outliner) {
        JsonSlice record = new JsonSlice(bytes, start, outliner);
        record.end = outliner.outlineObject(record, depth);
        if (record.extra != null) {
            record.addWeight(record.ownBytes());
        }
        return record;
    }

    /** The array that holds the whole record, and others. */
    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** Where the value at a position in this object or array starts. */
    int startOf(int position) {
        outline();
        return bounds[firstBound + 2 * position];
    }

    int endOf(int position) {
        outline();
        return bounds[firstBound + 2 * position + 1];
    }

    /** Where this object's last value ends. */
    int endOfFields() {
        return endOf(outline().count() - 1);
    }

    void setOutline(Fields found, int[] page, int first, int values) {
        fields = found;
        bounds = page;
        firstBound = first;
        size = values;
    }

    void addWeight(long more) {
        heldWeight().add(more);
    }

    @Override
    public @Nullable Object raw() {
        return bytes[start] == 'n' ? null : this;
    }

    @Override
    public @Nullable Object raw(Step step) {
        return child(step.position()).raw();
    }

    @Override
    public String json() {
        return new String(bytes, start, end - start, StandardCharsets.UTF_8);
    }

    @Override
    public @Nullable Object plain() {
        if (!isNested(start)) {
            return JsonValues.read(bytes, start, end);
        }
        if (tree == null) {
            addWeight((long) TREE_FACTOR * (end - start));
            tree = JsonValues.read(bytes, start, end);
        }
        return tree;
    }

    @Override
    public boolean spell(String name, Spellings into, int place) {
        int position = isRecord() ? outline().positionOf(name) : -1;
        return position >= 0 && JsonValues.spell(bytes, startOf(position), endOf(position), into, place);
    }

    /** Most keys are one plain value of this object, which needs no slice. */
    @Override
    public @Nullable Object select(FieldPath path) {
        String name = path.onlyName();
        int position = name != null && isRecord() ? outline().positionOf(name) : -1;
        return position < 0 || isNested(startOf(position))
                ? Node.super.select(path)
                : JsonValues.read(bytes, startOf(position), endOf(position));
    }

    @Override
    public boolean has(List<String> path) {
        return (path.size() == 1 && isRecord()) ? outline().positionOf(path.getFirst()) >= 0 : Node.super.has(path);
    }

    @Override
    public boolean isRecord() {
        return bytes[start] == '{';
    }

    @Override
    public @Nullable List<Node> elements() {
        if (bytes[start] != '[') {
            return null;
        }
        outline();
        List<Node> elements = new ArrayList<>(size);
        for (int position = 0; position < size; position++) {
            elements.add(child(position));
        }
        return elements;
    }

    @Override
    public Node field(String name) {
        int position = isRecord() ? outline().positionOf(name) : -1;
        return position < 0 ? Leaf.NOT_THERE : child(position);
    }

    @Override
    public List<String> names() {
        return isRecord() ? outline().names() : List.of();
    }

    @Override
    public boolean holdsRecord(String name) {
        Node field = field(name);
        return field.isRecord() || field.raw() == null;
    }

    @Override
    public long weight() {
        // The bytes count twice, for the text that is decoded as keys.
        return (extra == null ? RecordWeight.OVERHEAD + ownBytes() : extra.bytes()) + end - start;
    }

    @Override
    public void requireRoomFor(int count) {
        heldWeight().requireRoomFor(count);
    }

    private long ownBytes() {
        return end - start + (long) FIELD_BYTES * size;
    }

    private RecordWeight heldWeight() {
        if (extra == null) {
            extra = new RecordWeight();
            // While the record is being outlined, its end is not known.
            extra.add(end == 0 ? 0 : ownBytes());
        }
        return extra;
    }

    private JsonSlice child(int position) {
        int from = startOf(position);
        JsonSlice child = children == null ? null : children[position];
        if (child == null) {
            child = new JsonSlice(bytes, from, outliner);
            child.end = endOf(position);
            if (isNested(from)) {
                addWeight(NESTED_BYTES);
                child.extra = extra;
                children = children == null ? new @Nullable JsonSlice[size] : children;
                children[position] = child;
            }
        }
        return child;
    }

    private boolean isNested(int at) {
        return bytes[at] == '{' || bytes[at] == '[';
    }

    private Fields outline() {
        return fields == null ? findOutline() : fields;
    }

    private Fields findOutline() {
        if (isRecord()) {
            outliner.outlineObject(this, 0);
            addWeight((long) FIELD_BYTES * size);
        } else {
            outliner.outlineArray(this);
        }
        return Objects.requireNonNull(fields);
    }
}
