package org.nifienrich.processor;

import com.google.auto.service.AutoService;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.annotation.behavior.DynamicProperty;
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
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.source.Checks;
import org.nifienrich.source.LocalSource;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.PropertyText;
import org.nifienrich.source.Source;
import org.nifienrich.source.TemplateChecks;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.ChangingSource;
import org.nifienrich.table.LookupTable;
import org.nifienrich.table.criteria.Match;
import org.nifienrich.table.criteria.Match.Wanted;
import org.nifienrich.table.criteria.Ordering;
import org.nifienrich.table.query.JoinQuery;
import org.nifienrich.table.query.QuerySource;
import org.nifienrich.table.stock.Coordinates;
import org.nifienrich.table.stock.StockSource;
import org.nifienrich.value.EpochUnit;
import org.nifienrich.value.Names;

@AutoService(Processor.class)
@SideEffectFree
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
@CapabilityDescription(
        "Adds to each record the matching rows of a table in memory: by one key or several, by range, as of"
                + " a time, by IP network, prefix, domain or pattern, or by a list of keys."
                + " A Query joins several tables in one pass. It also works with any of NiFi's lookup services.")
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
                Set Match Criteria to `event.currency = table.currency AND table.valid_from <= event.day`.
                Set Order By to `valid_from DESC` and Multiple Matches to First Row.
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
    private static final String TABLE_PREFIX = "table.";

    private static final PropertyDescriptor LOOKUP_SERVICE = new PropertyDescriptor.Builder()
            .name("Lookup Service")
            .description(
                    "A CsvLookupTable, RecordLookupTable, DatabaseLookupTable, LdapLookupTable or KafkaLookupTable. Any other lookup service"
                            + " works too, with equalities only. Leave it empty to use Query.")
            .identifiesControllerService(LookupService.class)
            .build();
    private static final PropertyDescriptor MATCH_CRITERIA = new PropertyDescriptor.Builder()
            .name("Match Criteria")
            .description(
                    "Which rows belong to a record, such as event.code = table.code, where event. is a field of the record and table. a column."
                            + " Join conditions with AND. Others are lower(event.email) = lower(table.email), event.kg BETWEEN table.min_kg AND table.max_kg, table.id IN (event.ids), in_network(event.ip, table.cidr), starts_with, in_domain and matches_wildcard.")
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

    private static final PropertyDescriptor QUERY = new PropertyDescriptor.Builder()
            .name("Query")
            .description("Joins several tables, in place of Lookup Service, Match Criteria and Order By:"
                    + " SELECT c.name, r.name AS region FROM event JOIN customers c ON c.id = event.customer_id LEFT JOIN regions r ON r.code = c.region."
                    + " Add a property such as table.customers for each table's service.")
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(TemplateChecks.EXPRESSIONS)
            .addValidator(TemplateChecks.DOUBLE_BRACES)
            .addValidator(Checks.parsedBy(query -> JoinQuery.parse(query, Wanted.ALL, EpochUnit.DETECT)))
            .build();

    public LookupEnrich() {
        super(List.of(LOOKUP_SERVICE, MATCH_CRITERIA, ORDER_BY, QUERY));
    }

    @Override
    protected PropertyDescriptor getSupportedDynamicPropertyDescriptor(String name) {
        PropertyDescriptor.Builder property =
                new PropertyDescriptor.Builder().name(name).dynamic(true);
        return name.startsWith(TABLE_PREFIX)
                ? property.description("The service of a table that Query joins.")
                        .identifiesControllerService(LookupService.class)
                        .build()
                : property.addValidator(
                                (subject, input, context) -> Checks.invalid(
                                        subject,
                                        "the only added properties are those that name the tables of Query, such as table.customers"))
                        .build();
    }

    @Override
    protected Source createSource(ProcessContext context, Warnings warnings) {
        Wanted wanted = switch (JoinProperties.rules(context).multipleMatches()) {
            case FIRST_ROW -> Wanted.FIRST;
            case ONE_RECORD_PER_ROW, FAIL -> Wanted.NARROWEST;
            case ARRAY -> Wanted.ALL;
        };
        EpochUnit unit = JoinProperties.epochUnit(context);
        if (context.getProperty(QUERY).isSet()) {
            return ChangingSource.of(new PropertyText(context.getProperty(QUERY)), text -> {
                JoinQuery query = JoinQuery.parse(text, wanted, unit);
                List<LookupService<?>> services = query.joins().stream()
                        .<LookupService<?>>map(join -> serviceOf(join, context))
                        .toList();
                return new QuerySource(
                        query,
                        Streams.zip(
                                        services.stream(),
                                        query.joins().stream(),
                                        (service, join) -> sourceOf(service, join.match(), warnings))
                                .toList(),
                        wanted);
            });
        }
        LookupService<?> service = context.getProperty(LOOKUP_SERVICE).asControllerService(LookupService.class);
        String orderBy = context.getProperty(ORDER_BY).getValue();
        return ChangingSource.of(
                new PropertyText(context.getProperty(MATCH_CRITERIA)),
                text -> sourceOf(service, Match.parse(text, orderBy, wanted, unit), warnings));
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
            if (hasQuery) {
                checkQuery(context);
            } else {
                String criteria = new PropertyText(context.getProperty(MATCH_CRITERIA)).now();
                Match match = Match.parse(
                        criteria,
                        context.getProperty(ORDER_BY).getValue(),
                        Wanted.ALL,
                        JoinProperties.epochUnit(context));
                check(match, context.getProperty(LOOKUP_SERVICE).asControllerService(), context);
            }
            return List.of();
        } catch (LookupException | IllegalArgumentException e) {
            String criteria =
                    context.getProperty(ORDER_BY).isSet() ? "Match Criteria or Order By" : MATCH_CRITERIA.getName();
            return List.of(Checks.invalid(hasQuery ? QUERY.getName() : criteria, String.valueOf(e.getMessage())));
        }
    }

    private void checkQuery(ValidationContext context) throws LookupException {
        JoinQuery query = JoinQuery.parse(
                new PropertyText(context.getProperty(QUERY)).now(), Wanted.ALL, JoinProperties.epochUnit(context));
        List<FieldType.Struct> rowTypes = new ArrayList<>();
        for (JoinQuery.Join join : query.joins()) {
            LookupService<?> service = serviceOf(join, context);
            try {
                rowTypes.add(check(join.match(), service, context));
            } catch (LookupException e) {
                throw new LookupException(e.kind(), join.alias() + ": " + e.reason());
            }
        }
        query.check(rowTypes);
    }

    /** Returns the service's columns, as far as they are known. A service that is not enabled yet is checked once it is. */
    private static FieldType.Struct check(Match match, @Nullable ControllerService service, ValidationContext context)
            throws LookupException {
        if (service != null && context.getControllerServiceLookup().isControllerServiceEnabled(service)) {
            if (service instanceof LookupTable table) {
                table.check(match);
                return table.rowType();
            }
            Coordinates.of(match, (LookupService<?>) service);
        }
        return FieldType.Struct.FREE_FORM;
    }

    private LookupService<?> serviceOf(JoinQuery.Join join, PropertyContext context) {
        List<String> names = List.copyOf(context.getAllProperties().keySet());
        int found = Names.indexOf(names, TABLE_PREFIX + join.table());
        if (found >= 0
                && context.getProperty(getPropertyDescriptor(names.get(found))).asControllerService()
                        instanceof LookupService<?> service) {
            return service;
        }
        throw new IllegalArgumentException(
                "It joins %s, so add the property table.%1$s and choose that table's service".formatted(join.table()));
    }

    private static LocalSource sourceOf(LookupService<?> service, Match match, Warnings warnings) {
        return service instanceof LookupTable table
                ? table.sourceFor(match, warnings)
                : new StockSource(service, match);
    }
}
