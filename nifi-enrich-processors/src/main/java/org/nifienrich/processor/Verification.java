package org.nifienrich.processor;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.join.Projection;
import org.nifienrich.pipeline.Content;
import org.nifienrich.pipeline.Enrichment;
import org.nifienrich.source.Findings;
import org.nifienrich.source.Lookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Source;
import org.nifienrich.template.FieldPath;
import org.nifienrich.value.InvalidValueException;

/** What NiFi's Verify button does for every processor: the source's own checks, the result fields, and then the sample. */
record Verification(Findings findings, Enrichment enrichment) {
    static final int MAX_SHOWN = 4000;

    void run(Source source, Map<String, String> attributes, @Nullable Sample sample) {
        try {
            source.verify(attributes, findings);
            if (findings.hasFailure()) {
                return;
            }
            describe(enrichment.lookupFor(attributes));
        } catch (LookupException e) {
            findings.fail("Open the source", e.reason());
            return;
        }
        if (sample == null) {
            findings.warn(
                    "Look up a sample",
                    "To see one lookup, verify again with the attribute " + Sample.ATTRIBUTE
                            + " set to a record as JSON, such as {\"id\": 1}.");
        } else {
            Queue<Content> one = new ArrayDeque<>(List.of(new SampleContent(sample, findings)));
            enrichment.process(one::poll, () -> false);
        }
    }

    private void describe(Lookup lookup) {
        JoinRules rules = enrichment.rules();
        FieldType.Struct all = lookup.rowType();
        FieldType.Struct kept = enrichment.projectionFor(all).type();
        List<String> lacking = rules.resultFields().selections().values().stream()
                .filter(path -> Projection.typeAt(all, path).isEmpty())
                .map(FieldPath::toString)
                .toList();
        if (lacking.isEmpty()) {
            findings.pass("List the result fields", StringUtils.abbreviate(kept.toString(), MAX_SHOWN));
        } else {
            findings.fail(
                    "List the result fields",
                    StringUtils.abbreviate(
                            "Result Fields names " + String.join(", ", lacking) + ", which the result lacks. It has "
                                    + all,
                            MAX_SHOWN));
        }
        if (rules.defaults() != null && !kept.open()) {
            checkDefaults(rules, kept);
        }
        if (rules.multipleMatches() == MultipleMatches.FIRST_ROW && !lookup.hasStableOrder()) {
            findings.warn(
                    "Check the order",
                    "Multiple Matches is First Row, but nothing orders the rows, so any of them can come first. Add an order.");
        }
    }

    private void checkDefaults(JoinRules rules, FieldType.Struct rowType) {
        String step = "Check Default Values";
        try {
            List<String> unused = new Joiner(rules, rowType, true).unusedDefaults();
            if (unused.isEmpty()) {
                findings.pass(step, "They suit the result fields.");
            }
            unused.forEach(reason -> findings.fail(step, StringUtils.abbreviate(reason, MAX_SHOWN)));
        } catch (InvalidValueException e) {
            findings.fail(step, String.valueOf(e.getMessage()));
        }
    }
}
