package org.nifienrich.table.csv;

import org.apache.commons.lang3.StringUtils;
import org.nifienrich.value.Json;

/** Why a file is refused, in the user's terms. */
final class CsvFault extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int CELL_SHOWN = 60;

    CsvFault(String reason) {
        super(reason, null, false, false);
    }

    CsvFault(long line, String reason) {
        this("line " + line + ": " + reason);
    }

    static String shown(String cell) {
        return Json.write(StringUtils.abbreviate(cell, CELL_SHOWN));
    }
}
