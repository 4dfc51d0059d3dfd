package org.nifienrich.pipeline;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.format.Format;
import org.nifienrich.format.attributes.AttributeOutput;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Match;
import org.nifienrich.join.Node;
import org.nifienrich.join.Run;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.Lookup;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/** The outputs of one FlowFile, and their attributes. */
final class Outputs implements Closeable {
    private final Content content;
    private final Format.Input input;
    private final Joiner joiner;
    private final Joiners joiners;
    private final Format.Output joined;
    private Format.@Nullable Output removed;
    private final Map<Route, FailedRecords> failures = new EnumMap<>(Route.class);
    private final Tally tally = new Tally();
    private final FailureKinds toFailure = new FailureKinds();
    private final FailureKinds wentOn = new FailureKinds();

    Outputs(Content content, Format.Input input, Joiner joiner, Joiners joiners)
            throws IOException, InvalidValueException {
        this.content = content;
        this.input = input;
        this.joiner = joiner;
        this.joiners = joiners;
        joined = input.joined(joiner, () -> content.output(Route.MATCHED));
    }

    /** Records are numbered from 1. */
    void write(long number, Node record, Verdict verdict) throws IOException, InvalidValueException {
        if (verdict instanceof Verdict.Joined join) {
            join(number, record, join.children());
        } else if (verdict instanceof Verdict.Failed failure) {
            fail(number, record, failure);
        } else {
            tally.unmatched++;
            if (removed == null) {
                removed = input.unchanged(() -> content.output(Route.UNMATCHED));
            }
            removed.write(record, List.of());
        }
    }

    /** Writes records that each have one row, and marks them as written. */
    void write(Block block, RowBlock rows, int from, int to) throws IOException, InvalidValueException {
        Run run = block.runOf(rows, from, joiner);
        int index = from;
        try {
            while (index < to) {
                int stop = run == null ? index : joined.append(run, index, to);
                tally.matched += stop - index;
                index = stop;
                if (index < to) {
                    write(block.numberOf(index), block.record(index), rows.cursorAt(index));
                    index++;
                }
            }
        } finally {
            block.markWritten(from, index);
        }
    }

    private void write(long number, Node record, Row row) throws IOException, InvalidValueException {
        try {
            joined.write(record, List.of(joiner.found(List.of(row))));
            tally.matched++;
        } catch (InvalidValueException e) {
            // Nothing of it was written, and the whole way decides what becomes of it.
            join(number, record, List.of(new Verdict.Child(Verdict.Child.Kind.FOUND, List.of(row), null, null)));
        }
    }

    private void join(long number, Node record, List<Verdict.Child> children)
            throws IOException, InvalidValueException {
        boolean missed = false;
        boolean failed = false;
        int skips = 0;
        int failures = 0;
        for (int index = 0; index < children.size(); index++) {
            Verdict.Child child = children.get(index);
            missed |= child.kind() == Verdict.Child.Kind.MISSED;
            failed |= child.failure() != null;
            failures += child.kind() == Verdict.Child.Kind.FAILED ? 1 : 0;
            skips += child.kind() == Verdict.Child.Kind.SKIPPED ? 1 : 0;
        }
        try {
            joined.write(record, children.size() == 1 ? List.of(matchesOf(children.getFirst())) : matchesOf(children));
        } catch (InvalidValueException e) {
            Verdict.Failed unwritable = new Verdict.Failed(String.valueOf(e.getMessage()), false, missed);
            if (joiner.rules().continues() && failures < children.size()) {
                join(number, record, Collections.nCopies(children.size(), Verdict.Child.failed(unwritable)));
            } else {
                fail(number, record, unwritable);
            }
            return;
        }
        tally.skipped += skips;
        tally.unmatched += missed ? 1 : 0;
        if (failed) {
            tally.failed++;
            children.stream()
                    .map(Verdict.Child::failure)
                    .filter(Objects::nonNull)
                    .forEach(why -> wentOn.add(number, why));
        } else if (!missed && (skips == 0 || skips < children.size())) {
            tally.matched++;
        }
    }

    private List<List<Match>> matchesOf(List<Verdict.Child> children) throws InvalidValueException {
        List<List<Match>> matches = new ArrayList<>(children.size());
        for (Verdict.Child child : children) {
            matches.add(matchesOf(child));
        }
        return matches;
    }

    private List<Match> matchesOf(Verdict.Child child) throws InvalidValueException {
        List<Match> matches = switch (child.kind()) {
            case FOUND -> joiner.found(child.rows());
            case MISSED -> child.defaults() == null ? joiner.miss() : joiners.missWith(joiner, child.defaults());
            case SKIPPED, FAILED -> joiner.untouched();
        };
        if (child.failure() == null) {
            return matches;
        }
        String reason = StringUtils.abbreviate(child.failure().reason(), Failure.MAX_LENGTH);
        return matches.stream().map(match -> match.withReason(reason)).toList();
    }

    private void fail(long number, Node record, Verdict.Failed failure) throws IOException, InvalidValueException {
        tally.failed++;
        tally.unmatched += failure.missed() ? 1 : 0;
        toFailure.add(number, failure);
        Route route = failure.retryable() ? Route.FAILED_RETRYABLE : Route.FAILED;
        FailedRecords records = failures.get(route);
        if (records == null) {
            records = FailedRecords.open(input, () -> content.output(route), joiners);
            failures.put(route, records);
        }
        records.write(number, record, failure.reason());
    }

    void complete(boolean stale, Lookup lookup) throws IOException {
        Map<Route, Format.Output> outputs = new EnumMap<>(Route.class);
        failures.forEach((route, records) -> outputs.put(route, records.output()));
        if (removed != null) {
            outputs.put(Route.UNMATCHED, removed);
        }
        if (!joined.isEmpty() || outputs.isEmpty()) {
            outputs.put(Route.MATCHED, joined);
        }
        content.report(toFailure.examples().values());
        wentOn.examples()
                .keySet()
                .forEach(kind -> joiners.warn("Records go on with an error, since On Error is Continue. " + kind));
        Map<Route, Map<String, String>> attributes = new EnumMap<>(Route.class);
        for (Map.Entry<Route, Format.Output> output : outputs.entrySet()) {
            Route route = output.getKey();
            Map<String, String> added = new HashMap<>(output.getValue().finish());
            tally.addAttributesTo(added);
            if (stale) {
                added.put("enrich.stale", "true");
            }
            if (lookup instanceof LocalLookup tables) {
                tables.age()
                        .ifPresent(age -> added.put("enrich.table.age", Long.toString(Math.max(0, age.toSeconds()))));
            }
            FailedRecords records = failures.get(route);
            if (records != null) {
                added.putAll(records.attributes(route == Route.FAILED_RETRYABLE));
            }
            if (output.getValue() instanceof AttributeOutput only) {
                // The FlowFile is the only record, so there is no other output.
                content.completeAsCopies(route, only.copies(), added);
                return;
            }
            attributes.put(route, added);
        }
        content.complete(attributes);
    }

    Tally tally() {
        return tally;
    }

    @Override
    public void close() {
        joined.close();
        if (removed != null) {
            removed.close();
        }
        failures.values().forEach(records -> records.output().close());
    }
}
