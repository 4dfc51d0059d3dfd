package org.nifienrich.jdbc;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.jdbc.batch.BatchForm;
import org.nifienrich.jdbc.batch.BatchRun;
import org.nifienrich.jdbc.batch.Batching;
import org.nifienrich.jdbc.batch.Batching.Group;
import org.nifienrich.jdbc.dialect.Fault;
import org.nifienrich.jdbc.dialect.Trait;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.KeyMaker;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.query.ResultColumns;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.value.InvalidValueException;

/** One query on one database. */
record JdbcLookup(
        Database database,
        Query query,
        ResultColumns columns,
        Batching batching,
        KeyMaker keyMaker,
        DatabaseOptions options,
        boolean hasStableOrder)
        implements RemoteLookup<Key> {
    /** After a table changes, each of the pool's connections may fail once. Wider rows need a few repeats more. */
    private static final int MAX_REPEATS = 32;

    private static final int KEYS_IN_TURN = 64;

    @Override
    public FieldType.Struct rowType() {
        return columns.reader().type();
    }

    @Override
    public Optional<Key> keyOf(List<@Nullable Object> inputs) throws InvalidValueException {
        return keyMaker.keyOf(inputs);
    }

    @Override
    public int batchSize() {
        OptionalInt set = options.remote().batchSize();
        OptionalInt tuned = batching.tunedSize();
        return tuned.isPresent()
                ? set.orElse(tuned.getAsInt())
                : Math.min(set.orElse(Integer.MAX_VALUE), query.dialect().has(Trait.EMBEDDED) ? KEYS_IN_TURN : 1);
    }

    @Override
    public String origin(Cancellation cancellation) throws LookupException {
        return database.origin(cancellation);
    }

    @Override
    public List<Answer> fetch(List<Key> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
        List<Answer> answers = ask(keys, cancellation, heap, MAX_REPEATS);
        keyMaker.answered(answers);
        return answers;
    }

    /** For Verify: PostgreSQL checks the account's rights only when a query runs. Other errors may be the stand-in key's. */
    void checkRights(Cancellation cancellation) throws LookupException {
        try {
            database.call(
                    cancellation,
                    session -> session.execute(query.statement(columns.standIn()), 1, 1)
                            .next());
        } catch (LookupException e) {
            if (database.faultOf(e).equals(Optional.of(Fault.REFUSED))) {
                throw e;
            }
        }
    }

    private List<Answer> ask(List<Key> keys, Cancellation cancellation, HeapClaim heap, int repeatsLeft)
            throws LookupException {
        BatchRun trip = new BatchRun(query, columns, keys, options.rowsPerKey(), heap);
        Deque<Group> pending =
                new ArrayDeque<>(batching.group(keys, columns.sizer().fetchSize() / 2, cancellation));
        List<Answer> answers;
        try {
            answers = run(trip, pending, cancellation, heap);
        } catch (LookupException e) {
            trip.abandon();
            boolean stalePlan = e.getCause() instanceof SQLException cause
                    && query.dialect().isStalePlan(cause);
            if (repeatsLeft > 0 && (stalePlan || columns.sizer().learnsFrom(e))) {
                return ask(keys, cancellation, heap, repeatsLeft - 1);
            }
            if (e.mayPass() || pending.isEmpty()) {
                throw e;
            }
            columns.confirm(trip.seenColumns(), cancellation);
            throw diagnose(e, pending.getFirst(), keys, cancellation, heap);
        }
        columns.confirm(trip.seenColumns(), cancellation);
        return answers;
    }

    /** A group leaves the queue only when it has been answered, so a failure leaves its own group first. */
    private List<Answer> run(BatchRun trip, Deque<Group> pending, Cancellation cancellation, HeapClaim heap)
            throws LookupException {
        try {
            return database.call(cancellation, session -> {
                for (; !pending.isEmpty(); pending.removeFirst()) {
                    batching.run(session, trip, pending.getFirst());
                }
                return trip.finish();
            });
        } finally {
            heap.endComputation();
        }
    }

    /** Decides whether a key, the batch's form or the query itself is at fault. */
    private LookupException diagnose(
            LookupException failure, Group group, List<Key> keys, Cancellation cancellation, HeapClaim heap)
            throws LookupException {
        Fault fault = database.faultOf(failure).orElse(null);
        BatchForm form = group.form();
        if (fault == null
                || fault == Fault.REFUSED
                || fault == Fault.TOO_LARGE
                || (fault == Fault.VALUE && (form == null || group.positions().size() > 2))) {
            return failure;
        }
        if (form != null) {
            // A value can cause a syntax error too, so the form is at fault only if keys that work alone fail together.
            List<Key> pair = group.positions().stream().limit(2).map(keys::get).toList();
            if (group.positions().size() > pair.size()) {
                ask(pair, cancellation, heap, MAX_REPEATS);
            } else {
                for (Key key : pair) {
                    ask(List.of(key), cancellation, heap, MAX_REPEATS);
                }
                batching.failed(form, fault == Fault.STATEMENT ? failure : asKeyFault(failure));
                return new LookupException(Kind.BATCH_REFUSED, failure.reason(), failure.getCause());
            }
            return asKeyFault(failure);
        }
        columns.check(cancellation);
        boolean valuesDecideTypes = query.parameters().stream().anyMatch(parameter -> parameter.column() == null);
        return fault == Fault.UNKNOWN || valuesDecideTypes
                ? asKeyFault(
                        withAdviceToCast(failure, keys.get(group.positions().getFirst())))
                : failure;
    }

    private LookupException withAdviceToCast(LookupException failure, Key key) {
        return query.numberAsTextOf(key)
                .map(field -> new LookupException(
                        failure.kind(),
                        failure.reason() + ". The value of " + field
                                + " is sent as text. If it is a number, put its placeholder in CAST(... AS DECIMAL(18, 2)), with the size that you need",
                        failure.getCause()))
                .orElse(failure);
    }

    private static LookupException asKeyFault(LookupException failure) {
        return new LookupException(Kind.BAD_KEY, failure.reason(), failure.getCause());
    }
}
