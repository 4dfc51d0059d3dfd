package org.nifienrich.format.avro;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.nifienrich.avro.AvroSchemas;
import org.nifienrich.avro.RecordLayout;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Shape;
import org.nifienrich.value.ContentException;
import org.nifienrich.value.InvalidValueException;

/** A file's schema, with all that has been worked out from it. FlowFiles with the same schema share one. */
@SuppressWarnings("IdentityHashMapUsage") // Two schemas can be equal and still differ in their docs or their aliases.
final class InputSchema {
    private static final int MAX_JOINS = 16;

    private final Schema root;
    private final List<String> rootNames;
    private final RecordLayout rootLayout;
    private final Map<Schema, RecordLayout> layouts = new IdentityHashMap<>();
    private final Map<Schema, List<String>> names = new IdentityHashMap<>();
    private final Map<Joiner, OutputSchema> joins = new IdentityHashMap<>();

    private @Nullable Schema lastRecord;
    private @Nullable String lastName;
    private Schema.@Nullable Field lastField;

    InputSchema(byte[] text) throws ContentException {
        root = AvroSchemas.parse(text);
        rootNames = fieldNames(root);
        rootLayout = new RecordLayout(root);
    }

    static List<Schema> branchesOf(Schema schema) {
        return schema.isUnion() ? schema.getTypes() : List.of(schema);
    }

    /** The one type that a schema allows beside null, or else the schema itself. */
    static Schema withoutNull(Schema schema) {
        if (!schema.isUnion()) {
            return schema;
        }
        List<Schema> branches = schema.getTypes();
        if (branches.size() == 2 && schema.isNullable()) {
            return branches.get(branches.getFirst().isNullable() ? 1 : 0);
        }
        return branches.size() == 1 ? branches.getFirst() : schema;
    }

    /** Whether result fields can be added inside a field of this record or map. */
    static boolean holdsRecord(Schema holder, String name) {
        Schema.Type type = withoutNull(typeOf(holder, name)).getType();
        return type == Schema.Type.RECORD || type == Schema.Type.MAP;
    }

    /** The type of a record's field or a map's value. It is null's type where there can be none. */
    static Schema typeOf(Schema holder, String name) {
        if (holder.getType() == Schema.Type.MAP) {
            return holder.getValueType();
        }
        Schema.Field field = holder.getType() == Schema.Type.RECORD ? holder.getField(name) : null;
        return field == null ? AvroTypes.NULL : field.schema();
    }

    Schema root() {
        return root;
    }

    /** One list for each record schema, so that a plan is found by identity. */
    @SuppressWarnings("ReferenceEquality") // Identity is only the quick way to the same answer.
    List<String> namesOf(Schema record) {
        return record == root ? rootNames : names.computeIfAbsent(record, InputSchema::fieldNames);
    }

    @SuppressWarnings("ReferenceEquality") // Identity is only the quick way to the same answer.
    RecordLayout layoutOf(Schema record) {
        return record == root ? rootLayout : layouts.computeIfAbsent(record, RecordLayout::new);
    }

    /** Null where the record has no such field. */
    @SuppressWarnings("ReferenceEquality") // Mostly the same key is asked of each record.
    Schema.@Nullable Field fieldOf(Schema record, String name) {
        if (record != lastRecord || name != lastName) {
            lastField = record.getField(name);
            lastRecord = record;
            lastName = name;
        }
        return lastField;
    }

    /** The shape of a record, or of a map with these keys. */
    static Shape shapeOf(Schema holder, List<String> names) {
        return new Shape() {
            @Override
            public List<String> names() {
                return names;
            }

            @Override
            public boolean holdsRecord(String name) {
                return InputSchema.holdsRecord(holder, name);
            }
        };
    }

    OutputSchema joinedWith(Joiner joiner) throws InvalidValueException {
        OutputSchema joined = joins.get(joiner);
        if (joined == null) {
            if (joins.size() == MAX_JOINS) {
                joins.clear();
            }
            joined = new SchemaJoiner(this, joiner).join();
            joins.put(joiner, joined);
        }
        return joined;
    }

    private static List<String> fieldNames(Schema record) {
        return List.copyOf(record.getFields().stream().map(Schema.Field::name).toList());
    }
}
