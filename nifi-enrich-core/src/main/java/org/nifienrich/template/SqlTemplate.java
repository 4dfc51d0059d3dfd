package org.nifienrich.template;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * SQL with its placeholders taken out as parameters, and without its comments and closing semicolon.
 *
 * @param fragments the text before, between and after the parameters
 * @param outline {@link #text()} with underscores for all that is quoted, so that a search finds only syntax
 */
public record SqlTemplate(List<String> fragments, List<Template> parameters, String outline, SqlStyle style) {
    private static final Pattern BEFORE_CAST_OR_OPERAND =
            Pattern.compile("(?i)(?:[-+*/%]|\\b(?:CAST|CONVERT)\\s*\\(|\\bINTERVAL)\\s*$");
    private static final Pattern BEFORE_ROW_COUNT =
            Pattern.compile("(?i)\\b(?:LIMIT(?:\\s+[\\d?]+\\s*,)?|OFFSET|FETCH\\s+(?:FIRST|NEXT)|TOP\\s*\\()\\s*$");
    private static final Pattern IN = Pattern.compile("(?i)\\bIN\\s*$");

    /** A call up to its procedure's name. */
    public static final Pattern CALL = Pattern.compile(
            "(?i)\\s*(?:\\{\\s*)?(?:CALL|EXEC|EXECUTE)\\s+(?!IMMEDIATE\\b)(?<name>[\\p{L}\\p{N}_$#.]+)");

    /** What stands for a {@code ?} of a call that no field is given for: an OUT parameter. */
    public static final Template OUT = new Template(List.of());

    public SqlTemplate {
        fragments = List.copyOf(fragments);
        parameters = List.copyOf(parameters);
    }

    /** The SQL, with each parameter replaced by what the function gives for its position, counted from 0. */
    public String text(IntFunction<String> marker) {
        StringBuilder sql = new StringBuilder(fragments.getFirst());
        for (int index = 0; index < parameters.size(); index++) {
            sql.append(marker.apply(index)).append(fragments.get(index + 1));
        }
        return sql.toString();
    }

    /** The SQL with a mark for each parameter, in which the outline's offsets hold. */
    public String text() {
        return text(position -> "?");
    }

    /** Whether it calls a stored procedure. */
    public boolean isCall() {
        return CALL.matcher(outline).lookingAt();
    }

    /** Whether the parameter is a whole element of {@code IN (...)}, where a list stands for its elements. */
    public boolean isInList(int position) {
        int offset = offsetOf(position);
        String before = outline.substring(0, offset).stripTrailing();
        String after = outline.substring(offset + 1).stripLeading();
        if (!(before.endsWith("(") || before.endsWith(",")) || !(after.startsWith(")") || after.startsWith(","))) {
            return false;
        }
        int open = offset;
        for (int depth = 0; depth >= 0 && --open >= 0; ) {
            depth += outline.charAt(open) == ')' ? 1 : outline.charAt(open) == '(' ? -1 : 0;
        }
        return open > 0 && IN.matcher(outline.substring(0, open)).find();
    }

    /** Whether the parameter counts rows, as after LIMIT. */
    public boolean isRowCount(int position) {
        return BEFORE_ROW_COUNT
                .matcher(outline.substring(0, offsetOf(position)))
                .find();
    }

    /** Whether the parameter is cast or calculated with, which says what kind of value is meant. */
    public boolean isCastOrOperand(int position) {
        int offset = offsetOf(position);
        return BEFORE_CAST_OR_OPERAND.matcher(outline.substring(0, offset)).find()
                || StringUtils.indexOfAny(outline.substring(offset + 1).strip(), '+', '-', '*', '/', '%') == 0;
    }

    /** Where the parameter is in the outline. */
    public int offsetOf(int position) {
        return fragments.subList(0, position + 1).stream()
                        .mapToInt(String::length)
                        .sum()
                + position;
    }

    /** Where the keyword, a regular expression, first is in the outline, outside all parentheses, or -1. */
    public int offsetOf(String keyword) {
        Matcher found = Pattern.compile("(?i)[()]|(?<![\\p{L}\\p{N}_$.])" + keyword + "(?![\\p{L}\\p{N}_$])")
                .matcher(outline);
        int depth = 0;
        while (found.find()) {
            if (found.group().length() == 1) {
                depth += found.group().equals("(") ? 1 : -1;
            } else if (depth == 0) {
                return found.start();
            }
        }
        return -1;
    }

    /** Where a table's name stands by itself in the text, from this offset on. */
    public List<MatchResult> usesOf(String name, int start) {
        Pattern use = Pattern.compile("(?i)(?<![\\w$.])" + Pattern.quote(name) + "(?![\\w$.])");
        return use.matcher(text()).region(start, outline.length()).results().toList();
    }

    /** The same SQL between two texts that hold no parameter. */
    public SqlTemplate between(String before, String after) {
        return replace(outline.length(), outline.length(), after).replace(0, 0, before);
    }

    /** The same SQL with other text, which holds no parameter, in place of a stretch that holds none. */
    public SqlTemplate replace(int start, int end, String text) {
        int index = 0;
        while (index < parameters.size() && offsetOf(index) < start) {
            index++;
        }
        int base = index == 0 ? 0 : offsetOf(index - 1) + 1;
        List<String> edited = new ArrayList<>(fragments);
        edited.set(index, StringUtils.overlay(fragments.get(index), text, start - base, end - base));
        String textOutline = SqlScanner.outlineOf(text, style);
        return new SqlTemplate(edited, parameters, StringUtils.overlay(outline, textOutline, start, end), style);
    }
}
