package org.nifienrich.jdbc.batch;

import java.util.List;
import org.nifienrich.jdbc.batch.BatchForm.ResultLayout;
import org.nifienrich.jdbc.batch.BatchForm.Work;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.query.QueryShape;

/** A {@linkplain QueryShape#isPlain plain} query with a table of keys joined in, whose columns replace its parameters. */
abstract class KeyTableForm extends BatchForm {
    final Query query;
    private final String head;
    private final String tail;

    KeyTableForm(Query query, Work work, int tunedSize) {
        super(
                work,
                work == Work.ONE_SCAN
                        ? "as a table of keys that one scan joins"
                        : "as a table of keys that the query joins",
                tunedSize,
                new QueryShape(query).selectsStar()
                        ? new ResultLayout(true, 1 + query.parameters().size())
                        : ResultLayout.ORDINAL_LAST);
        this.query = query;
        // Every parameter is in the WHERE, so the outline's offsets hold up to there.
        String text = query.sql().text(position -> " enrich_keys." + columnOf(position) + " ");
        int from = query.sql().offsetOf("FROM");
        head = text.substring(0, from) + (layout().ordinalFirst() ? "" : ", enrich_keys.enrich_ordinal") + " FROM ";
        tail = ", " + text.substring(from + "FROM".length());
    }

    /** Writes the table enrich_keys: enrich_ordinal, and then a column for each parameter. */
    abstract void write(List<Key> keys, BoundSql sql);

    static String columnOf(int position) {
        return "enrich_key_" + position;
    }

    @Override
    BoundSql statement(List<Key> keys) {
        BoundSql sql = new BoundSql().append(head);
        write(keys, sql);
        return sql.append(tail);
    }
}
