package org.nifienrich.table.csv;

import com.google.auto.service.AutoService;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.components.Validator;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.util.StandardValidators;
import org.jspecify.annotations.Nullable;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.csv.ColumnNames;
import org.nifienrich.csv.CsvSyntax;
import org.nifienrich.csv.Delimiters;
import org.nifienrich.csv.LayoutHints;
import org.nifienrich.table.cells.ColumnType;
import org.nifienrich.table.content.AbstractFileTable;
import org.nifienrich.table.content.ContentParser;
import org.nifienrich.template.Lists;

@AutoService(ControllerService.class)
@Tags({"enrich", "lookup", "table", "csv", "reference", "range", "cidr"})
@CapabilityDescription("Holds CSV for LookupEnrich or LookupRecord: a file, a URL, an object in a bucket, or"
        + " pasted text. It reads CSV as people and spreadsheets save it, and can reload it without pausing lookups.")
public final class CsvLookupTable extends AbstractFileTable {
    private static final PropertyDescriptor DELIMITER = Descriptors.parsed(
                    "Delimiter",
                    Delimiters.DESCRIPTION + " The word whitespace splits at runs of spaces and tabs.",
                    Delimiters::parseForTable)
            .build();
    private static final PropertyDescriptor QUOTE_CHARACTER = Descriptors.parsed(
                    "Quote Character",
                    "The character that encloses a cell, or None where quotes are plain text. Empty is the double"
                            + " quote, but a tab-separated file that is well formed only without quoting is read so.",
                    CsvLookupTable::parseQuote)
            .build();
    private static final PropertyDescriptor COMMENT_MARKER = new PropertyDescriptor.Builder()
            .name("Comment Marker")
            .description(
                    "What starts a comment anywhere outside quotes, such as // or ; or None. Empty means that a file which opens with # comments may have more of them.")
            .addValidator(Validator.VALID)
            .build();

    private static final PropertyDescriptor HAS_HEADER_ROW = Descriptors.flag(
                    "Has Header Row", "Whether a row names the columns. Title rows above it are skipped.", true)
            .build();
    private static final PropertyDescriptor COLUMN_NAMES = Descriptors.parsed(
                    "Column Names",
                    "The name of every column, in order: code, city. Required without a header row; with one, these"
                            + " replace its names.",
                    ColumnNames::parse)
            .build();
    private static final PropertyDescriptor COLUMN_TYPES = Descriptors.parsed(
                    "Column Types", "The columns that are not text: " + ColumnType.USAGE, ColumnType::parseAll)
            .build();
    private static final PropertyDescriptor NULL_VALUES = new PropertyDescriptor.Builder()
            .name("Null Values")
            .description(
                    "The cells that mean null in any column, such as: unknown, -999. Empty means NA, N/A, #N/A, NULL,"
                            + " \\N and - in any letter case, and only in a column that is not text.")
            .addValidator(Validator.VALID)
            .build();
    private static final PropertyDescriptor CHARACTER_SET = new PropertyDescriptor.Builder()
            .name("Character Set")
            .description("The file's encoding, such as windows-1252. A byte-order mark in the file overrides it.")
            .required(true)
            .defaultValue("UTF-8")
            .addValidator(StandardValidators.CHARACTER_SET_VALIDATOR)
            .build();

    public CsvLookupTable() {
        super(
                "CSV Source",
                DELIMITER,
                QUOTE_CHARACTER,
                COMMENT_MARKER,
                HAS_HEADER_ROW,
                COLUMN_NAMES,
                COLUMN_TYPES,
                NULL_VALUES,
                CHARACTER_SET,
                MAX_BAD_ROWS);
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        List<ValidationResult> problems = new ArrayList<>(super.customValidate(context));
        if (!context.getProperty(HAS_HEADER_ROW).asBoolean()
                && StringUtils.isBlank(context.getProperty(COLUMN_NAMES).getValue())) {
            problems.add(Checks.invalid(COLUMN_NAMES.getName(), "it is required when Has Header Row is false"));
        }
        String quote = context.getProperty(QUOTE_CHARACTER).getValue();
        if (StringUtils.isNotBlank(quote)
                && quote.equals(context.getProperty(DELIMITER).getValue())) {
            problems.add(Checks.invalid(QUOTE_CHARACTER.getName(), "it must differ from Delimiter"));
        }
        String marker =
                StringUtils.stripToEmpty(context.getProperty(COMMENT_MARKER).getValue());
        if (!marker.isEmpty() && marker.equals(context.getProperty(DELIMITER).getValue())) {
            problems.add(Checks.invalid(COMMENT_MARKER.getName(), "it must differ from Delimiter"));
        }
        return problems;
    }

    @Override
    protected ContentParser createParser(ConfigurationContext context) {
        List<String> names = ColumnNames.parse(context.getProperty(COLUMN_NAMES).getValue());
        List<ColumnType> types =
                ColumnType.parseAll(context.getProperty(COLUMN_TYPES).getValue());
        LayoutHints layout = new LayoutHints(
                Delimiters.parseForTable(context.getProperty(DELIMITER).getValue()),
                parseQuote(context.getProperty(QUOTE_CHARACTER).getValue()),
                parseCommentMarker(context.getProperty(COMMENT_MARKER).getValue()),
                context.getProperty(HAS_HEADER_ROW).asBoolean(),
                names,
                cells -> names.isEmpty() && ColumnType.areNamedBy(types, cells),
                true);
        Set<String> nullValues = Lists.split(context.getProperty(NULL_VALUES).getValue()).stream()
                .map(ColumnNames::unquote)
                .collect(Collectors.toSet());
        Charset charset = Charset.forName(context.getProperty(CHARACTER_SET).getValue());
        return skippingBadRows(context, new CsvParser(charset, layout, types, nullValues));
    }

    /** Empty text stands for None. */
    private static Optional<String> parseCommentMarker(@Nullable String written) {
        String text = StringUtils.stripToEmpty(written);
        return text.isEmpty() ? Optional.empty() : Optional.of(text.equalsIgnoreCase("None") ? "" : text);
    }

    private static Optional<Character> parseQuote(@Nullable String written) {
        String text = StringUtils.stripToEmpty(written);
        if (text.equalsIgnoreCase("None")) {
            return Optional.of(CsvSyntax.NO_QUOTE);
        }
        if (text.length() > 1 || StringUtils.containsAny(text, ",;|#")) {
            throw new IllegalArgumentException("Write None, or one character that is not a comma, semicolon, bar or #");
        }
        return text.isEmpty() ? Optional.empty() : Optional.of(text.charAt(0));
    }
}
