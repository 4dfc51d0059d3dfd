package org.nifienrich.processor;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.TemplateChecks;
import org.nifienrich.condition.RecordCondition;
import org.nifienrich.format.Format;
import org.nifienrich.join.DefaultValues;
import org.nifienrich.join.InputEdits;
import org.nifienrich.join.JoinRules;
import org.nifienrich.join.MultipleMatches;
import org.nifienrich.join.NameClash;
import org.nifienrich.join.NoMatch;
import org.nifienrich.join.ResultFields;
import org.nifienrich.join.RootPath;
import org.nifienrich.pipeline.EnrichmentSettings;
import org.nifienrich.processor.FormatProperties.Kind;
import org.nifienrich.value.EpochUnit;

/** The properties that say how results join records. */
final class JoinProperties {
    private static final Choices<NoMatch> NO_MATCH = new Choices<NoMatch>()
            .add(NoMatch.REMOVE, "Remove", "Inner join: the record goes, unchanged, to unmatched.")
            .add(
                    NoMatch.BLANK,
                    "Blank",
                    "Left join: the record stays on matched, with the result fields null or from Default Values.")
            .add(NoMatch.PASS_THROUGH, "Pass Through", "The record stays on matched, with nothing added.")
            .add(NoMatch.FAIL, "Fail", "The record goes, unchanged, to failure.");
    private static final Choices<MultipleMatches> MULTIPLE = new Choices<MultipleMatches>()
            .add(
                    MultipleMatches.ONE_RECORD_PER_ROW,
                    "One Record Per Row",
                    "The record is repeated for each row, as in a SQL join.")
            .add(
                    MultipleMatches.FIRST_ROW,
                    "First Row",
                    "Only the first row is used. Give the rows an order to decide which that is.")
            .add(
                    MultipleMatches.ARRAY,
                    "Array",
                    "The rows become an array at Output Path, or else in the field enrichment.")
            .add(MultipleMatches.FAIL, "Fail", "A record with several rows goes, unchanged, to failure.");
    private static final Choices<NameClash> CLASH = new Choices<NameClash>()
            .add(NameClash.KEEP_BOTH, "Keep Both", "The result field is named enriched_<name>.")
            .add(NameClash.OVERWRITE, "Overwrite", "A match replaces the input's value. A miss never does.")
            .add(NameClash.FILL_NULLS, "Fill Nulls", "The result is written only where the input is null or absent.");

    private static final Choices<EpochUnit> EPOCH = new Choices<EpochUnit>()
            .add(
                    EpochUnit.DETECT,
                    "Detect",
                    "20240131 is that day, and 11 to 15 digits are milliseconds. A number that could be seconds fails its record.")
            .add(EpochUnit.SECONDS, "Seconds", "Seconds since 1970 in UTC, which may have a fraction.")
            .add(EpochUnit.MILLISECONDS, "Milliseconds", "Milliseconds since 1970 in UTC.");

    private static final PropertyDescriptor EPOCH_UNIT = EPOCH.property(
                    "Epoch Unit",
                    "What a number means where a date or a time is needed, as when it is compared with a date column.")
            .build();
    private static final PropertyDescriptor NO_MATCH_CONDITION = NO_MATCH.property(
                    "No Match Condition", "What happens to a record that nothing matches.")
            .build();
    private static final PropertyDescriptor DEFAULT_VALUES = Descriptors.parsed(
                    "Default Values",
                    "What a record that nothing matches gets in place of null, as JSON by result field: {\"tier\": \"standard\", \"discount\": 0}. A value may be a placeholder, such as \"{{$.name}}\".",
                    DefaultValues::parse)
            .addValidator(TemplateChecks.DOUBLE_BRACES)
            .dependsOn(NO_MATCH_CONDITION, "Blank")
            .build();
    private static final PropertyDescriptor MULTIPLE_MATCHES = MULTIPLE.property(
                    "Multiple Matches", "What happens when several rows match one record.")
            .build();
    private static final PropertyDescriptor OUTPUT_PATH = Descriptors.parsed(
                    "Output Path",
                    "The field that holds the result, such as customer or /details/customer. Parents are created, and a record or map that is already there is added to. Empty merges the result fields into the record; text and arrays then go to the field enrichment.",
                    JoinRules::parseOutputPath)
            .build();
    private static final PropertyDescriptor RESULT_FIELDS = Descriptors.parsed(
                    "Result Fields",
                    "The result fields to keep, and their names: name, tier AS customer_tier, address.city AS city. Or all but some: *, -password_hash. Empty keeps all.",
                    ResultFields::parse)
            .build();
    private static final PropertyDescriptor NAME_CLASH = CLASH.property(
                    "Name Clash", "What happens when the input already has a field with a result field's name.")
            .build();
    private static final PropertyDescriptor REMOVE_FIELDS = Descriptors.parsed(
                    "Remove Fields",
                    "Input fields to drop on matched: ssn, card.number. Lookups still see them, and their values are kept out of error messages.",
                    InputEdits::parseRemovals)
            .build();
    private static final PropertyDescriptor RENAME_FIELDS = Descriptors.parsed(
                    "Rename Fields",
                    "Input fields to rename on matched: cid AS customer_id. Lookups see the original names.",
                    InputEdits::parseRenames)
            .build();
    private static final PropertyDescriptor ROOT_RECORD_PATH = Descriptors.parsed(
                    "Root Record Path",
                    "Enriches each child at this path in place, such as /orders[*]/items[*]. Then @data.name, event.name and the paths in the properties above start at the child; {{$.name}} still starts at the top. Empty enriches the record itself.",
                    RootPath::parse)
            .dependsOn(FormatProperties.RECORD_FORMAT, "Reader and Writer", "JSON", "Avro")
            .build();

