package org.nifienrich.table.records;

import org.nifienrich.component.Described;

/** The values of Table Format. */
enum TableFormat implements Described {
    RECORD_READER("Record Reader", "Any other format that NiFi reads, such as XML."),
    JSON("JSON", "A list of objects, JSON Lines, or an object whose fields are the rows."),
    YAML("YAML", "A list of objects, or an object whose fields are the rows."),
    AVRO("Avro", "A container file, with every logical type."),
    PARQUET("Parquet", "One file, with every logical type."),
    EXCEL("Excel", "A sheet of an .xlsx workbook.");

    private final Label label;

    TableFormat(String value, String description) {
        label = new Label(value, description);
    }

    @Override
    public Label label() {
        return label;
    }
}
