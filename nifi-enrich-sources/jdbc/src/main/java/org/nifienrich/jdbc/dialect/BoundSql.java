package org.nifienrich.jdbc.dialect;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.Lists;

/** The text of one or more statements and the values for their marks, built up together. */
public final class BoundSql {
    private final StringBuilder text = new StringBuilder();
    private final List<Mark> marks = new ArrayList<>();
    private final List<Integer> statementEnds = new ArrayList<>();
    private String settings = "";

    /** @param start where the binding's marker is in the text */
    private record Mark(
            int start, ValueBinding binding, @Nullable Object value) {}

    public BoundSql append(CharSequence sql) {
        text.append(sql);
        return this;
    }

    public BoundSql bind(ValueBinding binding, @Nullable Object value) {
        if (binding.equals(ValueBinding.NULL_LITERAL)) {
            return append("NULL");
        }
        marks.add(new Mark(text.length(), binding, value));
        return append(binding.marker());
    }

    /** What follows is another statement, for a driver that sends several in one round trip. */
    public BoundSql nextStatement() {
        statementEnds.add(text.length());
        return this;
    }

    /** Statements that go first and give no result, each with its semicolon. */
    public BoundSql withSettings(String statements) {
        settings = statements;
        return this;
    }

    /** Takes back the end of the text, if it matches. */
    public boolean dropEnding(Pattern ending) {
        Matcher found = ending.matcher(text);
        if (!found.find()) {
            return false;
        }
        text.setLength(found.start());
        return true;
    }

    public List<ValueBinding> bindings() {
        return marks.stream().map(Mark::binding).toList();
    }

    /** One statement's text, without its settings. */
    public String text() {
        return text.toString();
    }

    /** One statement's text, with what the function gives for each mark, counted from 0, in its place. */
    public String text(IntFunction<String> replacement) {
        StringBuilder replaced = new StringBuilder(text);
        for (int index = marks.size() - 1; index >= 0; index--) {
            Mark mark = marks.get(index);
            replaced.replace(
                    mark.start(), mark.start() + mark.binding().marker().length(), replacement.apply(index));
        }
        return replaced.toString();
    }

    /** All that is sent: the settings, and each statement in the frame. */
    public String text(Frame frame) {
        StringJoiner sent = new StringJoiner("; ", settings, "");
        int start = 0;
        for (int end : Lists.with(statementEnds, text.length())) {
            sent.add(frame.before() + text.substring(start, end) + frame.after());
            start = end;
        }
        return sent.toString();
    }

    public void bindTo(PreparedStatement statement, Dialect dialect) throws SQLException {
        for (int index = 0; index < marks.size(); index++) {
            Mark mark = marks.get(index);
            if (!mark.binding().equals(ValueBinding.UNBOUND)) {
                dialect.bind(
                        statement,
                        index + 1,
                        mark.binding(),
                        mark.value() instanceof Bytes bytes ? bytes.array() : mark.value());
            }
        }
    }

    /** Text to put around a statement, such as EXPLAIN before it. */
    public record Frame(String before, String after) {
        public static final Frame NONE = new Frame("", "");
    }
}
