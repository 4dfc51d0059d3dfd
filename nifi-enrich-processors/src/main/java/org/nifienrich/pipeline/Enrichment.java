package org.nifienrich.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.condition.RecordCondition;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.join.Projection;
import org.nifienrich.join.ResultFields;
import org.nifienrich.lookup.AnswerRules;
import org.nifienrich.lookup.Channel;
import org.nifienrich.lookup.LookupSession;
import org.nifienrich.lookup.Lookups;
import org.nifienrich.lookup.Redactor;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Lookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;

/** Everything that one run of a processor does to FlowFiles. Its concurrent tasks share it. */
public final class Enrichment implements AutoCloseable {
    private final Lookups lookups;
    private final EnrichmentSettings settings;
    private final JoinRules rules;
    private final Warnings warnings;
    private final AllMissedWarning missWarning;
    private final ResultFields resultFields;
    private final Inputs inputs;
    private final Inputs defaultInputs;
    private final @Nullable OnlyIf onlyIf;
    private final Set<String> fieldsRead;
    private final AnswerRules answerRules;

    public Enrichment(Lookups lookups, EnrichmentSettings settings, Warnings warnings) {
        this.lookups = lookups;
        this.settings = settings;
        this.warnings = warnings;
        rules = settings.rules();
        missWarning = new AllMissedWarning(warnings);
        resultFields =
                rules.merges() ? rules.resultFields().without(lookups.source().sharedColumns()) : rules.resultFields();
        inputs = new Inputs(lookups.source().inputs(), rules);
        defaultInputs = new Inputs(rules.defaultValues().inputs(), rules);
        fieldsRead = new HashSet<>(inputs.topLevelFields());
        RecordCondition condition = settings.onlyIf();
        onlyIf = condition == null
                ? null
                : new OnlyIf(condition, new Inputs(condition.inputs(), rules), redactorFor(condition.inputs()));
        if (onlyIf != null) {
            fieldsRead.addAll(onlyIf.inputs().topLevelFields());
        }
        answerRules =
                new AnswerRules(this::trimmerFor, redactorFor(lookups.source().inputs()));
    }

    /** False while a table is catching up. */
    public boolean isReady() {
        return lookups.isReady();
    }

    /**
     * Takes FlowFiles for about a second, ends every one that it took, and returns the counters.
     *
     * @param stopping once true, what is unfinished is postponed
     */
    public Map<String, Long> process(Backlog backlog, BooleanSupplier stopping) {
        Runnable stopCheck = Pipeline.stopCheck(stopping);
        LookupSession session = lookups.begin(answerRules, stopCheck);
        try (session) {
            new Pipeline(this, settings.formats().apply(fieldsRead), session, stopCheck).run(backlog);
        }
        Map<String, Long> counters = new HashMap<>(session.counters());
        counters.putAll(lookups.source().takeCounters());
        return counters;
    }

    /** The lookup that a FlowFile with these attributes would use. */
    public Lookup lookupFor(Map<String, String> attributes) throws LookupException {
        try (LookupSession session = lookups.begin(answerRules, Pipeline.stopCheck(() -> false))) {
            return session.open(attributes, () -> {}).lookup();
        }
    }

    public String nameOfSource(Map<String, String> attributes) {
        return lookups.source().describe(attributes);
    }

    public JoinRules rules() {
        return rules;
    }

    public Projection projectionFor(FieldType.Struct rowType) {
        return new Projection(resultFields, rowType);
    }

    RecordAsker askerFor(Channel channel, Map<String, String> attributes) {
        return new RecordAsker(rules.root(), inputs, onlyIf, channel, attributes);
    }

    boolean keepsOrder() {
        return settings.keepOrder();
    }

    List<String> errorField() {
        return settings.errorField();
    }

    Warnings warnings() {
        return warnings;
    }

    AllMissedWarning missWarning() {
        return missWarning;
    }

    Inputs inputs() {
        return inputs;
    }

    Inputs defaultInputs() {
        return defaultInputs;
    }

    Redactor redactor() {
        return answerRules.redactor();
    }

    private AnswerRules.Trimmer trimmerFor(FieldType.Struct rowType) {
        Projection projection = projectionFor(rowType);
        boolean firstOnly = rules.multipleMatches() == MultipleMatches.FIRST_ROW;
        return found -> {
            try {
                if (firstOnly || found.rows().size() == 1) {
                    return new Answer.Found(
                            List.of(projection.apply(found.rows().getFirst())));
                }
                List<Row> rows = new ArrayList<>(found.rows().size());
                for (Row row : found.rows()) {
                    rows.add(projection.apply(row));
                }
                return new Answer.Found(rows);
            } catch (InvalidValueException e) {
                return Answer.Failed.permanently(String.valueOf(e.getMessage()));
            }
        };
    }

    private Redactor redactorFor(List<Template> templates) {
        List<Integer> fields = new Inputs(templates, rules).secretPositions();
        return new Redactor(
                lookups.source(),
                IntStream.range(0, templates.size())
                        .filter(index -> fields.contains(index) || readsRemovedAttribute(templates.get(index)))
                        .boxed()
                        .toList());
    }

    /** Under Record Format Attributes, Remove Fields names attributes. */
    private boolean readsRemovedAttribute(Template template) {
        return rules.flat()
                && rules.inputEdits().removals().stream()
                        .anyMatch(path -> template.parts().contains(new Part.Attribute(String.join(".", path))));
    }

    @Override
    public void close() {
        lookups.close();
    }
}
