package org.nifienrich.table.criteria;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.Lists;
import org.nifienrich.template.SortKey;

/** One key of Order By, which for a table may be a field inside a column. */
public record Ordering(ColumnPath column, boolean descending, boolean nullsFirst) {
    private static final Pattern PARENTS = Pattern.compile("^(?:[\\p{L}\\p{N}_]+\\.)+");

    /** Throws IllegalArgumentException for what is not a list of columns with their directions. */
    public static List<Ordering> parseAll(@Nullable String orderBy) {
        return Lists.split(orderBy).stream().map(Ordering::parse).toList();
    }

    private static Ordering parse(String written) {
        String unqualified = Strings.CI.removeStart(written, "table.");
        String last = PARENTS.matcher(unqualified).replaceFirst("");
        SortKey key = SortKey.parse(last.isEmpty() ? written : last).getFirst();
        List<String> names = new ArrayList<>(List.of(StringUtils.split(Strings.CS.removeEnd(unqualified, last), '.')));
        names.add(key.column());
        return new Ordering(new ColumnPath(names), key.descending(), key.nulls() == SortKey.Nulls.FIRST);
    }
}
