package org.nifienrich.table.csv;

import org.jspecify.annotations.Nullable;

/** One way of writing the values of a type. */
interface Notation {
    /** Null when the text is not a value in this notation. */
    @Nullable
    Object read(String text);

    /** The format that asks for this notation in Column Types, for cells that look like this one. */
    String formatFor(String text);
}
