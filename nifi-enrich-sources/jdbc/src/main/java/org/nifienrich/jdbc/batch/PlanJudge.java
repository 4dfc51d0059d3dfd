package org.nifienrich.jdbc.batch;

import java.sql.SQLException;
import java.util.List;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.session.Session;

/** Compares the server's plan for a batch with its plans for some of the batch's keys alone. It runs none of them. */
interface PlanJudge<P> {
    /** What {@link #fewestKeys} gives for a form that costs too much for any number of keys. */
    int NEVER = Integer.MAX_VALUE;

    /** Throws if the server refuses to show the statement's plan, or shows it in a form that is not known. */
    P explain(Session session, BoundSql statement) throws SQLException;

    /**
     * The fewest keys for which the form costs at most twice what they cost alone.
     *
     * @param batch the form's statement for this many keys
     * @param own the plans of a few keys alone; they are not averaged, since one of them may be of a few heavy keys
     */
    int fewestKeys(Session session, BatchForm.Work work, BoundSql batch, int keys, List<P> own) throws SQLException;

    /** What lets an account see plans, as a sentence. */
    String remedy();
}
