package org.nifienrich.jdbc.batch;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.math.NumberUtils;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.session.Session;

/**
 * Judges by the rows that the steps of a plan read. MySQL and MariaDB give no cost that both have.
 *
 * @param firstRow whether a key alone stops at its first row, so that a join pays only in place of a scan for each key
 */
record MySqlPlanJudge(Query query, boolean firstRow) implements PlanJudge<List<MySqlPlanJudge.Step>> {
    /** Starting a statement costs the server about as much as reading this many rows. */
    private static final long STATEMENT_ROWS = 4;

    /** A smaller table is read for each key faster than the keys are indexed. */
    private static final long SMALL_TABLE = 32;

    /** How a step reads its table. Steps with equal ways do the same work, however their estimates differ. */
    record Way(String table, String index, String keyLength, boolean whole, int partitions) {}

    record Step(Way way, long rows, boolean hashed) {}

    @Override
    public int fewestKeys(Session session, BatchForm.Work work, BoundSql batch, int keys, List<List<Step>> own)
            throws SQLException {
        boolean allScan = own.stream()
                .allMatch(steps -> steps.stream().anyMatch(step -> step.way().whole() && step.rows() > SMALL_TABLE));
        if ((firstRow || work == BatchForm.Work.ONE_SCAN) && !allScan) {
            return NEVER;
        }
        Set<Way> ownWays = own.stream().flatMap(List::stream).map(Step::way).collect(Collectors.toSet());
        List<Step> steps = explain(session, batch);
        long otherRows = 0;
        for (Step step : steps) {
            if (!ownWays.contains(step.way()) && !step.way().table().matches("enrich_keys|enrich_json|<derived2>")) {
                if (step.way().partitions() > 1) {
                    return NEVER;
                }
                otherRows += step.rows();
            }
        }
        // Unless the keys are looked up or hashed, each row of the scan is compared with each of them.
        boolean findsKeys = steps.stream()
                .anyMatch(step -> step.hashed()
                        || (step.way().table().startsWith("<derived")
                                && !step.way().whole()));
        long rowsAlone = STATEMENT_ROWS
                + own.stream()
                        .mapToLong(alone -> alone.stream().mapToLong(Step::rows).sum())
                        .min()
                        .orElseThrow();
        return otherRows <= 2 * rowsAlone && (work == BatchForm.Work.ONE_PLAN || findsKeys) ? 2 : NEVER;
    }

    @Override
    public String remedy() {
        return "For a view, grant the account SHOW VIEW on it, and SELECT on the tables that it reads";
    }

    @Override
    public List<Step> explain(Session session, BoundSql statement) throws SQLException {
        List<Step> steps = new ArrayList<>();
        ResultSet result =
                session.execute(statement, new BoundSql.Frame(query.dialect().explain(), ""), 0, 1);
        while (result.next()) {
            Way way = new Way(
                    text(result, "table"),
                    text(result, "key"),
                    text(result, "key_len"),
                    Strings.CS.equalsAny(text(result, "type"), "ALL", "index", "hash_ALL", "hash_index"),
                    StringUtils.split(text(result, "partitions"), ',').length);
            steps.add(new Step(
                    way,
                    NumberUtils.toLong(text(result, "rows")),
                    StringUtils.indexOfAny(text(result, "Extra"), "hash join", "BNLH") >= 0));
        }
        return steps;
    }

    private static String text(ResultSet result, String column) throws SQLException {
        return Objects.toString(result.getString(column), "");
    }
}
