package org.nifienrich.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's text and the values for its marks, built up together. */
final class BoundSql {
    private final StringBuilder text = new StringBuilder();
    private final List<Binding> bindings = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();

    BoundSql append(CharSequence sql) {
        text.append(sql);
        return this;
    }

    BoundSql bind(Binding binding, @Nullable Object value) {
        if (binding.equals(Binding.NULL_LITERAL)) {
            return append("NULL");
        }
        bindings.add(binding);
        values.add(value);
        return append(binding.marker());
    }

    /** Takes back the comma that ends the text, if one does. */
    boolean dropComma() {
        String kept = text.toString().stripTrailing();
        if (kept.endsWith(",")) {
            text.setLength(kept.length() - 1);
        }
        return kept.endsWith(",");
    }

    String text() {
        return text.toString();
    }

    void bindTo(PreparedStatement statement, Dialect dialect) throws SQLException {
        for (int index = 0; index < values.size(); index++) {
            Object value = values.get(index);
            dialect.bind(
                    statement,
                    index + 1,
                    bindings.get(index),
                    value instanceof Key.Bytes bytes ? bytes.array() : value);
        }
    }
}
