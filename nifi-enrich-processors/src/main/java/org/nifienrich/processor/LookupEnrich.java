package org.nifienrich.processor;

import com.google.auto.service.AutoService;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.annotation.behavior.DynamicProperty;
import org.apache.nifi.annotation.behavior.SideEffectFree;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.documentation.UseCase;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.lookup.LookupService;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.Processor;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.PropertyText;
import org.nifienrich.component.TemplateChecks;
import org.nifienrich.join.JoinRules;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Source;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.ChangingSource;
import org.nifienrich.table.criteria.Ordering;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.table.criteria.TableMatch.Wanted;
import org.nifienrich.table.csv.CsvLookupTable;
import org.nifienrich.table.jdbc.DatabaseLookupTable;
import org.nifienrich.table.kafka.KafkaLookupTable;
import org.nifienrich.table.ldap.LdapLookupTable;
import org.nifienrich.table.maxmind.MaxMindLookupTable;
import org.nifienrich.table.query.JoinQuery;
import org.nifienrich.table.records.RecordLookupTable;
import org.nifienrich.value.EpochUnit;

@AutoService(Processor.class)
@SideEffectFree
@SeeAlso({
    CsvLookupTable.class,
    RecordLookupTable.class,
    DatabaseLookupTable.class,
    LdapLookupTable.class,
    KafkaLookupTable.class,
    MaxMindLookupTable.class,
    RefreshLookupTable.class
})
@Tags({
    "enrich",
    "lookup",
    "join",
    "record",
    "table",
    "csv",
    "ldap",
    "kafka",
    "range",
    "cidr",
    "prefix",
    "domain",
    "wildcard",
    "star schema"
})
@CapabilityDescription("Adds to each record the matching rows of a table: by one key or several, by range, as of"
        + " a time, by IP network, prefix, domain or pattern, or by a list of keys."
        + " A Query joins several tables in one pass. It also works with any of NiFi's lookup services.")
// A second annotation of this kind would hide those that are inherited.
@WritesAttribute(
        attribute = "enrich.table.age, enrich.unmatched.count.<alias>",
        description =
                "The seconds since the oldest of the tables was last known to be current; and for each join of a Query, the records for which it found no row.")
