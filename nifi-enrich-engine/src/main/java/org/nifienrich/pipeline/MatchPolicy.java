package org.nifienrich.pipeline;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.join.NoMatch;
import org.nifienrich.pipeline.Verdict.Child;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;
import org.nifienrich.value.RowBlock;

/** Applies No Match Condition, Multiple Matches and On Error to the answers of one FlowFile's records. */
final class MatchPolicy {
    private static final Verdict REMOVED = new Verdict.Removed();

    private final Enrichment enrichment;
    private final JoinRules rules;
    private final Map<String, String> attributes;
    private final WritingHeap heap;
    private final JoinMisses joinMisses;
    private final JoinDefaults joinDefaults;
    private final boolean takesSoleRows;

    /** The names of Result Fields for which only the rows can show whether they select anything. */
    private final Set<String> unseen = new HashSet<>();

    private @Nullable LookupException lastFault;
    private Child ofLastFault = Child.SKIPPED;
    private boolean anyRow;

    MatchPolicy(Enrichment enrichment, FieldType.Struct projected, Map<String, String> attributes, WritingHeap heap) {
        this.heap = heap;
        this.enrichment = enrichment;
        this.rules = enrichment.rules();
        this.attributes = attributes;
        joinMisses = enrichment.newJoinMisses();
        joinDefaults = new JoinDefaults(rules, projected);
        takesSoleRows =
                rules.multipleMatches() != MultipleMatches.ARRAY && !(joinMisses.hasJoins() && joinDefaults.areGiven());
        for (String name : rules.resultFields().selections().keySet()) {
            if (projected.fields().get(name) == FieldType.Scalar.ANY) {
                unseen.add(name);
            }
        }
    }

    /** Throws when the source as a whole failed, unless records go on without it. */
    Verdict verdictOn(Block block, int record) throws LookupException {
        Verdict verdict = judge(block, record);
        joinMisses.endRecord();
        return verdict;
    }

    /**
     * The rows of records that have exactly one. Such a record is joined under every setting, and so needs no verdict, unless its
     * row must first be given heap as a part of an Array, or may need Default Values for a LEFT JOIN.
     */
    @Nullable
    RowBlock soleRowsFrom(Block block, int record) {
        return takesSoleRows ? block.soleRowsFrom(record) : null;
    }

    void sawSoleRows(RowBlock rows, int from, int to) {
        for (int index = from; index < to && (!anyRow || !unseen.isEmpty()); index++) {
            saw(rows.cursorAt(index));
        }
        for (int index = from; index < to && joinMisses.hasJoins(); index++) {
            joinMisses.saw(~rows.missedJoins()[index], rows.missedJoins()[index]);
            joinMisses.endRecord();
        }
    }

    JoinMisses joinMisses() {
        return joinMisses;
    }

    private Verdict judge(Block block, int record) throws LookupException {
        int first = block.firstChildOf(record);
        Child[] children = new Child[block.firstChildOf(record + 1) - first];
        block.gatherAnswers(record);
        Verdict.Failed failed = null;
        int firstMiss = -1;
        for (int index = first; index < first + children.length; index++) {
            Child child;
            try {
                child = childAt(block, index);
            } catch (InvalidValueException tooLarge) {
                Verdict.Failed whole = new Verdict.Failed(String.valueOf(tooLarge.getMessage()), false, false);
                return rules.continues()
                        ? new Verdict.Joined(Collections.nCopies(children.length, Child.failed(whole)))
                        : whole;
            }
            children[index - first] = child;
            Verdict.Failed failure = child.failure();
            if (failure != null && (!rules.continues() || block.record(record).fault() != null)) {
                failed = worse(failed, failure);
            } else if (child.kind() == Child.Kind.MISSED && firstMiss < 0) {
                firstMiss = index;
            } else if (child.rows().size() > 1 && rules.multipleMatches() == MultipleMatches.FAIL) {
                String reason =
                        child.rows().size() + " rows match " + keyOf(block, index) + ", and Multiple Matches is Fail";
                failed = worse(failed, failure(block, index, reason, false));
            }
        }
        if (failed != null) {
            return failed;
        }
        if (firstMiss < 0 || rules.noMatch().keepsMisses()) {
            return new Verdict.Joined(children.length == 1 ? List.of(children[0]) : Arrays.asList(children));
        }
        return rules.noMatch() == NoMatch.REMOVE
                ? REMOVED
                : failure(
                        block,
                        firstMiss,
                        "Nothing matches " + keyOf(block, firstMiss) + ", and No Match Condition is Fail",
                        true);
    }

