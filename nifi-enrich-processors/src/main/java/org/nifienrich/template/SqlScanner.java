package org.nifienrich.template;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Finds the placeholders of SQL, knowing only its quotes and comments. */
final class SqlScanner {
    private static final Pattern COMMENT = Pattern.compile("--[^\\r\\n]*|(?s)/\\*(?![+!]).*?\\*/");
    /** Optimizer hints, quoted names and PostgreSQL's dollar quotes pass through unread; {@code ??} is JDBC's literal mark. */
    private static final Pattern OPAQUE =
            Pattern.compile("(?s)/\\*.*?\\*/|\"[^\"]*\"|`[^`]*`|\\$(\\w*)\\$.*?\\$\\1\\$|\\?\\?");

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]+");

    private final String sql;
    private final List<FieldPath> queryParameters;
    private final boolean criteria;
    private final List<String> fragments = new ArrayList<>();
    private final List<Template> parameters = new ArrayList<>();
    private final StringBuilder fragment = new StringBuilder();
    private String token = "";
    private int position;
    private int marks;

    private SqlScanner(String sql, List<FieldPath> queryParameters, boolean criteria) {
        this.sql = sql;
        this.queryParameters = queryParameters;
        this.criteria = criteria;
    }

    static SqlTemplate scanQuery(String sql, List<FieldPath> queryParameters) {
        return new SqlScanner(sql, queryParameters, false).scan();
    }

    /** Also reads {@code event.} as a placeholder, and replaces the reserved word in {@code table.} by an alias. */
    static SqlTemplate scanCriteria(String condition) {
        return new SqlScanner(condition, List.of(), true).scan();
    }

    private SqlTemplate scan() {
        while (position < sql.length()) {
            scanToken();
        }
        if (marks != queryParameters.size()) {
            throw new IllegalArgumentException(
                    criteria
                            ? "Write a field as event.name, not as a ? mark"
                            : "Query has %d ? marks, but Query Parameters names %d fields"
                                    .formatted(marks, queryParameters.size()));
        }
        fragments.add(StringUtils.stripEnd(fragment.toString(), "; \t\r\n"));
        fragments.set(0, fragments.getFirst().stripLeading());
        return new SqlTemplate(fragments, parameters);
    }

    private void scanToken() {
        Placeholders.Found found = Placeholders.at(sql, position);
        if (found == null && criteria && (position == 0 || sql.charAt(position - 1) != '.')) {
            found = Placeholders.eventAt(sql, position);
        }
        if (found != null) {
            addParameter(Template.of(found.placeholder()));
            position = found.end();
        } else if (take(COMMENT)) {
            fragment.append(' ');
        } else if (take(OPAQUE)) {
            fragment.append(token);
        } else if (take(WORD)) {
            scanWord(token);
        } else {
            scanSymbol(sql.charAt(position++));
        }
    }

    private void scanWord(String word) {
        if (sql.startsWith("'", position) && (word.equalsIgnoreCase("E") || word.equalsIgnoreCase("N"))) {
            position++;
            scanString(word);
        } else {
            boolean isTable = criteria && word.equalsIgnoreCase("table") && sql.startsWith(".", position);
            fragment.append(isTable ? MatchCriteria.TABLE_ALIAS : word);
        }
    }

    private void scanSymbol(char symbol) {
        if (symbol == '\'') {
            scanString("");
        } else if (symbol != '?') {
            fragment.append(symbol);
        } else if (marks++ < queryParameters.size()) {
            addParameter(Template.of(new Part.Field(queryParameters.get(marks - 1), false)));
        }
    }

    /** A string that holds a placeholder becomes one parameter; any other stays as written. */
    private void scanString(String prefix) {
        int start = position;
        StringBuilder content = new StringBuilder();
        while (!sql.startsWith("'", position) || sql.startsWith("''", position)) {
            if (position >= sql.length()) {
                throw new IllegalArgumentException("The quote at character " + start
                        + " is never closed. Inside a string, write a quote twice: 'O''Neil'");
            }
            Placeholders.Found found = sql.startsWith("{{", position) ? Placeholders.at(sql, position) : null;
            boolean escaped =
                    sql.startsWith("''", position) || (prefix.equalsIgnoreCase("E") && sql.startsWith("\\", position));
            position += escaped ? 1 : 0;
            int end = Math.min(found == null ? position + 1 : found.end(), sql.length());
            content.append(sql, position, end);
            position += Math.max(1, end - position);
        }
        position++;
        Template template = Template.parse(content.toString());
        if (template.placeholders().isEmpty()) {
            fragment.append(prefix).append(sql, start - 1, position);
        } else {
            addParameter(template);
        }
    }

    private boolean take(Pattern kind) {
        Matcher matcher = Placeholders.match(kind, sql, position);
        if (matcher != null) {
            token = matcher.group();
            position = matcher.end();
        }
        return matcher != null;
    }

    private void addParameter(Template parameter) {
        fragments.add(fragment.toString());
        fragment.setLength(0);
        parameters.add(parameter);
    }
}
