package org.nifienrich.table.csv;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.Lists;

/** What the user has said about a file's layout. The parsers throw IllegalArgumentException. */
record CsvOptions(Optional<Character> delimiter, boolean hasHeader, List<String> names, List<ColumnType> types) {
    private static final Pattern QUOTED = Pattern.compile("(['\"])(.*)\\1");

    static List<String> parseNames(@Nullable String written) {
        List<String> names =
                Lists.split(written).stream().map(CsvOptions::unquote).toList();
        requireDistinct(names);
        return names;
    }

    static String unquote(String name) {
        Matcher quoted = QUOTED.matcher(name);
        return quoted.matches() ? quoted.group(2) : name;
    }

    static void requireDistinct(List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw new IllegalArgumentException("The column " + name + " is listed twice");
            }
        }
    }
}
