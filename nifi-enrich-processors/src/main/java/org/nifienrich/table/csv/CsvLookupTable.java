package org.nifienrich.table.csv;

import com.google.auto.service.AutoService;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.util.StandardValidators;
import org.nifienrich.source.Checks;
import org.nifienrich.table.AbstractLoadedTable;
import org.nifienrich.table.TableLoader;
import org.nifienrich.value.Delimiters;

@AutoService(ControllerService.class)
@Tags({"enrich", "lookup", "table", "csv", "reference", "range", "cidr"})
@CapabilityDescription("Holds a CSV file, or pasted CSV, in memory for LookupEnrich or LookupRecord. It reads files as"
        + " people and spreadsheets save them, and can reload the file without pausing lookups.")
public final class CsvLookupTable extends AbstractLoadedTable {
    private static final PropertyDescriptor CSV_SOURCE = new PropertyDescriptor.Builder()
            .name("CSV Source")
            .description("The path of a file on every node, a parameter that refers to a NiFi asset, or the CSV itself."
                    + " A value with a line break is the CSV itself.")
            .required(true)
            .addValidator(Checks.parsedBy(CsvSource::check))
            .build();
    private static final PropertyDescriptor DELIMITER = new PropertyDescriptor.Builder()
            .name("Delimiter")
            .description(Delimiters.DESCRIPTION)
            .addValidator(Checks.parsedBy(Delimiters::parse))
            .build();
    private static final PropertyDescriptor HAS_HEADER_ROW = new PropertyDescriptor.Builder()
            .name("Has Header Row")
            .description("Whether a row names the columns. Title rows above it are skipped.")
            .required(true)
            .allowableValues("true", "false")
            .defaultValue("true")
            .build();
    private static final PropertyDescriptor COLUMN_NAMES = new PropertyDescriptor.Builder()
            .name("Column Names")
            .description(
                    "The name of every column, in order: code, city. Required without a header row; with one, these"
                            + " replace its names.")
            .addValidator(Checks.parsedBy(CsvOptions::parseNames))
            .build();
    private static final PropertyDescriptor COLUMN_TYPES = new PropertyDescriptor.Builder()
            .name("Column Types")
            .description(
                    "The columns that are not text: population INT, rate DECIMAL, day DATE. The types are TEXT, INT,"
                            + " LONG, DECIMAL, BOOLEAN, DATE, TIME and TIMESTAMP. A format settles a column that could be read in"
                            + " two ways: price DECIMAL '1.234,56', day DATE 'dd/MM/yyyy'.")
            .addValidator(Checks.parsedBy(ColumnType::parseAll))
            .build();
    private static final PropertyDescriptor CHARACTER_SET = new PropertyDescriptor.Builder()
            .name("Character Set")
            .description("The file's encoding, such as windows-1252. A byte-order mark in the file overrides it.")
            .required(true)
            .defaultValue("UTF-8")
            .addValidator(StandardValidators.CHARACTER_SET_VALIDATOR)
            .build();

    public CsvLookupTable() {
        super(List.of(CSV_SOURCE, DELIMITER, HAS_HEADER_ROW, COLUMN_NAMES, COLUMN_TYPES, CHARACTER_SET));
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        if (!context.getProperty(HAS_HEADER_ROW).asBoolean()
                && StringUtils.isBlank(context.getProperty(COLUMN_NAMES).getValue())) {
            return List.of(Checks.invalid(COLUMN_NAMES.getName(), "it is required when Has Header Row is false"));
        }
        return List.of();
    }

    @Override
    protected TableLoader createLoader(ConfigurationContext context) {
        Charset charset = Charset.forName(context.getProperty(CHARACTER_SET).getValue());
        return new CsvLoader(
                CsvSource.of(context.getProperty(CSV_SOURCE).getValue(), charset),
                new CsvOptions(
                        Delimiters.parse(context.getProperty(DELIMITER).getValue()),
                        context.getProperty(HAS_HEADER_ROW).asBoolean(),
                        CsvOptions.parseNames(context.getProperty(COLUMN_NAMES).getValue()),
                        ColumnType.parseAll(context.getProperty(COLUMN_TYPES).getValue())));
    }
}