    /** Throws InvalidValueException when the record's rows are too large together. */
    private Child childAt(Block block, int index) throws LookupException, InvalidValueException {
        if (block.isSkipped(index)) {
            return Child.SKIPPED;
        }
        Answer answer;
        try {
            answer = block.takeAnswer(index);
        } catch (LookupException fault) {
            return withoutSource(fault);
        }
        if (answer instanceof Answer.Partial partial) {
            joinMisses.saw(partial.matched(), partial.missed());
            Child child = childOf(partial.answer(), block, index);
            return child.kind() == Child.Kind.FOUND ? completed(child, partial, block, index) : child;
        }
        if (answer instanceof Answer.Found) {
            joinMisses.sawWhole();
        }
        return childOf(answer, block, index);
    }

    /** Adds what the LEFT JOINs that gave nulls call for: Default Values after a miss, and the reason of a failure. */
    private Child completed(Child found, Answer.Partial partial, Block block, int index) {
        Answer.Failed failure = partial.failure();
        try {
            List<Row> rows = joinDefaults.applyTo(partial)
                    ? joinDefaults.fill(found.rows(), partial, defaultsFor(block, index))
                    : found.rows();
            return new Child(Child.Kind.FOUND, rows, null, failure == null ? null : verdictOf(failure, block, index));
        } catch (Inputs.UncomputableException e) {
            return Child.failed(failure(block, index, "Default Values: " + e.getMessage(), false));
        } catch (InvalidValueException e) {
            return Child.failed(failure(
                    block, index, String.valueOf(enrichment.faultOfDefaults(e).getMessage()), false));
        }
    }

    private Verdict.Failed verdictOf(Answer.Failed failure, Block block, int index) {
        return new Verdict.Failed(hide(block, index, failure.reason()), failure.retryable(), false, failure.summary());
    }

    private Child childOf(Answer answer, Block block, int index) throws InvalidValueException {
        if (answer instanceof Answer.Found found) {
            boolean together = block.hasSiblings(index) || rules.multipleMatches() == MultipleMatches.ARRAY;
            return found(heap.load(found.rows(), block.bytesOf(index), together));
        }
        if (answer instanceof Answer.Failed failure) {
            return Child.failed(verdictOf(failure, block, index));
        }
        try {
            return missed(block, index);
        } catch (Inputs.UncomputableException e) {
            return Child.failed(failure(block, index, "Default Values: " + e.getMessage(), true));
        }
    }

    /** All records of an outage share one reason, since hiding its secrets takes longer than a lookup. */
    private Child withoutSource(LookupException fault) throws LookupException {
        if (!rules.continues() || fault.keepsFlowFileQueued()) {
            throw fault;
        }
        if (!fault.equals(lastFault)) {
            lastFault = fault;
            String reason = enrichment.redactor().hide(fault.reason());
            ofLastFault = Child.failed(new Verdict.Failed(reason, fault.mayPass(), false, reason));
        }
        return ofLastFault;
    }

    void warnOfEmptySelections() {
        if (anyRow) {
            for (String name : unseen) {
                enrichment
                        .warnings()
                        .warn("Result Fields names "
                                + rules.resultFields().selections().get(name)
                                + ", which no row for a FlowFile has a value for");
            }
        }
    }

    private Child found(List<Row> rows) {
        for (int index = 0; index < (unseen.isEmpty() ? 1 : rows.size()); index++) {
            saw(rows.get(index));
        }
        return new Child(Child.Kind.FOUND, rows, null, null);
    }

    private void saw(Row row) {
        if (!anyRow) {
            anyRow = true;
            enrichment.missWarning().sawMatch();
        }
        if (!unseen.isEmpty()) {
            unseen.removeIf(name -> row.value(row.names().indexOf(name)) != null);
        }
    }

    private Child missed(Block block, int child) {
        enrichment.missWarning().sawMiss();
        if (rules.defaultValues().inputs().isEmpty()) {
            return Child.MISSED;
        }
        return new Child(Child.Kind.MISSED, List.of(), defaultsFor(block, child), null);
    }

    private @Nullable Object defaultsFor(Block block, int child) {
        return rules.defaultValues()
                .filledWith(enrichment.defaultInputs().read(block.recordOf(child), block.child(child), attributes));
    }

    /** A retry can help a record only if it can help every child that failed. */
    private static Verdict.Failed worse(Verdict.@Nullable Failed earlier, Verdict.Failed later) {
        return earlier == null || (earlier.retryable() && !later.retryable()) ? later : earlier;
    }

    private static String keyOf(Block block, int child) {
        List<@Nullable Object> values = block.valuesOf(child);
        return Json.write(values.size() == 1 ? values.getFirst() : values);
    }

    private Verdict.Failed failure(Block block, int child, String reason, boolean missed) {
        return new Verdict.Failed(hide(block, child, reason), false, missed);
    }

    private String hide(Block block, int child, String reason) {
        return enrichment.redactor().hide(reason, List.of(block.valuesOf(child)));
    }
}
