package org.nifienrich.processor;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.api.FieldType;
import org.nifienrich.format.attributes.AttributeChanges;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.join.Projection;
import org.nifienrich.pipeline.Content;
import org.nifienrich.pipeline.Enrichment;
import org.nifienrich.pipeline.Failure;
import org.nifienrich.pipeline.Route;
import org.nifienrich.source.Findings;
import org.nifienrich.source.Lookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Source;
import org.nifienrich.template.FieldPath;

/** What NiFi's Verify button does for every processor, after the source's own checks. */
final class Verification {
    static final String SAMPLE = "sample.record";
    private static final int MAX_SHOWN = 4000;

    private final Findings findings;
    private final Map<String, String> attributes;

    Verification(Findings findings, Map<String, String> attributes) {
        this.findings = findings;
        this.attributes = attributes;
    }

    void run(Source source, Enrichment enrichment) {
        try {
            source.verify(attributes, findings);
            if (findings.hasFailure()) {
                return;
            }
            describe(enrichment, enrichment.lookupFor(attributes));
        } catch (LookupException e) {
            findings.fail("Open the source", e.reason());
            return;
        }
        String sample = attributes.get(SAMPLE);
        if (sample == null || sample.isBlank()) {
            findings.warn(
                    "Look up a sample",
                    "To see one lookup, verify again with the attribute " + SAMPLE
                            + " set to a record as JSON, such as {\"id\": 1}.");
        } else {
            Queue<Content> one = new ArrayDeque<>(List.of(new Sample(sample.getBytes(StandardCharsets.UTF_8))));
            enrichment.process(one::poll, () -> false);
        }
    }

    private void describe(Enrichment enrichment, Lookup lookup) {
        FieldType.Struct all = lookup.rowType();
        List<String> lacking = enrichment.rules().resultFields().selections().values().stream()
                .filter(path -> Projection.typeAt(all, path).isEmpty())
                .map(FieldPath::toString)
                .toList();
        if (lacking.isEmpty()) {
            findings.pass(
                    "List the result fields",
                    StringUtils.abbreviate(enrichment.projectionFor(all).type().toString(), MAX_SHOWN));
        } else {
            findings.fail(
                    "List the result fields",
                    StringUtils.abbreviate(
                            "Result Fields names " + String.join(", ", lacking) + ", which the result lacks. It has "
                                    + all,
                            MAX_SHOWN));
        }
        if (enrichment.rules().multipleMatches() == MultipleMatches.FIRST_ROW && !lookup.hasStableOrder()) {
            findings.warn(
                    "Check the order",
                    "Multiple Matches is First Row, but nothing orders the rows, so any of them can come first. Add an order.");
        }
    }

    /** The sample as a FlowFile that ends in a finding. */
    private final class Sample implements Content {
        private static final String STEP = "Look up the sample";

        private final byte[] bytes;
        private final Map<Route, ByteArrayOutputStream> outputs = new EnumMap<>(Route.class);

        Sample(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public Map<String, String> attributes() {
            return attributes;
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public InputStream read() {
            return new ByteArrayInputStream(bytes);
        }

        @Override
        public ByteArrayOutputStream output(Route route) {
            return outputs.computeIfAbsent(route, same -> new ByteArrayOutputStream());
        }

        @Override
        public void discardOutputs() {
            outputs.clear();
        }

        @Override
        public void complete(Map<Route, Map<String, String>> added) {
            added.forEach((route, values) -> {
                switch (route) {
                    case MATCHED ->
                        findings.pass(
                                STEP,
                                ("0".equals(values.get("enrich.matched.count")) ? "Nothing matches. " : "")
                                        + "It goes to matched as "
                                        + StringUtils.abbreviate(
                                                output(route).toString(StandardCharsets.UTF_8), MAX_SHOWN));
                    case UNMATCHED -> findings.pass(STEP, "Nothing matches, so it goes to unmatched.");
                    case FAILED, FAILED_RETRYABLE ->
                        findings.fail(STEP, "It goes to failure. " + values.get(Failure.ERROR));
                }
            });
        }

        @Override
        public void completeAsCopies(Route route, List<AttributeChanges> copies, Map<String, String> added) {
            complete(Map.of(route, added));
        }

        @Override
        public void fail(Failure failure) {
            boolean isJson = StringUtils.stripStart(new String(bytes, StandardCharsets.UTF_8), null)
                    .matches("(?s)[{\\[].*");
            findings.fail(STEP, isJson ? failure.reason() : SAMPLE + " must be a record as JSON, such as {\"id\": 1}.");
        }

        @Override
        public void postpone(boolean waitsForSource) {
            findings.warn(STEP, "The table is still catching up. Verify again shortly.");
        }
    }
}
