package org.nifienrich.http;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** The rows that Response Path selects in one reply, as the server wrote them. */
public final class Page {
    private static final Pattern NEXT_LINK = Pattern.compile("(?i)rel\\s*=\\s*\"?next\\b");
    private static final Pattern NEXT_FIELD = Pattern.compile(
            "(?i)(@odata\\.)?(has_?)?(next|more|continuation)[_-]?(page)?[_-]?(token|cursor|link|ur[il])?");

    private static final Pattern TOTAL_FIELD =
            Pattern.compile("(?i)total[_-]?(count|results|elements|items|records|size)?|@odata\\.count");

    private final List<Object> rows;
    private final @Nullable Object document;
    private final String links;

    Page(List<Object> rows, @Nullable Object document, String links) {
        this.rows = rows;
        this.document = document;
        this.links = links;
    }

    public List<Object> rows() {
        return rows;
    }

    /** Whether the reply points to a further page or counts more rows than it holds, at its top or in a part such as meta. */
    public boolean hasNext() {
        return NEXT_LINK.matcher(links).find()
                || (document instanceof Map<?, ?> fields
                        && Stream.concat(Stream.of(fields), fields.values().stream())
                                .anyMatch(part -> namesNext(part) || totalIn(part) > held(fields)));
    }

    /** Response Path may have filtered some of the rows out. */
    private int held(Map<?, ?> fields) {
        return fields.values().stream()
                .mapToInt(part -> part instanceof List<?> list ? list.size() : 0)
                .reduce(rows.size(), Math::max);
    }

    private static long totalIn(@Nullable Object part) {
        return part instanceof Map<?, ?> fields
                ? fields.entrySet().stream()
                        .filter(field -> TOTAL_FIELD
                                .matcher(String.valueOf(field.getKey()))
                                .matches())
                        .mapToLong(field -> field.getValue() instanceof Integer total ? total : 0)
                        .max()
                        .orElse(0)
                : 0;
    }

    private static boolean namesNext(@Nullable Object part) {
        return part instanceof Map<?, ?> fields
                && fields.entrySet().stream()
                        .filter(field -> NEXT_FIELD
                                .matcher(String.valueOf(field.getKey()))
                                .matches())
                        .anyMatch(field -> !Slots.isEmpty(field.getValue())
                                && !Strings.CS.equalsAny(String.valueOf(field.getValue()), "false", "0"));
    }
}
