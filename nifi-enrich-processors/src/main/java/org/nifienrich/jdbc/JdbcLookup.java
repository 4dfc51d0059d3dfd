package org.nifienrich.jdbc;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.jdbc.Batching.Group;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;

/** One query on one database. */
final class JdbcLookup implements RemoteLookup<Key> {
    /** After a table changes, each of the pool's connections may fail once. */
    private static final int MAX_STALE_PLANS = 32;

    private final Database database;
    private final Query query;
    private final Columns columns;
    private final Batching batching;
    private final Pace pace;
    private final OptionalInt batchSize;
    private final int[] inputOfParameter;
    private final boolean nullMisses;
    private final boolean stableOrder;

    JdbcLookup(
            Database database,
            Query query,
            Columns columns,
            Batching batching,
            List<Template> inputs,
            OptionalInt batchSize,
            boolean stableOrder) {
        this.database = database;
        this.query = query;
        this.columns = columns;
        this.batching = batching;
        this.batchSize = batchSize;
        this.stableOrder = stableOrder;
        pace = new Pace();
        inputOfParameter =
                query.sql().parameters().stream().mapToInt(inputs::indexOf).toArray();
        nullMisses = new QueryShape(query).isPlain();
    }

    @Override
    public FieldType.Struct rowType() {
        return columns.reader().type();
    }

    @Override
    public boolean hasStableOrder() {
        return stableOrder;
    }

    @Override
    public Optional<Key> keyOf(List<@Nullable Object> inputs) throws InvalidValueException {
        @Nullable Object[] values = new Object[inputOfParameter.length];
        boolean hasNull = false;
        for (int position = 0; position < values.length; position++) {
            values[position] =
                    query.parameters().get(position).valueOf(inputs.get(inputOfParameter[position]), query.dialect());
            hasNull |= values[position] == null;
        }
        return hasNull && nullMisses ? Optional.empty() : Optional.of(new Key(Arrays.asList(values)));
    }

    @Override
    public int batchSize() {
        return batching.bestForm()
                .map(form -> batchSize.orElse(form.tunedSize()))
                .orElseGet(() -> Math.min(
                        batchSize.orElse(Integer.MAX_VALUE), query.dialect().keysInTurn()));
    }

    @Override
    public List<Answer> fetch(List<Key> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
        return ask(keys, cancellation, heap);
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

    /** Finds out, for Verify, which form the database accepts. */
    Optional<BatchForm> acceptedForm(Cancellation cancellation) throws LookupException {
        for (Optional<BatchForm> form = batching.bestForm(); form.isPresent(); form = batching.bestForm()) {
            BoundSql statement = form.get().statement(List.of(columns.standIn(), columns.standIn()));
            try {
                database.call(cancellation, session -> session.describe(statement));
                return form;
            } catch (LookupException e) {
                if (e.mayPass()) {
                    throw e;
                }
                batching.failed(form.get(), e);
            }
        }
        return Optional.empty();
    }

    private List<Answer> ask(List<Key> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
        return ask(keys, cancellation, heap, MAX_STALE_PLANS);
    }

    private List<Answer> ask(List<Key> keys, Cancellation cancellation, HeapClaim heap, int stalePlansLeft)
            throws LookupException {
        RoundTrip trip = new RoundTrip(query, columns, pace, keys, heap);
        Deque<Group> pending = new ArrayDeque<>(batching.group(keys));
        List<Answer> answers;
        try {
            answers = database.call(cancellation, session -> run(session, trip, pending));
        } catch (LookupException e) {
            if (stalePlansLeft > 0
                    && e.getCause() instanceof SQLException cause
                    && query.dialect().isStalePlan(cause)) {
                return ask(keys, cancellation, heap, stalePlansLeft - 1);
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
    private List<Answer> run(Session session, RoundTrip trip, Deque<Group> pending)
            throws SQLException, LookupException {
        for (; !pending.isEmpty(); pending.removeFirst()) {
            Group group = pending.getFirst();
            BatchForm form = group.form();
            if (form == null) {
                trip.askEach(session, group.positions());
            } else {
                trip.askTogether(session, form, group.positions());
                batching.worked(form);
            }
        }
        return trip.finish();
    }

    /** Decides whether a key, the batch's form or the query itself is at fault. */
    private LookupException diagnose(
            LookupException failure, Group group, List<Key> keys, Cancellation cancellation, HeapClaim heap)
            throws LookupException {
        Fault fault = database.faultOf(failure).orElse(null);
        BatchForm form = group.form();
        if (fault == null
                || fault == Fault.REFUSED
                || (fault == Fault.VALUE && (form == null || group.positions().size() > 2))) {
            return failure;
        }
        if (form != null) {
            // A value can cause a syntax error too, so the form is at fault only if keys that work alone fail together.
            List<Key> pair = group.positions().stream().limit(2).map(keys::get).toList();
            if (group.positions().size() > pair.size()) {
                ask(pair, cancellation, heap);
            } else {
                for (Key key : pair) {
                    ask(List.of(key), cancellation, heap);
                }
                batching.failed(form, fault == Fault.STATEMENT ? failure : asKeyFault(failure));
            }
            return asKeyFault(failure);
        }
        columns.check(cancellation);
        boolean valuesDecideTypes = query.parameters().stream().anyMatch(parameter -> parameter.column() == null);
        return fault == Fault.UNKNOWN || valuesDecideTypes ? asKeyFault(failure) : failure;
    }

    private static LookupException asKeyFault(LookupException failure) {
        return new LookupException(Kind.BAD_KEY, failure.reason(), failure.getCause());
    }
}
