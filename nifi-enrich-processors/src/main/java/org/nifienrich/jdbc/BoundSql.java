package org.nifienrich.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

    /** Takes back the end of the text, if it matches. */
    boolean dropEnding(Pattern ending) {
        Matcher found = ending.matcher(text);
        if (!found.find()) {
            return false;
        }
        text.setLength(found.start());
        return true;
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
