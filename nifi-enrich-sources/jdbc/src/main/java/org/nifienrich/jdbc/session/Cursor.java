package org.nifienrich.jdbc.session;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.IntSupplier;

/** Steps through a result, and between fetches minds the deadline and fits the fetch size to the rows' width. */
public final class Cursor {
    private final Session session;
    private final ResultSet result;
    private final IntSupplier fetchSizes;
    private int leftInFetch;

    public Cursor(Session session, ResultSet result, IntSupplier fetchSizes, int firstFetch) {
        this.session = session;
        this.result = result;
        this.fetchSizes = fetchSizes;
        leftInFetch = firstFetch;
    }

    public boolean next() throws SQLException {
        if (leftInFetch-- == 0) {
            session.checkDeadline();
            int fetchSize = fetchSizes.getAsInt();
            session.resize(result, fetchSize);
            leftInFetch = fetchSize - 1;
        }
        return result.next();
    }
}
