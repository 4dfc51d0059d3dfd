package org.nifienrich.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One immutable row of an answer. {@link FieldType} lists the classes of its values. */
public interface Row {
    /** The only field name of a result that is not a record. */
    String VALUE = "\0value";

    /** Where a source declares its columns, these are all of them, in order; share one list between rows. */
    List<String> names();

    @Nullable
    Object value(int index);

    /** Keeps the array, so the caller must not change it afterwards. */
    static Row of(List<String> names, @Nullable Object[] values) {
        return new ArrayRow(names, values);
    }

    static Row of(Map<String, ? extends @Nullable Object> fields) {
        return of(List.copyOf(fields.keySet()), fields.values().toArray());
    }

    /** A result that is not a record, such as a page's text. */
    static Row ofValue(@Nullable Object value) {
        return of(ArrayRow.VALUE_ONLY, new @Nullable Object[] {value});
    }

    default Map<String, @Nullable Object> toMap() {
        List<String> names = names();
        Map<String, @Nullable Object> fields = LinkedHashMap.newLinkedHashMap(names.size());
        for (int index = 0; index < names.size(); index++) {
            fields.put(names.get(index), value(index));
        }
        return fields;
    }
}
