package org.nifienrich.format.avro;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.avro.AvroSchemas;
import org.nifienrich.avro.ScalarDecoder;
import org.nifienrich.avro.TreeDecoder;
import org.nifienrich.format.AvroNames;
import org.nifienrich.format.avro.OutputSchema.Origin;
import org.nifienrich.join.Editor;
import org.nifienrich.join.Edits;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Step;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Types;

/** Applies a join's plans to an Avro schema, as {@link Editor} applies them to each record. */
@SuppressWarnings("ReferenceEquality") // A part of the schema that is the very same object is untouched.
final class SchemaJoiner {
    private final InputSchema input;
    private final Joiner joiner;

    private final AvroTypes types;
    private final Set<Schema> takeResults = Sets.newIdentityHashSet();

    private record Column(Step step, Schema type) {}

    SchemaJoiner(InputSchema input, Joiner joiner) {
        this.input = input;
        this.joiner = joiner;

        types = new AvroTypes(input.root().getNamespace());
    }

    OutputSchema join() throws InvalidValueException {
        return AvroNames.unchecked(() -> {
            Schema root = within(input.root(), false, false, joiner.editsFromTop());
            return new OutputSchema(root, TypeNames.madeDistinct(root, types.origins()), types.origins(), takeResults);
        });
    }

    /** The output fields of a record, or of a map with the names that matter. */
    private List<Column> columnsOf(Schema holder, Edits edits, boolean mayBeCreated) throws InvalidValueException {
        List<String> names = switch (holder.getType()) {
            case RECORD -> input.namesOf(holder);
            case MAP -> edits.descentNames();
            default -> List.of();
        };
        List<Column> columns = new ArrayList<>();
        for (Step step : edits.plan(InputSchema.shapeOf(holder, names)).steps()) {
            Schema type = step.from() == null ? AvroTypes.NULL : InputSchema.typeOf(holder, step.from());
            Edits inside = step.inside();
            if (inside != null) {
                boolean mayBeAbsent = mayBeCreated || holder.getType() == Schema.Type.MAP;
                type = within(type, inside.inserts() && !edits.leadsToChildren(), mayBeAbsent, inside);
            }
            if (step.addition() != null) {
                type = combine(type, addedType(step.addition(), step.name()), step);
            }
            columns.add(new Column(step, mayBeCreated ? AvroTypes.orNull(type) : type));
        }
        return columns;
    }

    /**
     * Edits the records and maps that a type holds.
     *
     * @param inserts whether results go in here, so that a record is created where the input has none
     */
    private Schema within(Schema type, boolean inserts, boolean mayBeAbsent, Edits edits) throws InvalidValueException {
        return switch (type.getType()) {
            case UNION -> {
                List<Schema> branches = new ArrayList<>();
                for (Schema branch : type.getTypes()) {
                    branches.add(within(branch, inserts, mayBeAbsent || type.isNullable(), edits));
                }
                yield Schema.createUnion(branches);
            }
            case ARRAY ->
                TypeNames.withProperties(Schema.createArray(within(type.getElementType(), false, false, edits)), type);
            case MAP -> {
                // One type serves all of a map's values, so it must hold whatever the edit could put there.
                Schema values = type.getValueType();
                for (Column column : columnsOf(type, edits, false)) {
                    values = column.step().copies()
                            ? values
                            : widen(values, column.type(), column.step().name());
                }
                yield TypeNames.withProperties(Schema.createMap(values), type);
            }
            case RECORD -> recordOf(type, "", edits, inserts && mayBeAbsent);
            default -> type;
        };
    }

    /** An edited copy of a record; or, from null's type, a new one for the field with this name. */
    private Schema recordOf(Schema original, String fieldName, Edits edits, boolean mayBeCreated)
            throws InvalidValueException {
        List<Column> columns = columnsOf(original, edits, mayBeCreated);
        List<String> names =
                columns.stream().map(column -> column.step().name()).toList();
        List<String> legal = AvroNames.legal(names);
        List<Schema.Field> fields = new ArrayList<>();
        for (Column column : columns) {
            Step step = column.step();
            Schema.Field from = step.from() == null ? null : original.getField(step.from());
            String name = step.name().equals(step.from()) ? step.name() : legal.get(fields.size());
            fields.add(
                    from == null
                            ? AvroTypes.newField(name, column.type())
                            : TypeNames.copyOf(from, name, column.type()));
        }
        int[] copied = copiedRuns(original, columns, mayBeCreated);
        if (original.getType() != Schema.Type.RECORD) {
            return types.newRecord(fieldName, fields, new Origin(null, names, fields, copied, true));
        }
        Schema record = TypeNames.emptyCopyOf(original, original.getFullName());
        record.setFields(fields);
        types.origins().put(record, new Origin(original, names, fields, copied, true));
        return record;
    }

