package org.nifienrich.jdbc;

import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.jdbc.batch.BatchForm;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.query.QueryShape;
import org.nifienrich.jdbc.query.TableKeys;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;

/** The steps of Verify that only a SQL database has. */
record JdbcReport(Database database, Findings findings, Cancellation cancellation) {
    void connection() throws LookupException {
        findings.pass("Connection", database.call(cancellation, session -> {
            DatabaseMetaData metadata = session.connection().getMetaData();
            String user = metadata.getUserName();
            return "Connected to " + metadata.getDatabaseProductName() + " " + metadata.getDatabaseProductVersion()
                    + (StringUtils.isEmpty(user) ? "" : " as " + user);
        }));
    }

    void keys(Query query) throws LookupException {
        Optional<TableKeys> keys = TableKeys.of(query, database, cancellation);
        keys.ifPresent(this::constraints);
        if (new QueryShape(query).isOneAggregate()
                || keys.filter(TableKeys::isUnique).isPresent()) {
            findings.pass("Rows For A Key", "A key finds at most one row");
        } else {
            findings.pass(
                    "Rows For A Key",
                    (keys.isPresent() ? "No unique constraint covers the key, so it can" : "A key may")
                            + " have several rows. Multiple Matches says what they become");
        }
        if (query.parameters().stream()
                .anyMatch(parameter -> parameter.column() == null
                        && parameter.expected() == null
                        && (query.select().isEmpty() || parameter.comparison() != null))) {
            findings.warn(
                    "Placeholders",
                    "The types of the columns that placeholders are compared with could not all be learned, so there a value keeps its own type. Use CAST where the column has another");
        }
    }

    void batching(JdbcLookup lookup) throws LookupException {
        List<BatchForm> forms = lookup.batching().acceptedForms(cancellation);
        if (!forms.isEmpty()) {
            findings.pass(
                    "Batching",
                    "Keys are batched, up to " + lookup.batchSize() + " in a round trip, "
                            + (forms.size() > 1
                                    ? "in the form that the database's plan shows to be cheapest"
                                    : forms.getFirst().description()));
        } else if (lookup.query().parameters().isEmpty()) {
            findings.pass("Batching", "The query has no placeholders, so every record gets the same rows");
        } else if (lookup.options().remote().batchSize().orElse(0) == 1) {
            findings.pass("Batching", "The query runs key by key, as Batch Size is 1");
        } else {
            findings.warn(
                    "Batching",
                    "The query runs key by key, as it cannot be batched safely on this database. A SELECT of columns"
                            + " whose placeholders are compared with columns, joined by AND, is batched");
        }
    }

    private void constraints(TableKeys keys) {
        String listed = Stream.concat(keys.indexes().stream().map(Object::toString), keys.foreignKeys().stream())
                .collect(Collectors.joining("; "));
        findings.pass(
                "Constraints", keys.table() + " has " + (listed.isEmpty() ? "no constraint and no index" : listed));
        if (keys.compared().isEmpty()) {
            return;
        }
        keys.coveringIndex()
                .ifPresentOrElse(
                        index -> findings.pass("Index", "The key is covered by " + index),
                        () -> findings.warn(
                                "Index",
                                "No index of " + keys.table() + " starts with " + String.join(" or ", keys.compared())
                                        + ", so each batch may read the whole table. Create one, unless the table is"
                                        + " small or is a view"));
    }
}
