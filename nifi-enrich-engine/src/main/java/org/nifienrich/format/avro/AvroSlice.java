package org.nifienrich.format.avro;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.nifienrich.avro.AvroCursor;
import org.nifienrich.avro.ScalarDecoder;
import org.nifienrich.avro.TreeDecoder;
import org.nifienrich.join.Node;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.RecordWeight;
import org.nifienrich.value.Spellings;

/** An Avro value as the bytes that encode it. They are known to be valid, and are decoded no further than someone asks. */
final class AvroSlice implements Node {
    /** Heap for a slice, with its place in its parent and its edited form. */
    private static final int SLICE_BYTES = 120;

    private final byte[] bytes;
    private final InputSchema schemas;
    private final Schema declared;
    /** The branch of the declared schema that this value takes. It is null for a field that is not there. */
    private final @Nullable Schema schema;
    /** Where the value starts, after a union's index. */
    private final int start;

    private final int end;
    private int @Nullable [] bounds;
    private @Nullable List<Node> elements;
    /** A map's entries, or those fields of a record that have been asked for and hold other values. */
    private @Nullable Map<String, Node> children;

    private @Nullable Object tree;

    /** What is held beside the record's bytes, which all its slices share. Most records need nothing more. */
    private @Nullable RecordWeight extra;

    private AvroSlice(byte[] bytes, InputSchema schemas, Schema declared, @Nullable Schema schema, int start, int end) {
        this.bytes = bytes;
        this.schemas = schemas;
        this.declared = declared;
        this.schema = schema;
        this.start = start;
        this.end = end;
    }

    /** The top-level record at the cursor, which passes over it. */
    static AvroSlice ofRecord(AvroCursor cursor, InputSchema schemas) {
        int[] bounds = schemas.layoutOf(schemas.root()).skip(cursor);
        AvroSlice record =
                new AvroSlice(cursor.bytes(), schemas, schemas.root(), schemas.root(), bounds[0], cursor.position());
        record.bounds = bounds;
        return record;
    }

    /** The block that holds the whole record, and others. */
    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** The value's schema. Where there is no value, it is the schema that one would have. */
    Schema shape() {
        return schema == null || schema.getType() == Schema.Type.NULL ? InputSchema.withoutNull(declared) : schema;
    }

    /** Where a record's field starts, which is where the one before it ends. */
    int startOf(int position) {
        if (bounds == null) {
            heldWeight().add((long) Integer.BYTES * shape().getFields().size());
            bounds = schemas.layoutOf(shape()).skip(new AvroCursor(bytes(), start));
        }
        return bounds[position];
    }

    @Override
    public @Nullable Object raw() {
        if (schema == null) {
            return ABSENT;
        }
        return schema.getType() == Schema.Type.NULL ? null : this;
    }

    @Override
    public @Nullable Object plain() {
        if (schema == null || !TreeDecoder.isNested(schema)) {
            return schema == null ? null : ScalarDecoder.read(new AvroCursor(bytes(), start), schema);
        }
        if (tree == null) {
            heldWeight().add(2L * (end - start));
            tree = TreeDecoder.read(new AvroCursor(bytes(), start), schema, heldWeight());
        }
        return tree;
    }

    /** Most keys are one field of this record, which needs no slice. */
    @Override
    public @Nullable Object select(FieldPath path) {
        String name = path.onlyName();
        Schema.Field field = name == null ? null : fieldNamed(name);
        if (name == null || field == null) {
            return Node.super.select(path);
        }
        AvroCursor cursor = new AvroCursor(bytes(), startOf(field.pos()));
        Schema branch = cursor.readBranch(field.schema());
        return TreeDecoder.isNested(branch) ? field(name).plain() : ScalarDecoder.read(cursor, branch);
    }

    @Override
    public boolean spell(String name, Spellings into, int place) {
        Schema.Field field = fieldNamed(name);
        if (field == null) {
            return false;
        }
        AvroCursor cursor = new AvroCursor(bytes(), startOf(field.pos()));
        if (cursor.readBranch(field.schema()).getType() != Schema.Type.STRING) {
            return false;
        }
        int length = (int) cursor.readLong();
        return into.setText(place, bytes, cursor.position(), cursor.position() + length);
    }

    private Schema.@Nullable Field fieldNamed(String name) {
        return is(Schema.Type.RECORD) ? schemas.fieldOf(shape(), name) : null;
    }

    @Override
    public boolean isRecord() {
        return is(Schema.Type.RECORD) || is(Schema.Type.MAP);
    }

    @Override
    public @Nullable List<Node> elements() {
        if (elements == null && is(Schema.Type.ARRAY)) {
            List<Node> found = new ArrayList<>();
            AvroCursor cursor = new AvroCursor(bytes(), start);
            cursor.forEachItem(() -> found.add(read(cursor, shape().getElementType())));
            elements = Collections.unmodifiableList(found);
        }
        return elements;
    }

    @Override
    public Node field(String name) {
        Node known = (is(Schema.Type.MAP) || children != null) ? children().get(name) : null;
        if (known != null) {
            return known;
        }
        Schema.Field field = fieldNamed(name);
        if (field == null) {
            return part(InputSchema.typeOf(shape(), name), null, 0, 0);
        }
        AvroCursor cursor = new AvroCursor(bytes(), startOf(field.pos()));
        Schema branch = cursor.readBranch(field.schema());
        AvroSlice child = part(field.schema(), branch, cursor.position(), startOf(field.pos() + 1));
        if (TreeDecoder.isNested(branch)) {
            heldWeight().add(2 * SLICE_BYTES);
            children().put(name, child);
        }
        return child;
    }

    @Override
    public List<String> names() {
        if (is(Schema.Type.MAP)) {
            return List.copyOf(children().keySet());
        }
        Schema shape = shape();
        return shape.getType() == Schema.Type.RECORD ? schemas.namesOf(shape) : List.of();
    }

    @Override
    public boolean holdsRecord(String name) {
        return InputSchema.holdsRecord(shape(), name);
    }

    @Override
    public long weight() {
        return extra == null ? RecordWeight.OVERHEAD + ownBytes() : extra.bytes();
    }

    @Override
    public void requireRoomFor(int count) {
        heldWeight().requireRoomFor(count);
    }

    private long ownBytes() {
        return end - start + (bounds == null ? 0 : (long) Integer.BYTES * bounds.length);
    }

    private RecordWeight heldWeight() {
        if (extra == null) {
            extra = new RecordWeight();
            extra.add(ownBytes());
        }
        return extra;
    }

    private AvroSlice part(Schema type, @Nullable Schema branch, int from, int to) {
        AvroSlice part = new AvroSlice(bytes, schemas, type, branch, from, to);
        part.extra = heldWeight();
        return part;
    }

    private boolean is(Schema.Type type) {
        return schema != null && schema.getType() == type;
    }

    private Map<String, Node> children() {
        if (children == null) {
            Map<String, Node> found = new LinkedHashMap<>();
            if (is(Schema.Type.MAP)) {
                AvroCursor cursor = new AvroCursor(bytes(), start);
                cursor.forEachItem(() ->
                        found.put(TreeDecoder.readKey(cursor, heldWeight()), read(cursor, shape().getValueType())));
            }
            children = found;
        }
        return children;
    }

    private AvroSlice read(AvroCursor cursor, Schema type) {
        heldWeight().add(SLICE_BYTES);
        Schema branch = cursor.readBranch(type);
        int from = cursor.position();
        cursor.skip(branch);
        return part(type, branch, from, cursor.position());
    }
}
