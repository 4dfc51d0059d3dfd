package org.nifienrich.bigquery;

import com.google.api.services.bigquery.model.DatasetList;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Deadline;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.Names;

/** Finds the table that Table Name means in BigQuery's metadata: exact, then ignoring case. */
record Catalog(Account account, Deadline deadline) {
    private static final Pattern NAME = Pattern.compile(
            "(?:(?<project>[\\w.:-]+)[.:])?(?<dataset>\\w+)\\.(?<table>[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]+)");
    private static final long PAGE_SIZE = 1000;
    private static final int NAMES_SHOWN = 20;

    static Matcher parse(String written) {
        Matcher name = NAME.matcher(StringUtils.replaceChars(written, "`\"", "").strip());
        if (!name.matches()) {
            throw new IllegalArgumentException(
                    "A table's name must be dataset.table or project.dataset.table, and '" + written + "' is not");
        }
        return name;
    }

    Table resolve(String written) throws LookupException {
        Matcher name;
        try {
            name = parse(written);
        } catch (IllegalArgumentException e) {
            throw LookupException.rejected(String.valueOf(e.getMessage()));
        }
        String project = Objects.requireNonNullElse(name.group("project"), account.projectId());
        try {
            return get(project, name.group("dataset"), name.group("table"));
        } catch (LookupException e) {
            if (!BigQueryFaults.hasReason(e, BigQueryFaults.NOT_FOUND)) {
                throw e;
            }
        }
        String dataset = choose(datasets(project), name.group("dataset"), "The project " + project + " has no dataset");
        return get(
                project,
                dataset,
                choose(tables(project, dataset), name.group("table"), "The dataset " + dataset + " has no table"));
    }

    private Table get(String project, String dataset, String table) throws LookupException {
        return account.call(deadline, client -> client.tables().get(project, dataset, table));
    }

    private List<String> datasets(String project) throws LookupException {
        return listed(
                        token -> client -> client.datasets()
                                .list(project)
                                .setMaxResults(PAGE_SIZE)
                                .setPageToken(token),
                        DatasetList::getNextPageToken,
                        DatasetList::getDatasets)
                .map(dataset -> dataset.getDatasetReference().getDatasetId())
                .toList();
    }

    private List<String> tables(String project, String dataset) throws LookupException {
        return listed(
                        token -> client -> client.tables()
                                .list(project, dataset)
                                .setMaxResults(PAGE_SIZE)
                                .setPageToken(token),
                        TableList::getNextPageToken,
                        TableList::getTables)
                .map(table -> table.getTableReference().getTableId())
                .toList();
    }

    /** The items of every page. */
    private <P, T> Stream<T> listed(
            Function<@Nullable String, Account.Request<P>> request,
            Function<P, @Nullable String> nextToken,
            Function<P, @Nullable List<T>> items)
            throws LookupException {
        List<T> all = new ArrayList<>();
        String token = null;
        do {
            P page = account.call(deadline, request.apply(token));
            all.addAll(Objects.requireNonNullElse(items.apply(page), List.of()));
            token = nextToken.apply(page);
        } while (token != null);
        return all.stream();
    }

    static String choose(List<String> names, String wanted, String lack) throws LookupException {
        int index = Names.indexOf(names, wanted);
        if (index < 0) {
            throw LookupException.rejected(lack + " '" + wanted + "'. It has: "
                    + (names.isEmpty() ? "none" : Names.nearest(names, wanted, NAMES_SHOWN)));
        }
        return names.get(index);
    }
}
