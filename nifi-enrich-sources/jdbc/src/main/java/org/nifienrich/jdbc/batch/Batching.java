package org.nifienrich.jdbc.batch;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.Warnings;

/** Chooses the statements for a batch of keys, among the forms that the database has neither refused nor run slowly. */
public final class Batching {
    /** How long a form rests once it has been slower than its keys alone. */
    private static final Duration REST = Duration.ofMinutes(10);

    private final Database database;
    private final Query query;
    private final Key standIn;
    private final SlowBatches slowBatches = new SlowBatches();
    private final List<BatchForm> forms;
    private final @Nullable FormChooser chooser;
    private final Set<BatchForm> proven = ConcurrentHashMap.newKeySet();
    private final Set<BatchForm> resting = Collections.newSetFromMap(Caffeine.newBuilder()
            .expireAfterWrite(REST)
            .<BatchForm, Boolean>build()
            .asMap());
    private final Warnings warnings;

    /** The form that most keys of the last batch took. */
    private volatile @Nullable BatchForm usual;

    /** Positions in a batch whose keys have one shape. Without a form, each is asked for alone. */
    public record Group(@Nullable BatchForm form, List<Integer> positions) {}

    /** @param firstForm the place of the first form that takes the key */
    private record Sort(int firstForm, List<Object> shape) {}

    public Batching(Database database, Query query, BatchForms forms, Key standIn, Warnings warnings)
            throws LookupException {
        this.database = database;
        this.query = query;
        this.standIn = standIn;
        this.forms = new CopyOnWriteArrayList<>(forms.forms());
        this.warnings = warnings;
        chooser = forms.judge().isPresent()
                ? new FormChooser(database, query, forms.judge().get(), standIn, warnings)
                : null;
    }

    private List<BatchForm> forms() {
        return forms.stream().filter(form -> !resting.contains(form)).toList();
    }

    /** Finds out, for Verify, which forms the database accepts, and warns where it shows no plans. */
    public List<BatchForm> acceptedForms(Cancellation cancellation) throws LookupException {
        if (chooser != null && forms.stream().anyMatch(form -> form.work() != BatchForm.Work.PLAN_PER_KEY)) {
            chooser.checkPlans(cancellation);
        }
        for (BatchForm form : forms()) {
            // Statements that are sent together are each the query itself, and a form that the plan judges is tried
            // only with real keys.
            if (!form.layout().equals(BatchForm.ResultLayout.RESULT_PER_KEY)
                    && (form.work() == BatchForm.Work.PLAN_PER_KEY || chooser == null)) {
                try {
                    database.describe(form.statement(List.of(standIn, standIn)), cancellation);
                } catch (LookupException e) {
                    if (e.mayPass()) {
                        throw e;
                    }
                    failed(form, e);
                }
            }
        }
        return forms();
    }

    /** The keys for a round trip when the user sets no size, or empty where keys go one by one. */
    public OptionalInt tunedSize() {
        BatchForm last = usual;
        List<BatchForm> usable = forms();
        return usable.isEmpty()
                ? OptionalInt.empty()
                : OptionalInt.of((last != null && usable.contains(last) ? last : usable.getFirst()).tunedSize());
    }

    /**
     * Sorts the keys into statements.
     *
     * @param mostResults how many results the driver may hold a fetch of at once
     */
    public List<Group> group(List<Key> keys, int mostResults, Cancellation cancellation) throws LookupException {
        List<BatchForm> usable = forms();
        List<Group> groups = new ArrayList<>();
        for (List<Integer> alike : sort(keys, usable)) {
            Key first = keys.get(alike.getFirst());
            BatchForm form = choose(usable, alike.stream().map(keys::get).toList(), cancellation);
            int capacity = form == null ? alike.size() : form.capacity(first);
            if (form != null && form.layout().equals(BatchForm.ResultLayout.RESULT_PER_KEY)) {
                capacity = Math.min(capacity, Integer.highestOneBit(Math.max(1, mostResults)));
            }

            if (form != null && 2 * alike.size() > keys.size()) {
                usual = form;
            }
            for (List<Integer> part : Lists.partition(alike, capacity)) {
                groups.add(new Group(part.size() == 1 ? null : form, part));
            }
        }
        return groups;
    }

    /** Asks for the group's keys. A form rests if it took more than twice as long as they do alone. */
    public void run(Session session, BatchRun trip, Group group) throws SQLException, LookupException {
        BatchForm form = group.form();
        if (form == null) {
            trip.askEach(session, group.positions());
            return;
        }
        long start = System.nanoTime();
        trip.askTogether(session, form, group.positions());
        proven.add(form);
        if (form.work() != BatchForm.Work.PLAN_PER_KEY
                && slowBatches.isSlowerThanAlone(session, trip, group.positions(), System.nanoTime() - start)
                && resting.add(form)) {
            warnOfChange(form, "The database ran it slower than its keys alone. It is tried again in ten minutes");
        }
    }

    /** The form failed for keys that then worked alone. One that has worked before is forgiven a value's fault. */
    public void failed(BatchForm form, LookupException failure) {
        if ((failure.kind() == Kind.REJECTED || !proven.contains(form)) && forms.remove(form)) {
            warnOfChange(form, failure.reason());
        }
    }

    private void warnOfChange(BatchForm form, String reason) {
        warnings.warn("Keys are no longer sent " + form.description() + ", but "
                + (forms().isEmpty() ? "one by one" : forms().getLast().description())
                + ". The answers are the same. " + reason);
    }

    /** Null where the keys are best asked for alone. */
    private @Nullable BatchForm choose(List<BatchForm> usable, List<Key> keys, Cancellation cancellation)
            throws LookupException {
        List<BatchForm> able = usable.stream()
                .filter(form -> form.capacity(keys.getFirst()) > 1)
                .toList();
        if (keys.size() == 1 || able.isEmpty()) {
            return null;
        }
        return chooser == null
                ? able.getFirst()
                : chooser.choose(able, keys, cancellation).orElse(null);
    }

    private Collection<List<Integer>> sort(List<Key> keys, List<BatchForm> usable) {
        Map<Sort, List<Integer>> sorted = new LinkedHashMap<>();
        Sort last = null;
        List<Integer> positions = new ArrayList<>();
        for (int position = 0; position < keys.size(); position++) {
            Key key = keys.get(position);
            int firstForm = 0;
            while (firstForm < usable.size() && usable.get(firstForm).capacity(key) < 2) {
                firstForm++;
            }
            Sort sort = new Sort(firstForm, query.shapeOf(key));
            // Most batches have one shape, and comparing is cheaper than hashing.
            if (!sort.equals(last)) {
                last = sort;
                positions = sorted.computeIfAbsent(sort, unused -> new ArrayList<>());
            }
            positions.add(position);
        }
        return sorted.values();
    }
}
