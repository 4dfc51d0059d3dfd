package org.nifienrich.pipeline;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.format.Format;
import org.nifienrich.join.NoMatch;
import org.nifienrich.join.Node;
import org.nifienrich.lookup.Channel;
import org.nifienrich.lookup.LookupSession;
import org.nifienrich.lookup.Ticket;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;

/** One FlowFile on its way through a pipeline. Whatever goes wrong with it ends it alone; only a stop is thrown. */
final class Job {
    private final Content content;
    private final Enrichment enrichment;
    private final Format format;
    private final Joiners joiners;
    private final Expectations expectations;
    private final Runnable stopCheck;
    private @Nullable Work work;
    private Format.@Nullable Input input;
    private boolean ended;
    private boolean waitingForSource;
    private boolean allRead;
    private long read;
    private long written;

    /** A record whose children have each asked, with the values that they asked with. */
    @SuppressWarnings(
            "ArrayRecordComponent") // Never compared, and an array is the cheapest thing to make for each record.
    record Asked(long number, Node record, Ticket[] tickets, List<List<@Nullable Object>> values) {
        boolean isSettled() {
            for (Ticket ticket : tickets) {
                if (!ticket.isSettled()) {
                    return false;
                }
            }
            return true;
        }

        long weight() {
            return record.weight() + 200L * tickets.length;
        }
    }

    /** Exactly one of the outputs and the first pass is there. */
    private record Work(
            Channel channel,
            Format.Input input,
            Judge judge,
            List<List<String>> unseen,
            @Nullable Outputs outputs,
            @Nullable FirstPass firstPass) {}

    Job(
            Content content,
            Enrichment enrichment,
            Format format,
            Joiners joiners,
            Expectations expectations,
            Runnable stopCheck) {
        this.content = content;
        this.enrichment = enrichment;
        this.format = format;
        this.joiners = joiners;
        this.expectations = expectations;
        this.stopCheck = stopCheck;
    }

    void open(LookupSession lookups) {
        String doing = "The lookup cannot be set up";
        try {
            Channel channel = lookups.open(content.attributes());
            Struct type = joiners.project(channel.lookup().rowType());
            doing = "The content cannot be read";
            Format.Input opened = openInput();
            input = opened;
            doing = "The output cannot be written";
            boolean blanksUnknown = type.open() && enrichment.rules().noMatch() == NoMatch.BLANK;
            boolean twoPasses = format.needsTypes() ? !type.isDeclared() : blanksUnknown;
            work = new Work(
                    channel,
                    opened,
                    new Judge(enrichment, joiners.projection(), type),
                    expectations.begin(content.attributes()),
                    twoPasses ? null : new Outputs(content, opened, joiners.joinerFor(type, !type.open())),
                    twoPasses
                            ? new FirstPass(content, opened, joiners, new InferredType(type, enrichment.rules()))
                            : null);
        } catch (LookupException | InvalidValueException | IOException | RuntimeException | StackOverflowError e) {
            fail(doing, e);
        }
    }

    /** Reads a record and asks for it. Null when there is none, or the job has ended. */
    @Nullable
    Asked next() {
        stopCheck.run();
        Work current = work;
        if (current == null) {
            return null;
        }
        try {
            Node record = current.input().next();
            if (record != null) {
                return ask(current, record);
            }
            current.input().close();
        } catch (LookupException | IOException | RuntimeException | StackOverflowError e) {
            fail("Record " + (read + 1) + " cannot be read", e);
            return null;
        }
        allRead = true;
        completeIfDone(current);
        return null;
    }

    private Asked ask(Work current, Node record) throws LookupException {
        if (!current.unseen().isEmpty()) {
            current.unseen().removeIf(record::has);
        }
        List<Node> children = enrichment.rules().root().children(record);
        Ticket[] tickets = new Ticket[children.size()];
        List<List<@Nullable Object>> values = new ArrayList<>(tickets.length);
        for (int child = 0; child < tickets.length; child++) {
            values.add(enrichment.inputs().read(record, children.get(child), content.attributes()));
            tickets[child] = current.channel().ask(values.get(child));
        }
        return new Asked(++read, record, tickets, values);
    }

    /** Takes a record that is settled, or any once the job has ended. */
    void write(Asked asked) {
        Work current = work;
        try {
            if (current != null) {
                Verdict verdict = current.judge().judge(asked);
                if (current.outputs() != null) {
                    current.outputs().write(asked.number(), asked.record(), verdict);
                } else if (current.firstPass() != null) {
                    current.firstPass().add(asked.number(), asked.record(), verdict);
                }
                written++;
                completeIfDone(current);
            }
        } catch (LookupException | InvalidValueException | IOException | RuntimeException | StackOverflowError e) {
            fail("Record " + asked.number() + " cannot be written", e);
        }
        for (Ticket ticket : asked.tickets()) {
            ticket.release();
        }
    }

    private void completeIfDone(Work current) {
        if (!allRead || written < read) {
            return;
        }
        try {
            Outputs outputs = current.outputs();
            if (outputs == null) {
                outputs = Objects.requireNonNull(current.firstPass()).finish(this::openInput, stopCheck);
            }
            outputs.complete(current.judge().sawStaleAnswer());
        } catch (InvalidValueException | IOException | RuntimeException | StackOverflowError e) {
            fail("The output cannot be written", e);
            return;
        }
        if (read > 0) {
            expectations.end(current.unseen());
        }
        current.judge().warnOfEmptySelections();
        end();
    }

    boolean isEnded() {
        return ended;
    }

    boolean isWaitingForSource() {
        return waitingForSource;
    }

    /** The second pass pairs records with verdicts by their order. */
    boolean needsOrder() {
        return work != null
                && (work.firstPass() != null
                        || work.channel().lookup().rowType().open());
    }

    void postponeUnlessEnded() {
        if (!ended) {
            end();
            content.postpone();
        }
    }

    private Format.Input openInput() throws IOException {
        return format.read(content.read(), content.size(), content.attributes());
    }

    private void fail(String doing, Throwable cause) {
        if (cause instanceof RuntimeException stop && Pipeline.isStop(stop)) {
            throw stop;
        }
        end();
        waitingForSource = cause instanceof LookupException fault && fault.kind() == LookupException.Kind.NOT_READY;
        if (waitingForSource) {
            content.postpone();
        } else {
            content.fail(Failure.of(doing, cause, enrichment));
        }
    }

    private void end() {
        ended = true;
        IOUtils.closeQuietly(input, work == null ? null : work.firstPass());
        input = null;
        work = null;
    }
}
