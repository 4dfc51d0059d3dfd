package org.nifienrich.processor;

import com.google.auto.service.AutoService;
import java.util.Collection;
import java.util.List;
import org.apache.nifi.annotation.behavior.SideEffectFree;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.documentation.UseCase;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.lookup.LookupService;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.Processor;
import org.nifienrich.source.Checks;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Source;
import org.nifienrich.source.TemplateChecks;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.LookupTable;
import org.nifienrich.table.criteria.Match;
import org.nifienrich.table.criteria.Match.Wanted;
import org.nifienrich.table.criteria.Ordering;
import org.nifienrich.table.stock.Coordinates;
import org.nifienrich.table.stock.StockSource;
import org.nifienrich.value.EpochUnit;

@AutoService(Processor.class)
@SideEffectFree
@Tags({"enrich", "lookup", "join", "record", "table", "csv", "ldap", "kafka", "range", "cidr"})
@CapabilityDescription(
        "Adds to each record the matching rows of a table in memory: by one key or several, by range, as of"
                + " a time, or by IP network. It also works with any of NiFi's lookup services.")
@UseCase(
        description = "Add the meaning of a code from a CSV file",
        keywords = {"csv", "reference data"},
        configuration = """
                Set Lookup Service to a CsvLookupTable whose CSV Source is the file.
                Set Match Criteria to `event.response_code = table.http_status`.
                Set No Match Condition to Blank to keep the records whose code is not in the file.
                """)
@UseCase(
        description = "Add the exchange rate that was in force on each record's day",
        keywords = {"as of", "temporal"},
        configuration = """
                Give the table's date a type, as with the Column Types `valid_from DATE, rate DECIMAL`.
                Set Match Criteria to `event.currency = table.currency AND table.valid_from <= event.day`.
                Set Order By to `valid_from DESC` and Multiple Matches to First Row.
                """)
@UseCase(
        description = "Add the site of each IP address",
        keywords = {"cidr", "subnet"},
        configuration = "Set Match Criteria to `in_network(event.ip, table.cidr)`. The narrowest network matches.")
public final class LookupEnrich extends AbstractEnrichProcessor {
    private static final PropertyDescriptor LOOKUP_SERVICE = new PropertyDescriptor.Builder()
            .name("Lookup Service")
            .description(
                    "A CsvLookupTable, DatabaseLookupTable, LdapLookupTable or KafkaLookupTable. Any other lookup service"
                            + " works too, with equalities only.")
            .required(true)
            .identifiesControllerService(LookupService.class)
            .build();
    private static final PropertyDescriptor MATCH_CRITERIA = new PropertyDescriptor.Builder()
            .name("Match Criteria")
            .description(
                    "Which rows belong to a record, such as event.code = table.code, where event. is a field of the record and table. a column."
                            + " Join conditions with AND. Others are lower(event.email) = lower(table.email), event.kg BETWEEN table.min_kg AND table.max_kg, and in_network(event.ip, table.cidr).")
            .required(true)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(TemplateChecks.EXPRESSIONS)
            .addValidator(TemplateChecks.DOUBLE_BRACES)
            .addValidator(Checks.parsedBy(criteria -> Match.parse(criteria, null, Wanted.ALL, EpochUnit.DETECT)))
            .build();
    private static final PropertyDescriptor ORDER_BY = new PropertyDescriptor.Builder()
            .name("Order By")
            .description("The order of a record's rows, such as valid_from DESC. Empty keeps the table's order.")
            .addValidator(Checks.parsedBy(Ordering::parseAll))
            .build();

    public LookupEnrich() {
        super(List.of(LOOKUP_SERVICE, MATCH_CRITERIA, ORDER_BY));
    }

    @Override
    protected Source createSource(ProcessContext context, Warnings warnings) {
        Wanted wanted = switch (JoinProperties.rules(context).multipleMatches()) {
            case FIRST_ROW -> Wanted.FIRST;
            case ONE_RECORD_PER_ROW, FAIL -> Wanted.NARROWEST;
            case ARRAY -> Wanted.ALL;
        };
        LookupService<?> service = context.getProperty(LOOKUP_SERVICE).asControllerService(LookupService.class);
        Match match = matchOf(context, wanted);
        return service instanceof LookupTable table
                ? table.sourceFor(match, warnings)
                : new StockSource(service, match);
    }

    @Override
    protected Collection<ValidationResult> validateSource(ValidationContext context) {
        ControllerService service = context.getProperty(LOOKUP_SERVICE).asControllerService();
        if (service == null || !context.getControllerServiceLookup().isControllerServiceEnabled(service)) {
            return List.of();
        }
        try {
            Match match = matchOf(context, Wanted.ALL);
            if (service instanceof LookupTable table) {
                table.check(match);
            } else if (service instanceof LookupService<?> stock) {
                Coordinates.of(match, stock);
            }
            return List.of();
        } catch (LookupException e) {
            return List.of(Checks.invalid(
                    context.getProperty(ORDER_BY).isSet() ? "Match Criteria or Order By" : MATCH_CRITERIA.getName(),
                    e.reason()));
        }
    }

    private static Match matchOf(PropertyContext context, Wanted wanted) {
        return Match.parse(
                context.getProperty(MATCH_CRITERIA)
                        .evaluateAttributeExpressions()
                        .getValue(),
                context.getProperty(ORDER_BY).getValue(),
                wanted,
                JoinProperties.epochUnit(context));
    }
}
