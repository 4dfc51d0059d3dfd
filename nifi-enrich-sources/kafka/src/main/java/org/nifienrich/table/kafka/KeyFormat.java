package org.nifienrich.table.kafka;

import org.nifienrich.component.Described;

/** The values of Key Format. */
enum KeyFormat implements Described {
    TEXT("Text", "UTF-8 text, as StringSerializer writes it. Choose it for digits too."),
    INTEGER("Integer", "A binary number of 2, 4 or 8 bytes, as IntegerSerializer and LongSerializer write it."),
    JSON("JSON", "A JSON value. An object gives its fields as key.<name>."),
    RECORD_READER("Record Reader", "A record, such as Avro from a schema registry. It gives its fields as key.<name>.");

    private final Label label;

    KeyFormat(String shown, String description) {
        label = new Label(shown, description);
    }

    @Override
    public Label label() {
        return label;
    }
}