    private static final PropertyDescriptor ONLY_IF = Descriptors.parsed(
                    "Only If",
                    "A condition on the record, such as event.score IS NULL AND NOT in_network(event.ip, '10.0.0.0/8'). Where it is not true there is no lookup, and the record keeps its place on matched with nothing added.",
                    text -> {
                        if (!text.isBlank()) {
                            RecordCondition.parse(text, EpochUnit.MILLISECONDS);
                        }
                    })
            .build();
    private static final PropertyDescriptor ON_ERROR = new Choices<OnError>()
            .add(OnError.FAIL, "Fail", "The record goes to failure; when the source is down, the whole FlowFile does.")
            .add(
                    OnError.CONTINUE,
                    "Continue",
                    "The record keeps its place on matched, with its reason in Error Field and no result. No record waits for a source that is down.")
            .property("On Error", "What happens to a record whose lookup fails.")
            .build();

    private static final PropertyDescriptor ERROR_FIELD = Descriptors.parsed(
                    "Error Field",
                    "A field that each failed record gains, holding its own reason, such as error. Any other record on matched loses a field of this name. Empty leaves failed records unchanged.",
                    JoinRules::parseOutputPath)
            .build();

    static final List<PropertyDescriptor> ALL = List.of(
            RESULT_FIELDS,
            NO_MATCH_CONDITION,
            DEFAULT_VALUES,
            MULTIPLE_MATCHES,
            OUTPUT_PATH,
            NAME_CLASH,
            REMOVE_FIELDS,
            RENAME_FIELDS,
            ONLY_IF,
            ROOT_RECORD_PATH,
            EPOCH_UNIT,
            ON_ERROR,
            ERROR_FIELD);

    private enum OnError {
        FAIL,
        CONTINUE
    }

    private JoinProperties() {}

    static EpochUnit epochUnit(PropertyContext context) {
        return EPOCH.chosen(context, EPOCH_UNIT);
    }

    static boolean continues(PropertyContext context) {
        return "Continue".equals(context.getProperty(ON_ERROR).getValue());
    }

    static List<ValidationResult> validate(PropertyContext context) {
        return continues(context)
                        && StringUtils.isBlank(context.getProperty(ERROR_FIELD).getValue())
                ? List.of(Checks.invalid(
                        ERROR_FIELD.getName(), "On Error Continue needs a field for the reason, such as enrich_error"))
                : List.of();
    }

    /** The settings that decide what is kept of a source's answer, by their names. */
    static Map<String, Object> thatShapeAnswers(PropertyContext context) {
        JoinRules rules = rules(context);
        return Map.of(
                RESULT_FIELDS.getName(),
                        Objects.toString(context.getProperty(RESULT_FIELDS).getValue(), ""),
                MULTIPLE_MATCHES.getName(), rules.multipleMatches() == MultipleMatches.FIRST_ROW,
                OUTPUT_PATH.getName(), rules.merges(),
                EPOCH_UNIT.getName(), rules.epochUnit().name());
    }

    static JoinRules rules(PropertyContext context) {
        Function<PropertyDescriptor, String> text = property ->
                Objects.requireNonNullElse(context.getProperty(property).getValue(), "");
        NoMatch noMatch = NO_MATCH.chosen(context, NO_MATCH_CONDITION);
        Kind format = FormatProperties.kind(context);
        // NiFi keeps the value of a property that it hides.
        boolean nests = format != Kind.CSV && format != Kind.ATTRIBUTES;
        return new JoinRules(
                noMatch,
                noMatch == NoMatch.BLANK ? DefaultValues.parse(text.apply(DEFAULT_VALUES)) : DefaultValues.NONE,
                MULTIPLE.chosen(context, MULTIPLE_MATCHES),
                JoinRules.parseOutputPath(text.apply(OUTPUT_PATH)),
                ResultFields.parse(text.apply(RESULT_FIELDS)),
                CLASH.chosen(context, NAME_CLASH),
                new InputEdits(
                        InputEdits.parseRemovals(text.apply(REMOVE_FIELDS)),
                        InputEdits.parseRenames(text.apply(RENAME_FIELDS)),
                        JoinRules.parseOutputPath(text.apply(ERROR_FIELD))),
                RootPath.parse(nests ? text.apply(ROOT_RECORD_PATH) : ""),
                epochUnit(context),
                format == Kind.ATTRIBUTES,
                continues(context),
                false);
    }

    static EnrichmentSettings settings(
            PropertyContext context, Function<Set<String>, Format> formats, boolean keepOrder) {
        String onlyIf = context.getProperty(ONLY_IF).getValue();
        return new EnrichmentSettings(
                formats,
                rules(context),
                StringUtils.isBlank(onlyIf) ? null : RecordCondition.parse(onlyIf, epochUnit(context)),
                keepOrder);
    }
}
