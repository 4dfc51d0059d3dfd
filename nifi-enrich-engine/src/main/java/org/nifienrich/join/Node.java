package org.nifienrich.join;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.Spellings;

/** A value of an input record, as its format holds it. Where there is a schema, a null or absent value still has its shape. */
public interface Node extends Shape {
    /** Stands for a field that is not there, which differs from one that is null. */
    Absence ABSENT = Absence.ABSENT;

    enum Absence {
        ABSENT
    }

    /** The value, null or {@link #ABSENT}, in a form that the format's output copies unchanged. */
    @Nullable
    Object raw();

    /** The value in the classes that {@link Values} lists. */
    @Nullable
    Object plain();

    /** True for a record or map that is there. */
    boolean isRecord();

    /** Null unless this is an array. */
    default @Nullable List<Node> elements() {
        return null;
    }

    Node field(String name);

    /** Roughly the bytes of heap that a top-level record holds, with whatever has been parsed of it so far. */
    long weight();

    /** Why a top-level record must fail alone, with no lookup. It is null for a sound record. */
    default @Nullable String fault() {
        return null;
    }

    default @Nullable Object raw(String name) {
        return field(name).raw();
    }

    /** The raw value that a step of this record's plan starts from. */
    default @Nullable Object raw(Step step) {
        return raw(Objects.requireNonNull(step.from()));
    }

    /** Throws UncheckedIOException when the heap cannot spare what a top-level record with so many children needs. */
    default void requireRoomFor(int children) {}

    /** Spells one of this record's fields at a place. False where the format cannot do that without decoding it. */
    default boolean spell(String name, Spellings into, int place) {
        return false;
    }

    default @Nullable Object select(FieldPath path) {
        Node node = this;
        int at = 0;
        while (at < path.steps().size() && path.steps().get(at) instanceof FieldPath.Name name) {
            node = node.field(name.name());
            at++;
        }
        return path.select(node.plain(), at);
    }

    /** Whether these nested field names lead anywhere, through any arrays on the way. */
    default boolean has(List<String> path) {
        if (path.isEmpty()) {
            return raw() != ABSENT;
        }
        List<Node> elements = elements();
        if (elements != null) {
            return elements.stream().anyMatch(element -> element.has(path));
        }
        return isRecord()
                && names().contains(path.getFirst())
                && field(path.getFirst()).has(path.subList(1, path.size()));
    }
}
