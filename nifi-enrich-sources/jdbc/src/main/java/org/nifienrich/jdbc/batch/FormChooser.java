package org.nifienrich.jdbc.batch;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.source.Warnings;

/**
 * Picks a batch's form from the server's plans for the batch's own keys, before the batch runs. A query's text does not
 * show a partial index, a view or a table's partitions. The plans are read again every minute, as tables change.
 */
final class FormChooser {
    private static final Duration LIFETIME = Duration.ofMinutes(1);
    private static final int MAX_SHAPES = 256;
    private static final int MAX_SAMPLE = 3;

    /** A batch this many times the size of the one that was planned is planned again. */
    private static final int GROWTH = 8;

    private final Database database;
    private final Query query;
    private final PlanJudge<?> judge;
    private final Key standIn;
    private final Warnings warnings;
    private final Cache<List<Object>, Choice> choices;

    /**
     * @param form the description of the form that plans once for a batch, or empty text where none pays
     * @param plannedKeys the size of the batch that was planned
     */
    private record Choice(String form, int fewestKeys, int plannedKeys) {}

    private interface Trial {
        int fewestKeys(BatchForm form, List<Key> batch) throws LookupException;
    }

    /** @param standIn a key for which the database could describe the query */
    FormChooser(Database database, Query query, PlanJudge<?> judge, Key standIn, Warnings warnings)
            throws LookupException {
        this.database = database;
        this.query = query;
        this.judge = judge;
        this.standIn = standIn;
        this.warnings = warnings;
        choices = database.remember(
                "forms",
                query.sql().text(),
                () -> Caffeine.newBuilder()
                        .maximumSize(MAX_SHAPES)
                        .expireAfterWrite(LIFETIME)
                        .build());
    }

    /** The cheapest of the forms for keys of one shape. It is empty where the keys are best asked for alone. */
    Optional<BatchForm> choose(List<BatchForm> forms, List<Key> keys, Cancellation cancellation)
            throws LookupException {
        List<Object> topic = List.of(
                query.shapeOf(keys.getFirst()),
                forms.stream().map(BatchForm::description).toList());
        Choice choice = choices.getIfPresent(topic);
        if (choice == null || keys.size() / GROWTH >= choice.plannedKeys()) {
            choice = plan(forms, keys, cancellation);
            choices.put(topic, choice);
        }
        String chosen = keys.size() >= choice.fewestKeys() ? choice.form() : "";
        return forms.stream()
                .filter(form -> form.description().equals(chosen) || form.work() == BatchForm.Work.PLAN_PER_KEY)
                .findFirst();
    }

    /** Warns, and returns false, where the server shows no plan even for a key that cannot be the cause. */
    boolean checkPlans(Cancellation cancellation) throws LookupException {
        try {
            database.call(cancellation, session -> judge.explain(session, query.statement(standIn)));
            return true;
        } catch (LookupException e) {
            if (e.mayPass()) {
                throw e;
            }
            if (e.kind() == Kind.BAD_KEY) {
                return true;
            }
            warnings.warn(
                    "The database refuses EXPLAIN for this query, or answers in a form that is not known, so batches are chosen by timing small ones. The answers are the same. "
                            + judge.remedy() + ". " + e.reason());
            return false;
        }
    }

    private Choice plan(List<BatchForm> forms, List<Key> keys, Cancellation cancellation) throws LookupException {
        int size = Math.min(keys.size(), MAX_SAMPLE);
        List<Key> sample = IntStream.range(0, size)
                .mapToObj(index -> keys.get(index * (keys.size() - 1) / (size - 1)))
                .toList();
        List<BatchForm> candidates = forms.stream()
                .filter(form -> form.work() != BatchForm.Work.PLAN_PER_KEY)
                .sorted(Comparator.comparing(BatchForm::work).reversed())
                .toList();
        if (candidates.isEmpty()) {
            return copies(keys);
        }
        try {
            return firstThatPays(candidates, keys, cancellation, byPlans(judge, sample, cancellation));
        } catch (LookupException e) {
            if (e.kind() == Kind.UNAVAILABLE || cancellation.isCancelled()) {
                throw e;
            }
            return e.mayPass() || checkPlans(cancellation)
                    ? copies(keys)
                    : byClock(candidates, keys, sample, cancellation);
        }
    }

    private <P> Trial byPlans(PlanJudge<P> reader, List<Key> sample, Cancellation cancellation) throws LookupException {
        List<P> own = database.call(cancellation, session -> {
            List<P> plans = new ArrayList<>();
            for (Key key : sample) {
                plans.add(reader.explain(session, query.statement(key)));
            }
            return plans;
        });
        return (form, batch) -> database.call(
                cancellation,
                session -> reader.fewestKeys(session, form.work(), form.statement(batch), batch.size(), own));
    }

    private Choice byClock(List<BatchForm> candidates, List<Key> keys, List<Key> sample, Cancellation cancellation)
            throws LookupException {
        ClockJudge clock = new ClockJudge(database, query);
        // A key's own fault shows again when it is asked for.
        Duration alone = OpeningCache.attempt(() -> clock.timeAlone(sample, keys.size(), cancellation))
                .orElse(Duration.ZERO);
        return firstThatPays(
                alone.isZero() ? List.of() : candidates,
                keys,
                cancellation,
                (form, batch) -> clock.fewestKeys(form, batch, alone, cancellation));
    }

    private static Choice firstThatPays(
            List<BatchForm> candidates, List<Key> keys, Cancellation cancellation, Trial trial) throws LookupException {
        for (BatchForm form : candidates) {
            try {
                int fewest =
                        trial.fewestKeys(form, keys.subList(0, Math.min(keys.size(), form.capacity(keys.getFirst()))));
                if (fewest != PlanJudge.NEVER) {
                    return new Choice(form.description(), fewest, keys.size());
                }
            } catch (LookupException e) {
                // A form that the server cannot plan is not used. The copies then say what is wrong with a key.
                if (e.kind() == Kind.UNAVAILABLE || cancellation.isCancelled()) {
                    throw e;
                }
                if (e.kind() == Kind.TIMEOUT) {
                    break;
                }
            }
        }
        return copies(keys);
    }

    private static Choice copies(List<Key> keys) {
        return new Choice("", PlanJudge.NEVER, keys.size());
    }
}
