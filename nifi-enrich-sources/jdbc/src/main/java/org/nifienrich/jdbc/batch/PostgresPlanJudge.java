package org.nifienrich.jdbc.batch;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.api.FieldType.ListOf;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ValueBinding;
import org.nifienrich.jdbc.session.Session;

/** Judges by the estimated cost, and by which tables are read through which index. */
record PostgresPlanJudge() implements PlanJudge<PostgresPlanJudge.Plan> {
    private static final Pattern FUNCTION = Pattern.compile("([\\p{L}_][\\p{L}\\p{N}_$]*+)(?:\\\\\")?\\(");

    private static final BoundSql.Frame EXPLAIN = new BoundSql.Frame("EXPLAIN (VERBOSE, FORMAT JSON) ", "");
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final ValueBinding NAMES = new ValueBinding(null, new ListOf(Scalar.TEXT), "name[]");

    /** Starting a statement costs the server about as much as reading this many pages. */
    private static final double STATEMENT_COST = 2;

    /**
     * @param reads each read of a table in the plan's order, by its index and its number of conditions
     * @param scanned the tables that are read without a condition on an index
     * @param limited whether a LIMIT ends a read early, which makes its estimate a guess about the values
     */
    record Plan(
            String text, double cost, List<String> reads, Set<Table> tables, Set<String> scanned, boolean limited) {}

    record Table(String schema, String name) {}

    @Override
    public int fewestKeys(Session session, BatchForm.Work work, BoundSql batch, int keys, List<Plan> own)
            throws SQLException {
        boolean oneScan = work == BatchForm.Work.ONE_SCAN;
        Set<String> scannedAlone =
                own.stream().flatMap(plan -> plan.scanned().stream()).collect(Collectors.toSet());
        Plan widest = Collections.max(
                own, Comparator.comparingInt(plan -> plan.tables().size()));
        if ((oneScan && scannedAlone.isEmpty()) || needsItsValues(session, widest)) {
            return NEVER;
        }
        Plan together = explain(session, batch);
        if (oneScan) {
            // One cheap key, such as one beyond the table's range, says as little here as one heavy key does.
            double perKey =
                    own.stream().mapToDouble(Plan::cost).sorted().toArray()[(own.size() - 1) / 2] + STATEMENT_COST;
            boolean pays = together.cost() < perKey * keys;
            return pays && scannedAlone.containsAll(together.scanned())
                    ? (int) Math.ceil(together.cost() / perKey)
                    : NEVER;
        }
        double perKey = together.cost() / keys;
        for (Plan plan : own) {
            // The same reads do the same work, however the estimates differ for a value that is not known.
            boolean same = plan.reads().equals(together.reads());
            if (!same
                    && together.limited()
                    && !together.scanned().isEmpty()
                    && !plan.scanned().containsAll(together.scanned())) {
                return NEVER;
            }
            if (!same && perKey > 2 * (plan.cost() + STATEMENT_COST)) {
                return NEVER;
            }
        }
        return 2;
    }

    @Override
    public String remedy() {
        return "Grant the account SELECT on all that the query reads, and let EXPLAIN through any proxy";
    }

    /**
     * Whether one plan for all keys is ruled out before it is made. It may call a volatile function once for the whole
     * batch. And where a key's value leaves partitions out, it has them all, so that even planning it costs too much.
     * Of a table on another server it shows neither the indexes nor the cost, and it may fetch all of its rows.
     */
    private static boolean needsItsValues(Session session, Plan plan) throws SQLException {
        if (plan.tables().isEmpty() && plan.text().contains("\"One-Time Filter\": \"false\"")) {
            return true;
        }
        if (StringUtils.countMatches(plan.text(), "\"Foreign Scan\"")
                > StringUtils.countMatches(plan.text(), "\"Foreign File\"")) {
            return true;
        }
        List<String> functions = FUNCTION.matcher(plan.text())
                .results()
                .map(call -> call.group(1))
                .distinct()
                .toList();
        BoundSql reasons = new BoundSql()
                .append(
                        "WITH used AS (SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace WHERE c.relname = ANY (")
                .bind(NAMES, plan.tables().stream().map(Table::name).toList())
                .append(") AND n.nspname = ANY (")
                .bind(NAMES, plan.tables().stream().map(Table::schema).toList())
                .append(
                        ")) SELECT 1 FROM pg_catalog.pg_inherits WHERE inhrelid NOT IN (TABLE used) AND inhparent IN (SELECT inhparent FROM pg_catalog.pg_inherits WHERE inhrelid IN (TABLE used))")
                .append(" UNION ALL SELECT 1 FROM pg_catalog.pg_proc WHERE provolatile = 'v' AND proname = ANY (")
                .bind(NAMES, functions)
                .append(")");
        return session.execute(reasons, 1, 1).next();
    }

    @Override
    public Plan explain(Session session, BoundSql statement) throws SQLException {
        ResultSet result = session.execute(statement, EXPLAIN, 0, 2);
        String text = result.next() ? result.getString(1) : "";
        try {
            JsonNode root = MAPPER.readTree(text).path(0).path("Plan");
            List<String> reads = new ArrayList<>();
            Set<String> scanned = new HashSet<>();
            collect(root, "", reads, scanned);
            return new Plan(
                    text,
                    root.path("Total Cost").asDouble(Double.POSITIVE_INFINITY),
                    reads,
                    root.findParents("Relation Name").stream()
                            .map(PostgresPlanJudge::tableOf)
                            .collect(Collectors.toSet()),
                    scanned,
                    root.findValuesAsText("Node Type").contains("Limit"));
        } catch (JsonProcessingException e) {
            throw new SQLException("The plan is not JSON", "42000", e);
        }
    }

    private static Table tableOf(JsonNode node) {
        return new Table(
                node.path("Schema").asText(), node.path("Relation Name").asText());
    }

    /** A bitmap scan names its table, and the nodes under it name the indexes. */
    private static void collect(JsonNode node, String parentTable, List<String> reads, Set<String> scanned) {
        String table = node.has("Relation Name") ? tableOf(node).toString() : parentTable;
        if (node.has("Index Name") || (node.has("Relation Name") && !node.has("Recheck Cond"))) {
            String condition = node.path("Index Cond").asText();
            reads.add(table + " " + node.path("Index Name").asText() + " "
                    + (condition.isEmpty() ? 0 : 1 + StringUtils.countMatches(condition, " AND "))
                    + node.path("Remote SQL").asText());
            if (condition.isEmpty()) {
                scanned.add(table);
            }
        }
        node.path("Plans").forEach(child -> collect(child, table, reads, scanned));
    }
}
