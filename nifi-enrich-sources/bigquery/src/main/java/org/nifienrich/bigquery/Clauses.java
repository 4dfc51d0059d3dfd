package org.nifienrich.bigquery;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.nifienrich.template.SqlTemplate;

/** The outermost clauses of a SELECT, cut from the user's own text, since the SQL parser knows only part of GoogleSQL. */
final class Clauses {
    enum Clause {
        SELECT("SELECT"),
        FROM("(?<!DISTINCT\\s{1,99})FROM"),
        WHERE("WHERE"),
        GROUP_BY("GROUP\\s+BY"),
        HAVING("HAVING"),
        QUALIFY("QUALIFY"),
        WINDOW("WINDOW"),
        ORDER_BY("ORDER\\s+BY"),
        LIMIT("LIMIT");

        private final String keyword;

        Clause(String keyword) {
            this.keyword = keyword;
        }
    }

    private final SqlTemplate sql;
    private final String text;
    private final Map<Clause, Integer> keywords = new EnumMap<>(Clause.class);

    Clauses(SqlTemplate sql) {
        this.sql = sql;
        this.text = sql.text();
        for (Clause clause : Clause.values()) {
            int offset = sql.offsetOf(clause.keyword);
            if (offset >= 0) {
                keywords.put(clause, offset);
            }
        }
    }

    SqlTemplate sql() {
        return sql;
    }

    /** One SELECT with a FROM: no set operation, no pipe syntax. */
    boolean arePlain() {
        List<Integer> offsets = List.copyOf(keywords.values());
        return has(Clause.SELECT)
                && has(Clause.FROM)
                && offsets.equals(offsets.stream().sorted().toList())
                && sql.offsetOf("(?:UNION|INTERSECT|EXCEPT)\\s+(?:ALL|DISTINCT)") < 0
                && !sql.outline().contains("|>");
    }

    boolean has(Clause clause) {
        return keywords.containsKey(clause);
    }

    boolean holds(Clause clause, int offset) {
        return has(clause) && start(clause) <= offset && offset < end(clause);
    }

    /** Where the clause's body starts, after its keyword. An absent clause is empty, at the end. */
    int start(Clause clause) {
        Matcher keyword = Pattern.compile("(?i)" + clause.keyword).matcher(sql.outline());
        return keyword.find(keywords.getOrDefault(clause, text.length())) ? keyword.end() : text.length();
    }

    int end(Clause clause) {
        int start = start(clause);
        return keywords.values().stream()
                .filter(offset -> offset >= start)
                .min(Integer::compare)
                .orElse(text.length());
    }

    /** The WITH clause, or nothing. */
    String preamble() {
        return text.substring(0, keywords.getOrDefault(Clause.SELECT, 0));
    }

    /** The body of a clause that holds no placeholder. */
    String text(Clause clause) {
        return text.substring(start(clause), end(clause)).strip();
    }

    String outline(Clause clause) {
        return sql.outline().substring(start(clause), end(clause)).strip();
    }

    /** WHERE alone, as a query that the parser can read whatever the other clauses hold. It must hold every placeholder. */
    SqlTemplate condition(String before) {
        return sql.replace(end(Clause.WHERE), text.length(), "").replace(0, start(Clause.WHERE), before);
    }

    boolean havePlaceholdersOnlyInWhere() {
        return IntStream.range(0, sql.parameters().size())
                .allMatch(position -> holds(Clause.WHERE, sql.offsetOf(position)));
    }
}
