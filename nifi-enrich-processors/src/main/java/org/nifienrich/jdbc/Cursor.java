package org.nifienrich.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;

/** Steps through a result, and between fetches minds the deadline and fits the fetch size to the rows' width. */
final class Cursor {
    private final Session session;
    private final ResultSet result;
    private final Pace pace;
    private int leftInFetch;

    Cursor(Session session, ResultSet result, Pace pace, int firstFetch) {
        this.session = session;
        this.result = result;
        this.pace = pace;
        leftInFetch = firstFetch;
    }

    ResultSet result() {
        return result;
    }

    boolean next() throws SQLException {
        if (leftInFetch-- == 0) {
            session.checkDeadline();
            int fetchSize = pace.fetchSize();
            session.resize(result, fetchSize);
            leftInFetch = fetchSize - 1;
        }
        return result.next();
    }
}
