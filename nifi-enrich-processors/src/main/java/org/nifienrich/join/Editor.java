package org.nifienrich.join;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.InvalidValueException;

/** Carries out plans. Its output is maps and lists that hold result values and, untouched, the input's raw values. */
public final class Editor {
    private Editor() {}

    /** Takes each output record that one input record becomes. */
    public interface Sink {
        void accept(Map<?, ?> record) throws IOException;
    }

    /** The matches are those of each child, in the order of {@link RootPath#children}. */
    public static void join(Node record, RootPath root, List<List<Match>> matches, Sink sink)
            throws InvalidValueException, IOException {
        if (root.isTop()) {
            for (Match match : matches.getFirst()) {
                sink.accept(edit(record, match.edits(), match));
            }
            return;
        }
        Iterator<List<Match>> remaining = matches.iterator();
        RootPath.Enricher enricher = child -> {
            List<@Nullable Object> forms = new ArrayList<>();
            for (Match match : remaining.next()) {
                forms.add(edit(child, match.edits(), match));
            }
            return forms;
        };
        for (Object form : root.rewrite(record, 0, enricher)) {
            sink.accept((Map<?, ?>) Objects.requireNonNull(form));
        }
    }

    /** The value of a step that starts from no input field, or {@link Node#ABSENT}. */
    public static @Nullable Object added(Step step, Match match) throws InvalidValueException {
        if (match.kind() == Match.Kind.PASS_THROUGH) {
            return Node.ABSENT;
        }
        return switch (step.addition()) {
            case null -> Node.ABSENT;
            case Step.ResultField field -> match.row().value(field.index());
            case Step.NewRecord created -> create(Edits.NOTHING, created.edits(), match);
        };
    }

    private static Map<String, @Nullable Object> edit(Node record, Edits edits, Match match)
            throws InvalidValueException {
        List<Step> steps = edits.plan(record).steps();
        Map<String, @Nullable Object> fields = LinkedHashMap.newLinkedHashMap(steps.size());
        for (Step step : steps) {
            Object value = kept(record, step, match);
            boolean vacant = value == null || value == Node.ABSENT;
            if (step.addition() != null && (vacant || (match.kind() == Match.Kind.FOUND && !edits.fillsOnly()))) {
                Object added = added(step, match);
                value = added == Node.ABSENT ? value : added;
            }
            if (value != Node.ABSENT) {
                fields.put(step.name(), value);
            }
        }
        return fields;
    }

    private static @Nullable Object kept(Node record, Step step, Match match) throws InvalidValueException {
        if (step.from() == null) {
            return Node.ABSENT;
        }
        return step.inside() == null
                ? record.raw(step.from())
                : editInside(record.field(step.from()), step.inside(), match);
    }

    private static @Nullable Object editInside(Node node, Edits edits, Match match) throws InvalidValueException {
        if (node.isRecord()) {
            return edit(node, edits, match);
        }
        List<Node> elements = node.elements();
        if (elements != null) {
            List<@Nullable Object> edited = new ArrayList<>(elements.size());
            for (Node element : elements) {
                edited.add(editInside(element, edits, match));
            }
            return edited;
        }
        return edits.inserts() && match.kind() != Match.Kind.PASS_THROUGH ? create(node, edits, match) : node.raw();
    }

    /** A record where the input has none. Its shape may still come from a schema, and decides what clashes. */
    private static @Nullable Object create(Shape shape, Edits edits, Match match) throws InvalidValueException {
        if (match.kind() == Match.Kind.BLANK && edits.isNullOnMiss()) {
            return null;
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (Step step : edits.plan(shape).steps()) {
            Object value = shape instanceof Node node && step.addition() == null
                    ? kept(node, step, match)
                    : added(step, match);
            if (value != Node.ABSENT) {
                fields.put(step.name(), value);
            }
        }
        return fields;
    }
}
