package org.nifienrich.table.index;

import java.util.Optional;
import java.util.Set;

/**
 * An index, and what building it showed about the rows.
 *
 * @param zeroPaddedColumns the equality columns that hold text such as {@code 007}, which no number equals
 * @param flaw the first cell that could not be indexed, so that its row is never found
 */
public record Index(Finder finder, Set<KeyColumn> zeroPaddedColumns, Optional<String> flaw) {}
