package org.nifienrich.processor;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.PropertyValue;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.jspecify.annotations.Nullable;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.PropertyTexts;
import org.nifienrich.component.TemplateChecks;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.FieldPath;
import org.nifienrich.template.Lists;
import org.nifienrich.template.SortKey;

/** The properties that say what to ask of a database: a query, or a table with criteria. */
final class RequestProperties {
    private static final PropertyDescriptor QUERY = template(
                    "Query",
                    "Set this or Table Name. One SELECT, written for one record: SELECT name FROM customers WHERE id ="
                            + " @data.customer_id. A field is @data.name or {{$.name}}, and an attribute @attribute.name; their values never become SQL."
                            + " With JDBC it may call a stored procedure: CALL find_customer(@data.id). For MongoDB it may also be a JSON filter or pipeline on the collection in Table Name."
                            + " For Redis it is one command: HGETALL customer:{{$.id}}.")
            .build();
    private static final PropertyDescriptor QUERY_PARAMETERS = Descriptors.text(
                    "Query Parameters",
                    "Only for a Query with ? marks: the record's fields for them, in order, such as category, region.")
            .dependsOn(QUERY)
            .addValidator(Checks.parsedBy(RequestProperties::paths))
            .build();
    private static final PropertyDescriptor TABLE_NAME = Descriptors.text(
                    "Table Name",
                    "In place of Query: the table, view or collection to match against, such as customers, sales.customers or"
                            + " ${table} for an attribute. Match Criteria appears when this is set.")
            .expressionLanguageSupported(ExpressionLanguageScope.FLOWFILE_ATTRIBUTES)
            .build();
    private static final PropertyDescriptor MATCH_CRITERIA = template(
                    "Match Criteria",
                    "Which rows belong to a record, as a SQL condition in which event. is a field of the record and table. a column:"
                            + " event.country_code = table.code AND table.active = true.")
            .dependsOn(TABLE_NAME)
            .build();
    private static final PropertyDescriptor ORDER_BY = Descriptors.text(
                    "Order By", "The columns of Table Name that order a record's rows: valid_from DESC, id.")
            .dependsOn(TABLE_NAME)
            .addValidator(Checks.parsedBy(SortKey::parse))
            .build();

    static final List<PropertyDescriptor> ALL = List.of(QUERY, QUERY_PARAMETERS, TABLE_NAME, MATCH_CRITERIA, ORDER_BY);

    private RequestProperties() {}

    /** The texts that make the request. NiFi keeps the value of a property that it hides, so those are left out. */
    static PropertyTexts texts(PropertyContext context) {
        return new PropertyTexts(
                context,
                context.getProperty(QUERY).isSet()
                        ? List.of(QUERY, QUERY_PARAMETERS)
                        : List.of(MATCH_CRITERIA, ORDER_BY));
    }

    /** Makes the request of what {@link #texts} gives at any one time. */
    static Function<Map<String, String>, DatabaseRequest> reader(PropertyContext context) {
        Function<Map<String, String>, String> tableName = tableName(context);
        return texts -> {
            String query = texts.get(QUERY.getName());
            return query != null
                    ? new DatabaseRequest.Query(query, paths(texts.get(QUERY_PARAMETERS.getName())))
                    : new DatabaseRequest.Table(
                            Objects.requireNonNull(tableName),
                            Objects.requireNonNull(texts.get(MATCH_CRITERIA.getName())),
                            SortKey.parse(texts.get(ORDER_BY.getName())));
        };
    }

    /** Table Name for a FlowFile's attributes, or null where it is not set. */
    static @Nullable Function<Map<String, String>, String> tableName(PropertyContext context) {
        PropertyValue table = context.getProperty(TABLE_NAME);
        return table.isSet()
                ? attributes -> StringUtils.stripToEmpty(
                        table.evaluateAttributeExpressions(attributes).getValue())
                : null;
    }

    /**
     * Checks that the properties make one request.
     *
     * @param allowsBoth whether Query may need Table Name, as MongoDB's JSON does
     * @param check what the Database Type demands of a request; it throws IllegalArgumentException
     */
    static List<ValidationResult> validate(
            ValidationContext context, boolean allowsBoth, Consumer<DatabaseRequest> check) {
        boolean hasQuery = context.getProperty(QUERY).isSet();
        if (hasQuery == context.getProperty(TABLE_NAME).isSet() && !(hasQuery && allowsBoth)) {
            return List.of(Checks.invalid(
                    QUERY.getName(), "either Query or Table Name must be set" + (hasQuery ? ", but not both" : "")));
        }
        if (!hasQuery && !context.getProperty(MATCH_CRITERIA).isSet()) {
            return List.of(Checks.invalid(
                    MATCH_CRITERIA.getName(), "Table Name needs it, as in event.customer_id = table.id"));
        }
        List<ValidationResult> problems = new ArrayList<>();
        if (hasQuery && context.getProperty(TABLE_NAME).isSet()) {
            Stream.of(MATCH_CRITERIA, ORDER_BY)
                    .filter(unused -> context.getProperty(unused).isSet())
                    .forEach(unused ->
                            problems.add(Checks.invalid(unused.getName(), "Query takes its place. Clear one of them")));
        }
        Checks.problemOf(
                        (hasQuery ? QUERY : MATCH_CRITERIA).getName(),
                        () -> check.accept(reader(context).apply(texts(context).now())))
                .ifPresent(problems::add);
        return problems;
    }

    /** The same, for a Database Type that has no tables and no ? marks. */
    static List<ValidationResult> validateQueryAlone(
            ValidationContext context, String type, Consumer<DatabaseRequest> check) {
        List<ValidationResult> problems = Stream.of(QUERY, QUERY_PARAMETERS, TABLE_NAME)
                .filter(property -> context.getProperty(property).isSet() != property.equals(QUERY))
                .map(property -> Checks.invalid(
                        property.getName(), type + " takes a Query, and no Table Name or Query Parameters"))
                .toList();
        return problems.isEmpty() ? validate(context, false, check) : problems;
    }

    /** Checks Table Name where no Expression Language hides it. */
    static Optional<ValidationResult> validateTableName(ValidationContext context, Consumer<String> check) {
        String name = context.getProperty(TABLE_NAME).getValue();
        return name == null || context.isExpressionLanguagePresent(name)
                ? Optional.empty()
                : Checks.problemOf(TABLE_NAME.getName(), () -> check.accept(name));
    }

    private static List<FieldPath> paths(@Nullable String list) {
        return Lists.split(list).stream().map(FieldPath::parse).toList();
    }

    private static PropertyDescriptor.Builder template(String name, String description) {
        return Descriptors.text(name, description)
                .addValidator(TemplateChecks.EXPRESSIONS)
                .addValidator(TemplateChecks.DOUBLE_BRACES);
    }
}
