package org.nifienrich.jdbc;

import java.sql.CallableStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Fault;
import org.nifienrich.jdbc.dialect.Trait;
import org.nifienrich.jdbc.dialect.ValueBinding;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.KeyMaker;
import org.nifienrich.jdbc.query.ProcedureCall;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.jdbc.session.RowHistory;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RowCollector;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.value.InvalidValueException;

/** A stored procedure, which is called once for each key. Its rows are its first result, or else its OUT parameters. */
record ProcedureLookup(
        Database database, ProcedureCall procedure, Query query, KeyMaker keyMaker, RowHistory history, int rowsPerKey)
        implements RemoteLookup<Key> {
    private static final String VARIABLE = "@enrich_parameter_";

    /** No database describes a procedure's rows without running it. */
    @Override
    public FieldType.Struct rowType() {
        return FieldType.Struct.FREE_FORM;
    }

    @Override
    public Optional<Key> keyOf(List<@Nullable Object> values) throws InvalidValueException {
        return keyMaker.keyOf(values);
    }

    @Override
    public int batchSize() {
        return 1;
    }

    @Override
    public String origin(Cancellation cancellation) throws LookupException {
        return database.origin(cancellation);
    }

    @Override
    public List<Answer> fetch(List<Key> keys, Cancellation cancellation, HeapClaim heap) throws LookupException {
        List<Answer> answers = new ArrayList<>();
        for (Key key : keys) {
            try {
                answers.add(database.call(cancellation, session -> call(session, key, new RowCollector(1, heap))));
            } catch (LookupException e) {
                // An error that the procedure raises itself has no standard code, and is about the key that it was
                // given.
                throw database.faultOf(e).equals(Optional.of(Fault.UNKNOWN))
                        ? new LookupException(Kind.BAD_KEY, e.reason(), e.getCause())
                        : e;
            }
        }
        return answers;
    }

    private Answer call(Session session, Key key, RowCollector rows) throws SQLException, LookupException {
        CallResults results = new CallResults(session, query.dialect(), history, rowsPerKey, rows);
        if (query.dialect().has(Trait.INFERS_PARAMETER_TYPES)) {
            results.readReturnedRow(session.execute(query.statement(key), 2, 2));
        } else if (query.dialect().has(Trait.CALLS_THROUGH_VARIABLES)) {
            callThroughVariables(session, key, results);
        } else {
            callThroughDriver(session, key, results);
        }
        return rows.answers().getFirst();
    }

    private void callThroughDriver(Session session, Key key, CallResults results) throws SQLException, LookupException {
        Map<Integer, ColumnInfo> returned = procedure.returned();
        CallableStatement call = session.prepareCall(statement(key, Set.of()));
        for (Map.Entry<Integer, ColumnInfo> parameter : returned.entrySet()) {
            ColumnInfo column = parameter.getValue();
            call.registerOutParameter(
                    parameter.getKey(), CallResults.isCursor(column) ? Types.REF_CURSOR : column.jdbcType());
        }
        // A limit of rows would also cut the queries inside the procedure on SQL Server.
        Optional<ResultSet> first = session.run(call, 0, CallResults.FETCH_SIZE);
        if (first.isPresent()) {
            results.readToTheEnd(first.get());
        } else if (!returned.isEmpty()) {
            results.readReturned(call, returned);
        }
    }

    /** Connector/J leaves the connection unusable once it has streamed a procedure, so its own fetch size stands. */
    private void callThroughVariables(Session session, Key key, CallResults results)
            throws SQLException, LookupException {
        Map<Integer, ColumnInfo> returned = procedure.returned();
        for (int mark : returned.keySet()) {
            if (!isOut(mark - 1)) {
                session.runForCall(bind(key, mark - 1, new BoundSql().append("SET " + VARIABLE + mark + " = ")), 0);
            }
        }
        Optional<ResultSet> first = session.runForCall(statement(key, returned.keySet()), rowsPerKey);
        if (first.isPresent()) {
            results.readToTheEnd(first.get());
        } else if (!returned.isEmpty()) {
            String select = returned.keySet().stream()
                    .map(mark -> VARIABLE + mark)
                    .collect(Collectors.joining(", ", "SELECT ", ""));
            ResultSet variables =
                    session.runForCall(new BoundSql().append(select), 1).orElseThrow();
            variables.next();
            results.readValues(
                    returned,
                    (mark, bytes) ->
                            bytes ? variables.getBytes(VARIABLE + mark) : variables.getString(VARIABLE + mark));
        }
    }

    /** @param variables the marks, counted from 1, in whose place a variable stands */
    private BoundSql statement(Key key, Set<Integer> variables) {
        BoundSql sql = new BoundSql().append(query.sql().fragments().getFirst());
        for (int mark = 1; mark <= query.parameters().size(); mark++) {
            (variables.contains(mark) ? sql.append(VARIABLE + mark) : bind(key, mark - 1, sql))
                    .append(query.sql().fragments().get(mark));
        }
        return sql;
    }

    /** The arguments are bare marks, since SQL Server takes no cast there, and no database takes one around an INOUT. */
    private BoundSql bind(Key key, int position, BoundSql sql) {
        ValueBinding typed = query.bindingOf(key, position);
        return sql.bind(
                isOut(position) ? ValueBinding.UNBOUND : new ValueBinding(typed.column(), typed.type(), null),
                key.get(position));
    }

    private boolean isOut(int position) {
        return query.sql().parameters().get(position).equals(SqlTemplate.OUT);
    }
}
