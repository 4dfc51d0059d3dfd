package org.nifienrich.pipeline;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.nifienrich.format.Format;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.Projection;
import org.nifienrich.lookup.LookupSession;
import org.nifienrich.lookup.Lookups;
import org.nifienrich.lookup.Redactor;
import org.nifienrich.source.Lookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;

/** Everything that one run of a processor does to FlowFiles. Its concurrent tasks share it. */
public final class Enrichment implements AutoCloseable {
    private static final int TELLING_MISSES = 100;

    private final Lookups lookups;
    private final JoinRules rules;
    private final Function<Set<String>, Format> formats;
    private final boolean keepOrder;
    private final Warnings warnings;
    private final Inputs inputs;
    private final Redactor redactor;
    /** Counts down to the warning, and is negative once there has been a match or the warning. */
    private final AtomicInteger missesLeft = new AtomicInteger(TELLING_MISSES);

    /** The formats are made one for each trigger, from the top-level fields that lookups read. */
    public Enrichment(
            Lookups lookups,
            JoinRules rules,
            Function<Set<String>, Format> formats,
            boolean keepOrder,
            Warnings warnings) {
        this.lookups = lookups;
        this.rules = rules;
        this.formats = formats;
        this.keepOrder = keepOrder;
        this.warnings = warnings;
        inputs = new Inputs(lookups.source().inputs(), rules);
        redactor = new Redactor(lookups.source(), inputs.secretPositions());
    }

    /**
     * Ends every one of the contents, and returns the counters.
     *
     * @param stopping once true, what is unfinished is postponed
     */
    public Map<String, Long> process(List<? extends Content> contents, BooleanSupplier stopping) {
        Runnable stopCheck = Pipeline.stopCheck(stopping);
        LookupSession session = lookups.begin(redactor, stopCheck);
        try (session) {
            new Pipeline(this, formats.apply(inputs.topLevelFields()), session, stopCheck).run(contents);
        }
        return session.counters();
    }

    /** The lookup that a FlowFile with these attributes would use. */
    public Lookup describe(Map<String, String> attributes) throws LookupException {
        try (LookupSession session = lookups.begin(redactor, Pipeline.stopCheck(() -> false))) {
            return session.open(attributes).lookup();
        }
    }

    public JoinRules rules() {
        return rules;
    }

    public Projection newProjection() {
        return new Projection(
                rules.merges() ? rules.resultFields().without(lookups.source().sharedColumns()) : rules.resultFields());
    }

    boolean keepsOrder() {
        return keepOrder;
    }

    Warnings warnings() {
        return warnings;
    }

    Inputs inputs() {
        return inputs;
    }

    Redactor redactor() {
        return redactor;
    }

    void noteAnswer(boolean found) {
        if (missesLeft.get() < 0) {
            return;
        }
        if (found) {
            missesLeft.set(-1);
        } else if (missesLeft.decrementAndGet() == 0) {
            warnings.warn(
                    "The first " + TELLING_MISSES
                            + " lookups all missed. Check the key's field, type and spelling; Verify with a sample.record shows one lookup");
        }
    }

    @Override
    public void close() {
        lookups.close();
    }
}