    private static int[] copiedRuns(Schema original, List<Column> columns, boolean mayBeCreated) {
        int[] runs = new int[columns.size()];
        int next = -1;
        for (int index = runs.length - 1; index >= 0; index--) {
            Column column = columns.get(index);
            Schema.Field from =
                    column.step().copies() ? original.getField(column.step().from()) : null;
            if (from != null && from.schema() == column.type() && !mayBeCreated) {
                runs[index] = from.pos() + 1 == next ? runs[index + 1] + 1 : 1;
                next = from.pos();
            } else {
                next = -1;
            }
        }
        return runs;
    }

    private Schema addedType(Step.Addition addition, String name) throws InvalidValueException {
        return switch (addition) {
            case Step.ResultField field -> types.schemaOf(joiner.typeOf(field), name);
            case Step.NewRecord created -> recordOf(AvroTypes.NULL, name, created.edits(), false);
        };
    }

    private Schema combine(Schema kept, Schema added, Step step) {
        return step.from() == null || (joiner.alwaysOverwrites() && !holds(kept, added))
                ? AvroTypes.orNull(added)
                : widen(kept, added, step.name());
    }

    /** A type for the values of both, and for null. */
    private Schema widen(Schema kept, Schema added, String name) {
        if (holds(kept, added)) {
            return AvroTypes.orNull(kept);
        }
        Schema extended = withBranchesFor(kept, added);
        if (extended != null) {
            return AvroTypes.orNull(extended);
        }
        Schema wider = types.schemaOf(Types.widen(types.typeOf(kept), types.typeOf(added)), name);
        if (holds(kept, wider)) {
            return AvroTypes.orNull(kept);
        }
        return AvroTypes.orNull(
                wider.isUnion()
                        ? Schema.createUnion(wider.getTypes().stream()
                                .map(branch -> holds(kept, branch) ? InputSchema.withoutNull(kept) : branch)
                                .toList())
                        : wider);
    }

    /**
     * A union or a nested type with all its own branches, so that its values are copied, and one for each plain type that
     * is added. It is null for other types, and where Avro could not tell two branches apart.
     */
    private @Nullable Schema withBranchesFor(Schema kept, Schema added) {
        Schema own = InputSchema.withoutNull(kept);
        if (!own.isUnion() && !TreeDecoder.isNested(own)) {
            return null;
        }
        List<Schema> branches = new ArrayList<>(InputSchema.branchesOf(kept));
        List<Schema> forResults = new ArrayList<>();
        for (Schema wanted : InputSchema.branchesOf(added)) {
            Schema alike = branches.stream()
                    .filter(branch -> branch.getType() == wanted.getType())
                    .findFirst()
                    .orElse(null);
            if (TreeDecoder.isNested(wanted) || (alike != null && !alike.isNullable() && !holds(alike, wanted))) {
                return null;
            }
            if (alike == null) {
                // NiFi's reader takes the first branch that can hold a value, and a default belongs to the very first.
                int text = Iterables.indexOf(branches, branch -> branch.getType() == Schema.Type.STRING);
                branches.add(text > 0 ? text : branches.size(), wanted);
            }
            forResults.add(alike == null ? wanted : alike);
        }
        takeResults.addAll(forResults);
        return Schema.createUnion(branches);
    }

    /** Whether two types are one and the same scalar, null aside. */
    private static boolean holds(Schema kept, Schema added) {
        Schema first = InputSchema.withoutNull(kept);
        Schema second = InputSchema.withoutNull(added);
        FieldType scalar = AvroSchemas.scalarTypeOf(first);
        return scalar != FieldType.Scalar.ANY
                && first.getType() == second.getType()
                && scalar.equals(AvroSchemas.scalarTypeOf(second))
                && ScalarDecoder.logicalName(first).equals(ScalarDecoder.logicalName(second));
    }
}
