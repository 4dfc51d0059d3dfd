package org.nifienrich.pipeline;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.api.Row;
import org.nifienrich.format.Format;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Match;
import org.nifienrich.join.Node;
import org.nifienrich.value.InvalidValueException;

/** The three outputs of one FlowFile, and their attributes. */
final class Outputs {
    private static final int MAX_REASONS = 5;
    private static final int MAX_REASON_LENGTH = 350;

    private final Content content;
    private final Format.Input input;
    private final Joiner joiner;
    private final Map<Route, Format.Output> outputs = new EnumMap<>(Route.class);
    private final Format.Output joined;
    private final List<String> reasons = new ArrayList<>();
    private boolean retryable;
    private long matched;
    private long unmatched;
    private long failed;

    Outputs(Content content, Format.Input input, Joiner joiner) throws IOException, InvalidValueException {
        this.content = content;
        this.input = input;
        this.joiner = joiner;
        joined = input.joined(joiner, () -> content.output(Route.MATCHED));
    }

    /** Records are numbered from 1. */
    void write(long number, Node record, Verdict verdict) throws IOException, InvalidValueException {
        switch (verdict) {
            case Verdict.Joined join -> join(number, record, join);
            case Verdict.Removed removed -> {
                unmatched++;
                writeUnchanged(Route.UNMATCHED, record);
            }
            case Verdict.Failed failure -> {
                unmatched += failure.missed() ? 1 : 0;
                retryable |= failure.retryable();
                if (++failed <= MAX_REASONS) {
                    reasons.add(
                            "Record " + number + ": " + StringUtils.abbreviate(failure.reason(), MAX_REASON_LENGTH));
                }
                writeUnchanged(Route.FAILURE, record);
            }
        }
    }

    private void join(long number, Node record, Verdict.Joined join) throws IOException, InvalidValueException {
        List<List<Match>> matches = new ArrayList<>(join.rows().size());
        for (List<Row> rows : join.rows()) {
            matches.add(rows.isEmpty() ? joiner.miss() : joiner.found(rows));
        }
        try {
            joined.write(record, matches);
        } catch (InvalidValueException e) {
            write(number, record, new Verdict.Failed(String.valueOf(e.getMessage()), false, join.missed()));
            return;
        }
        if (join.missed()) {
            unmatched++;
        } else {
            matched++;
        }
    }

    private void writeUnchanged(Route route, Node record) throws IOException, InvalidValueException {
        Format.Output output = outputs.get(route);
        if (output == null) {
            output = input.unchanged(() -> content.output(route));
            outputs.put(route, output);
        }
        output.write(record, List.of());
    }

    void complete(boolean stale) throws IOException {
        if (!joined.isEmpty() || outputs.isEmpty()) {
            outputs.put(Route.MATCHED, joined);
        }
        Map<Route, Map<String, String>> attributes = new EnumMap<>(Route.class);
        for (Map.Entry<Route, Format.Output> output : outputs.entrySet()) {
            Map<String, String> added = new HashMap<>(output.getValue().finish());
            added.put("enrich.matched.count", Long.toString(matched));
            added.put("enrich.unmatched.count", Long.toString(unmatched));
            added.put("enrich.failed.count", Long.toString(failed));
            if (stale) {
                added.put("enrich.stale", "true");
            }
            if (output.getKey() == Route.FAILURE) {
                String more = failed > MAX_REASONS ? "; and " + (failed - MAX_REASONS) + " more" : "";
                added.putAll(new Failure(String.join("; ", reasons) + more, retryable, false).attributes());
            }
            attributes.put(output.getKey(), added);
        }
        content.complete(attributes);
    }
}
