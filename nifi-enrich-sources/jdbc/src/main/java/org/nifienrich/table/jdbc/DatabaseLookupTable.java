package org.nifienrich.table.jdbc;

import com.google.auto.service.AutoService;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.util.StandardValidators;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.PropertyText;
import org.nifienrich.component.TemplateChecks;
import org.nifienrich.jdbc.JsonColumns;
import org.nifienrich.jdbc.PlainQuery;
import org.nifienrich.table.AbstractLoadedTable;
import org.nifienrich.table.TableLoader;

@AutoService(ControllerService.class)
@Tags({"enrich", "lookup", "table", "database", "sql", "jdbc", "reference"})
@CapabilityDescription(
        "Holds the rows of a SQL query, in memory or on disk, for LookupEnrich or LookupRecord, so that records cost the"
                + " database nothing. It can run the query again at an interval, and follow changed rows in between, without pausing lookups.")
public final class DatabaseLookupTable extends AbstractLoadedTable {
    private static final PropertyDescriptor POOL = Descriptors.service(
                    "Database Connection Pooling Service",
                    "The pool that lends a connection for each load. Give it an account that can only read.",
                    DBCPService.class)
            .required(true)
            .build();
    private static final PropertyDescriptor QUERY = new PropertyDescriptor.Builder()
            .name("Query")
            .description(
                    "One SELECT that gives the whole table, with no placeholders: SELECT code, name FROM countries.")
            .required(true)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(TemplateChecks.TABLE_EXPRESSIONS)
            .addValidator(Checks.parsedBy(PlainQuery::check))
            .build();
    private static final PropertyDescriptor REQUEST_TIMEOUT = new PropertyDescriptor.Builder()
            .name("Request Timeout")
            .description("How long one load may take, from sending the query to reading its last row.")
            .required(true)
            .defaultValue("10 mins")
            .addValidator(StandardValidators.createTimePeriodValidator(1, TimeUnit.MILLISECONDS, 1, TimeUnit.DAYS))
            .build();

    public DatabaseLookupTable() {
        super(List.of(POOL, QUERY, JsonColumns.PROPERTY, REQUEST_TIMEOUT), ChangeColumns.PROPERTIES);
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return ChangeColumns.validate(context, QUERY);
    }

    @Override
    protected boolean decidesRows(PropertyDescriptor property) {
        return !List.of(REQUEST_TIMEOUT, ChangeColumns.INTERVAL, ChangeColumns.OVERLAP)
                .contains(property);
    }

    @Override
    protected TableLoader createLoader(ConfigurationContext context) {
        return new QueryLoader(
                new PlainQuery(
                        context.getProperty(POOL).asControllerService(DBCPService.class),
                        context.getProperty(REQUEST_TIMEOUT).asDuration(),
                        JsonColumns.areFields(context)),
                new PropertyText(context.getProperty(QUERY)),
                ChangeColumns.of(context));
    }
}
