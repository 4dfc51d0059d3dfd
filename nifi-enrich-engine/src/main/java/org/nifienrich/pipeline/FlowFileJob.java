package org.nifienrich.pipeline;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.format.Format;
import org.nifienrich.join.NoMatch;
import org.nifienrich.join.Node;
import org.nifienrich.lookup.Channel;
import org.nifienrich.lookup.LookupSession;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;

/** One FlowFile on its way through a pipeline. Whatever goes wrong with it ends it alone; only a stop is thrown. */
final class FlowFileJob {
    private final Content content;
    private final Enrichment enrichment;
    private final Format format;
    private final Joiners joiners;
    private final MissingFieldWarnings missingFields;
    private final WritingHeap heap;
    private final Runnable stopCheck;
    private @Nullable Work work;
    private Format.@Nullable Input input;
    private @Nullable Tally tally;
    private boolean ended;
    private boolean waitingForSource;
    private boolean allRead;
    private long read;
    private long written;

    private record Work(RecordAsker asker, Format.Input input, MissingFieldWarnings.Watch watch, BlockWriter writer) {}

    FlowFileJob(
            Content content,
            Enrichment enrichment,
            Format format,
            Joiners joiners,
            MissingFieldWarnings missingFields,
            WritingHeap heap,
            Runnable stopCheck) {
        this.heap = heap;
        this.content = content;
        this.enrichment = enrichment;
        this.format = format;
        this.joiners = joiners;
        this.missingFields = missingFields;
        this.stopCheck = stopCheck;
    }

    void open(LookupSession lookups) {
        String doing = "The lookup cannot be set up";
        try {
            Channel channel = channelFrom(lookups);
            Struct type = joiners.project(channel.lookup().rowType());
            doing = "The content cannot be read";
            Format.Input opened = openInput();
            input = opened;
            doing = "The output cannot be written";
            boolean blanksUnknown = type.open() && enrichment.rules().noMatch() == NoMatch.BLANK;
            boolean twoPasses = format.needsTypes() ? !type.isDeclared() : blanksUnknown;
            RecordAsker asker = enrichment.askerFor(channel, content.attributes());
            MatchPolicy policy = new MatchPolicy(enrichment, type, content.attributes(), heap);
            MissingFieldWarnings.Watch watch = missingFields.begin(content.attributes());
            boolean declared = !type.open()
                    && asker.onlyIf() == null
                    && !enrichment.rules().continues();
            BlockWriter writer = new BlockWriter(
                    policy,
                    heap,
                    twoPasses ? null : new Outputs(content, opened, joiners.joinerFor(type, declared), joiners),
                    twoPasses ? new FirstPass(content, opened, joiners, type, enrichment.rules(), heap) : null);
            work = new Work(asker, opened, watch, writer);
        } catch (LookupException | InvalidValueException | IOException | RuntimeException | StackOverflowError e) {
            fail(doing, e);
        }
    }

    private Channel channelFrom(LookupSession lookups) throws LookupException {
        try {
            return lookups.open(content.attributes());
        } catch (LookupException e) {
            if (!enrichment.rules().continues() || e.keepsFlowFileQueued()) {
                throw e;
            }
            return Channel.failingWith(e);
        }
    }

    /** Reads a block of about so many bytes at most, and asks for it. Null when there is none, or the job has ended. */
    @Nullable
    Block next(long mostBytes) {
        Work current = work;
        if (current == null || allRead) {
            return null;
        }
        stopCheck.run();
        Block block = current.asker().newBlock(read + 1);
        try {
            while (!allRead && block.size() < Block.MAX_RECORDS && block.weight() < mostBytes) {
                readInto(block, current);
            }
            block.ask(current.asker().channel());
        } catch (IOException | RuntimeException | StackOverflowError e) {
            fail("Record " + (read + 1) + " cannot be read", e);
            return null;
        }
        completeIfDone(current);
        return block.size() == 0 ? null : block;
    }

    private void readInto(Block block, Work current) throws IOException {
        Node record = current.input().next();
        if (record == null) {
            current.input().close();
            allRead = true;
        } else {
            current.asker().add(record, block);
            current.watch().see(record);
            read++;
        }
    }

    /**
     * Writes the block's records that have their answers, and returns how many. Once the job has ended, it drops them all.
     *
     * @param inOrder whether to stop at the first that must wait
     */
    int write(Block block, boolean inOrder) {
        int before = block.writtenCount();
        for (int index = block.oldest(); index < block.size(); index = block.unwrittenFrom(index + 1)) {
            if (work == null) {
                block.markWritten(index, index + 1);
            } else if (!writeFrom(block, index, work) && inOrder) {
                break;
            }
        }
        int count = block.writtenCount() - before;
        written += count;
        if (work != null) {
            completeIfDone(work);
        }
        return count;
    }

    private boolean writeFrom(Block block, int index, Work current) {
        try {
            return current.writer().write(block, index);
        } catch (LookupException | InvalidValueException | IOException | RuntimeException | StackOverflowError e) {
            int culprit = block.unwrittenFrom(index);
            fail("Record " + block.numberOf(culprit) + " cannot be written", e);
            block.markWritten(culprit, culprit + 1);
            return true;
        }
    }

    private void completeIfDone(Work current) {
        if (!allRead || written < read) {
            return;
        }
        try {
            Outputs outputs = current.writer().finish(this::openInput, stopCheck);
            outputs.complete(
                    current.asker().channel().gaveStaleAnswer(),
                    current.asker().channel().lookup());
            tally = outputs.tally();
        } catch (InvalidValueException | IOException | RuntimeException | StackOverflowError e) {
            fail("The output cannot be written", e);
            return;
        }
        current.watch().end();
        current.writer().policy().warnOfEmptySelections();
        end();
    }

    void addCountersTo(Map<String, Long> counters) {
        if (tally != null) {
            tally.addCountersTo(counters);
        }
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
                && (work.writer().firstPass() != null
                        || work.asker().channel().lookup().rowType().open());
    }

    void postponeUnlessEnded() {
        if (!ended) {
            end();
            content.postpone(false);
        }
    }

    private Format.Input openInput() throws IOException {
        return format.read(content::read, content.size(), content.attributes());
    }

    private void fail(String doing, Throwable cause) {
        if (cause instanceof CancellationException stop) {
            throw stop;
        }
        end();
        waitingForSource = cause instanceof LookupException fault && fault.keepsFlowFileQueued();
        if (waitingForSource) {
            content.postpone(true);
        } else {
            content.fail(Failure.of(doing, cause, enrichment));
        }
    }

    private void end() {
        ended = true;
        IOUtils.closeQuietly(input, work == null ? null : work.writer());
        if (work != null) {
            work.asker().channel().release();
        }
        input = null;
        work = null;
    }
}
