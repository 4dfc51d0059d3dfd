package org.nifienrich.table.criteria;

import java.util.List;
import org.apache.commons.lang3.Strings;
import org.nifienrich.template.FieldPath;

/** A column as the user named it, followed by the names of any fields inside it. */
public record ColumnPath(List<String> names) {
    public ColumnPath {
        names = List.copyOf(names);
    }

    public static ColumnPath of(String name) {
        return new ColumnPath(List.of(name));
    }

    /** Reads {@code a}, {@code table.a.b} or {@code "a b"}. */
    public static ColumnPath parse(String written) {
        return new ColumnPath(FieldPath.parse(Strings.CI.removeStart(written.strip(), "table."))
                .names());
    }

    public boolean isSameAs(ColumnPath other) {
        return toString().equalsIgnoreCase(other.toString());
    }

    @Override
    public String toString() {
        return String.join(".", names);
    }
}
