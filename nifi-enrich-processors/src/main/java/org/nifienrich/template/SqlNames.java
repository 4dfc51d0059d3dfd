package org.nifienrich.template;

import java.util.List;
import java.util.regex.Pattern;

/** Names as SQL writes them: bare, or in any database's quotes. */
public final class SqlNames {
    private static final String QUOTED = "\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|\\[(?:[^]]|]])++]";

    /** A regular expression for one name. */
    public static final String NAME = "[\\p{L}\\p{N}_$]++|" + QUOTED;

    private static final Pattern QUOTED_NAME = Pattern.compile(QUOTED);
    private static final Pattern PART = Pattern.compile(QUOTED + "|[^.]+");

    private SqlNames() {}

    public static String unquote(String name) {
        if (!QUOTED_NAME.matcher(name).matches()) {
            return name;
        }
        String closing = name.substring(name.length() - 1);
        return name.substring(1, name.length() - 1).replace(closing + closing, closing);
    }

    /** The unquoted parts of {@code schema.table}. */
    public static List<String> parts(String qualifiedName) {
        return PART.matcher(qualifiedName.strip())
                .results()
                .map(part -> unquote(part.group().strip()))
                .toList();
    }
}
