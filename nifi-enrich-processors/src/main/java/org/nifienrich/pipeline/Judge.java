package org.nifienrich.pipeline;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.join.NoMatch;
import org.nifienrich.join.Projection;
import org.nifienrich.lookup.Ticket;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.Json;

/** Applies No Match Condition, Multiple Matches and Result Fields to a record's answers. */
final class Judge {
    private static final Verdict REMOVED = new Verdict.Removed();

    private final Enrichment enrichment;
    private final JoinRules rules;
    private final Projection projection;
    /** The names of Result Fields for which only the rows can show whether they select anything. */
    private final Set<String> unseen = new HashSet<>();

    private boolean anyRow;
    private boolean stale;

    Judge(Enrichment enrichment, Projection projection, FieldType.Struct projected) {
        this.enrichment = enrichment;
        this.rules = enrichment.rules();
        this.projection = projection;
        rules.resultFields().selections().keySet().stream()
                .filter(name -> projected.fields().get(name) == FieldType.Scalar.ANY)
                .forEach(unseen::add);
    }

    Verdict judge(Job.Asked asked) throws LookupException {
        Ticket[] tickets = asked.tickets();
        List<List<Row>> rows = new ArrayList<>(tickets.length);
        Verdict.Failed failed = null;
        int firstMiss = -1;
        for (int child = 0; child < tickets.length; child++) {
            Answer answer = tickets[child].answer();
            stale |= tickets[child].isStale();
            if (answer instanceof Answer.Found found
                    && found.rows().size() > 1
                    && rules.multipleMatches() == MultipleMatches.FAIL) {
                answer = Answer.Failed.permanently(
                        found.rows().size() + " rows match " + keyOf(asked, child) + ", and Multiple Matches is Fail");
            }
            switch (answer) {
                case Answer.Found found -> rows.add(project(found.rows()));
                case Answer.Missing missing -> {
                    rows.add(List.of());
                    firstMiss = firstMiss < 0 ? child : firstMiss;
                }
                case Answer.Failed failure ->
                    failed = failed == null
                            ? failure(asked, child, failure.reason(), failure.retryable(), false)
                            : failed;
            }
            if (!(answer instanceof Answer.Failed)) {
                enrichment.noteAnswer(answer instanceof Answer.Found);
            }
        }
        if (failed != null) {
            return failed;
        }
        if (firstMiss < 0 || rules.noMatch().keepsMisses()) {
            return new Verdict.Joined(rows, firstMiss >= 0);
        }
        return rules.noMatch() == NoMatch.REMOVE
                ? REMOVED
                : failure(
                        asked,
                        firstMiss,
                        "Nothing matches " + keyOf(asked, firstMiss) + ", and No Match Condition is Fail",
                        false,
                        true);
    }

    boolean sawStaleAnswer() {
        return stale;
    }

    void warnOfEmptySelections() {
        if (anyRow) {
            unseen.forEach(name -> enrichment
                    .warnings()
                    .warn("Result Fields names "
                            + rules.resultFields().selections().get(name)
                            + ", which no row for a FlowFile has a value for"));
        }
    }

    private List<Row> project(List<Row> found) {
        anyRow = true;
        List<Row> rows = found.size() == 1 || rules.multipleMatches() == MultipleMatches.FIRST_ROW
                ? List.of(projection.apply(found.getFirst()))
                : found.stream().map(projection::apply).toList();
        if (!unseen.isEmpty()) {
            rows.forEach(row -> unseen.removeIf(name -> row.value(row.names().indexOf(name)) != null));
        }
        return rows;
    }

    private static String keyOf(Job.Asked asked, int child) {
        List<@Nullable Object> values = asked.values().get(child);
        return Json.write(values.size() == 1 ? values.getFirst() : values);
    }

    private Verdict.Failed failure(Job.Asked asked, int child, String reason, boolean retryable, boolean missed) {
        return new Verdict.Failed(
                enrichment.redactor().hide(reason, List.of(asked.values().get(child))), retryable, missed);
    }
}