@DynamicProperty(
        name = "table.<name>",
        value = "A lookup service",
        description = "The service of the table that Query calls by this name.")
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
                Set Match Criteria to `event.currency = table.currency AND as_of(event.day, table.valid_from)`.
                """)
@UseCase(
        description = "Add the site of each IP address",
        keywords = {"cidr", "subnet"},
        configuration = "Set Match Criteria to `in_network(event.ip, table.cidr)`. The narrowest network matches.")
@UseCase(
        description = "Add fields from several tables in one pass",
        keywords = {"star schema", "dimension", "join"},
        configuration = """
                Add the properties `table.customers` and `table.regions`, and choose a service for each.
                Set Query to `SELECT coalesce(c.sk, -1) AS customer_sk, r.name AS region FROM event
                LEFT JOIN customers c ON c.id = event.customer_id LEFT JOIN regions r ON r.code = c.region`.
                """)
public final class LookupEnrich extends AbstractEnrichProcessor {
    private static final PropertyDescriptor LOOKUP_SERVICE = Descriptors.service(
                    "Lookup Service",
                    "A table, such as a CsvLookupTable or a DatabaseLookupTable. Any other lookup service"
                            + " works too, with equalities only. Leave it empty to use Query.",
                    LookupService.class)
            .build();
    private static final PropertyDescriptor MATCH_CRITERIA = new PropertyDescriptor.Builder()
            .name("Match Criteria")
            .description(
                    "Which rows belong to a record, such as event.code = table.code, where event. is a field of the record and table. a column."
                            + " Join conditions with AND. Others are lower(event.email) = lower(table.email), event.kg BETWEEN table.min_kg AND table.max_kg, table.id IN (event.ids), as_of(event.day, table.valid_from), in_network(event.ip, table.cidr), starts_with, in_domain and matches_wildcard.")
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(TemplateChecks.EXPRESSIONS)
            .addValidator(TemplateChecks.DOUBLE_BRACES)
            .addValidator(Checks.parsedBy(criteria -> TableMatch.parse(criteria, null, Wanted.ALL, EpochUnit.DETECT)))
            .build();
    private static final PropertyDescriptor ORDER_BY = Descriptors.parsed(
                    "Order By",
                    "The order of a record's rows, such as valid_from DESC. Empty keeps the table's order.",
                    Ordering::parseAll)
            .build();

    private static final PropertyDescriptor QUERY = new PropertyDescriptor.Builder()
            .name("Query")
            .description(
                    "Joins several tables, in place of Lookup Service, Match Criteria and Order By:"
                            + " SELECT c.name, r.name AS region FROM event JOIN customers c ON c.id = event.customer_id LEFT JOIN regions r ON r.code = c.region."
                            + " It may have expressions and WHERE. Add a property such as table.customers for each table's service.")
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(TemplateChecks.EXPRESSIONS)
            .addValidator(TemplateChecks.DOUBLE_BRACES)
            .addValidator(Checks.parsedBy(query -> JoinQuery.parse(query, Wanted.ALL, EpochUnit.DETECT)))
            .build();

    public LookupEnrich() {
        super(List.of(LOOKUP_SERVICE, MATCH_CRITERIA, ORDER_BY, QUERY), List.of());
    }

    @Override
    protected PropertyDescriptor getSupportedDynamicPropertyDescriptor(String name) {
        return LookupServices.tableProperty(name);
    }

    @Override
    protected Source createSource(ProcessContext context, Warnings warnings) {
        JoinRules rules = JoinProperties.rules(context);
        Wanted wanted = switch (rules.multipleMatches()) {
            case FIRST_ROW -> Wanted.FIRST;
            case ONE_RECORD_PER_ROW, FAIL -> Wanted.NARROWEST;
            case ARRAY -> Wanted.ALL;
        };
        EpochUnit unit = JoinProperties.epochUnit(context);
        if (context.getProperty(QUERY).isSet()) {
            return ChangingSource.of(
                    context,
                    QUERY,
                    text -> LookupServices.sourceOf(
                            JoinQuery.parse(text, wanted, unit), rules.continues(), context, warnings));
        }
        LookupService<?> service = context.getProperty(LOOKUP_SERVICE).asControllerService(LookupService.class);
        String orderBy = context.getProperty(ORDER_BY).getValue();
        return ChangingSource.of(
                context,
                MATCH_CRITERIA,
                text -> LookupServices.sourceOf(TableMatch.parse(text, orderBy, wanted, unit), service, warnings));
    }

    @Override
    protected Collection<ValidationResult> validateSource(ValidationContext context) {
        boolean hasQuery = context.getProperty(QUERY).isSet();
        List<ValidationResult> misplaced = Stream.of(LOOKUP_SERVICE, MATCH_CRITERIA, ORDER_BY)
                .filter(property ->
                        context.getProperty(property).isSet() ? hasQuery : !hasQuery && !property.equals(ORDER_BY))
                .map(property -> Checks.invalid(
                        property.getName(),
                        hasQuery
                                ? "Query takes its place, so clear one of the two"
                                : "it is required, unless Query is set"))
                .toList();
        if (!misplaced.isEmpty()) {
            return misplaced;
        }
        try {
            String text = new PropertyText(context.getProperty(hasQuery ? QUERY : MATCH_CRITERIA)).now();
            EpochUnit unit = JoinProperties.epochUnit(context);
            if (hasQuery) {
                LookupServices.check(JoinQuery.parse(text, Wanted.ALL, unit), context);
            } else {
                TableMatch match =
                        TableMatch.parse(text, context.getProperty(ORDER_BY).getValue(), Wanted.ALL, unit);
                LookupServices.check(match, context.getProperty(LOOKUP_SERVICE).asControllerService(), context);
            }
            return List.of();
        } catch (LookupException | IllegalArgumentException e) {
            String criteria =
                    context.getProperty(ORDER_BY).isSet() ? "Match Criteria or Order By" : MATCH_CRITERIA.getName();
            return List.of(Checks.invalid(hasQuery ? QUERY.getName() : criteria, String.valueOf(e.getMessage())));
        }
    }
}
