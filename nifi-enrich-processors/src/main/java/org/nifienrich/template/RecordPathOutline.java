package org.nifienrich.template;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.runtime.ANTLRStringStream;
import org.antlr.runtime.CommonTokenStream;
import org.antlr.runtime.RecognitionException;
import org.antlr.runtime.tree.Tree;
import org.apache.nifi.record.path.RecordPathLexer;
import org.apache.nifi.record.path.RecordPathParser;

/** What a valid RecordPath reads, found in the syntax tree that NiFi's own parser gives. */
public final class RecordPathOutline {
    private final List<Reference> references = new ArrayList<>();
    private final Set<String> keyed = new HashSet<>();
    private final Set<String> iterated = new HashSet<>();
    private ZoneId zone = ZoneId.systemDefault();

    /** Where a path starts. After {@code ..}, only the record can tell which level that is. */
    public enum Start {
        TOP,
        CHILD,
        PARENT
    }

    /** Nested field names, whose value is read with all that is inside it. */
    public record Reference(Start start, List<String> names) {
        Reference child(String name) {
            return new Reference(
                    start, Stream.concat(names.stream(), Stream.of(name)).toList());
        }
    }

    public RecordPathOutline(String recordPath) {
        RecordPathLexer lexer = new RecordPathLexer(new ANTLRStringStream(recordPath));
        try {
            Object tree = new RecordPathParser(new CommonTokenStream(lexer))
                    .pathExpression()
                    .getTree();
            visit((Tree) tree, new Reference(Start.CHILD, List.of()));
        } catch (RecognitionException e) {
            throw new IllegalArgumentException(recordPath + " is not a RecordPath", e);
        }
    }

    public List<Reference> references() {
        return List.copyOf(references);
    }

    /** Whether {@code ['key']} follows this name, so that the path expects a map there, or an array of maps. */
    public boolean isKeyed(String name) {
        return keyed.contains(name);
    }

    /** Whether {@code [*]} follows this name, so that the path expects an array or a map there. */
    public boolean isIterated(String name) {
        return iterated.contains(name);
    }

    /** The zone in which {@code toDate} reads its text. It is UTC where each record names its own. */
    public ZoneId zone() {
        return zone;
    }

    private void visit(Tree tree, Reference context) {
        switch (tree.getType()) {
            case RecordPathParser.PATH, RecordPathParser.CHILD_REFERENCE ->
                follow(tree, new Reference(Start.TOP, List.of()));
            case RecordPathParser.RELATIVE_PATH -> follow(tree, context);
            case RecordPathParser.FUNCTION -> visitFunction(tree.getChild(0).getText(), tree.getChild(1), context);
            default -> childrenOf(tree).forEach(child -> visit(child, context));
        }
    }

    private void visitFunction(String name, Tree arguments, Reference context) {
        if (name.equals("toDate") && arguments.getChildCount() == 3) {
            Tree given = arguments.getChild(2);
            zone = given.getType() == RecordPathParser.STRING_LITERAL
                    ? TimeZone.getTimeZone(given.getText()).toZoneId()
                    : ZoneOffset.UTC;
        }
        // The second argument of anchored reads only inside the first.
        visit(name.equals("anchored") ? arguments.getChild(0) : arguments, context);
    }

    private void follow(Tree path, Reference start) {
        Reference place = start;
        String last = start.names().isEmpty() ? "" : start.names().getLast();
        // After a wildcard, further names no longer say which field is read.
        boolean exact = true;
        for (Tree step : stepsOf(path)) {
            String name = nameIn(step);
            switch (step.getType()) {
                case RecordPathParser.PREDICATE -> visit(step, exact ? place : new Reference(Start.PARENT, List.of()));
                case RecordPathParser.WILDCARD -> iterated.add(last);
                case RecordPathParser.PARENT_REFERENCE -> {
                    if (!exact || !place.names().isEmpty()) {
                        references.add(place);
                    }
                    place = new Reference(Start.PARENT, List.of());
                    exact = true;
                }
                case RecordPathParser.CHILD_REFERENCE,
                        RecordPathParser.DESCENDANT_REFERENCE,
                        RecordPathParser.MAP_KEY -> {
                    if (step.getType() == RecordPathParser.MAP_KEY) {
                        keyed.add(last);
                    }
                    exact &= !name.isEmpty() && step.getType() != RecordPathParser.DESCENDANT_REFERENCE;
                    place = exact ? place.child(name) : place;
                    last = name;
                }
                default -> {}
            }
        }
        references.add(place);
    }

    /** The one name or key that a step holds, or else empty. */
    private static String nameIn(Tree step) {
        Tree names = step.getChildCount() == 1 ? step.getChild(0) : step;
        return names.getChildCount() == 1 ? names.getChild(0).getText() : "";
    }

    private static List<Tree> stepsOf(Tree path) {
        return childrenOf(path).stream()
                .flatMap(step ->
                        step.getType() == RecordPathParser.RELATIVE_PATH ? stepsOf(step).stream() : Stream.of(step))
                .toList();
    }

    private static List<Tree> childrenOf(Tree tree) {
        return IntStream.range(0, tree.getChildCount()).mapToObj(tree::getChild).toList();
    }
}
