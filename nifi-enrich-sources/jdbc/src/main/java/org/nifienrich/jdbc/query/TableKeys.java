package org.nifienrich.jdbc.query;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.jdbc.session.Session;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.template.SqlComparison;
import org.nifienrich.template.SqlComparison.Operator;
import org.nifienrich.template.SqlNames;

/** The constraints and indexes of the one table that a query reads, and what they mean for its key. */
public record TableKeys(
        TableName table, List<Index> indexes, List<String> foreignKeys, Set<String> equated, Set<String> compared) {
    /**
     * An index or a constraint.
     *
     * @param kind "primary key", "unique" or "index"
     */
    public record Index(String kind, List<String> columns) {
        @Override
        public String toString() {
            return kind + " (" + String.join(", ", columns) + ")";
        }
    }

    /** Empty for a join, a subquery, or a table whose metadata cannot be read. */
    public static Optional<TableKeys> of(Query query, Database database, Cancellation cancellation)
            throws LookupException {
        if (!(query.select().orElse(null) instanceof PlainSelect select
                && select.getFromItem() instanceof Table from
                && select.getJoins() == null
                && select.getWithItemsList() == null)) {
            return Optional.empty();
        }
        try {
            return database.remember(
                    "keys",
                    query.sql().text(),
                    () -> database.call(cancellation, session -> read(session, query, select, from)));
        } catch (LookupException e) {
            // The keys only add to what Verify and warnings say, so a slow catalog fails no lookup.
            if (e.kind() == Kind.UNAVAILABLE || cancellation.isCancelled()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static Optional<TableKeys> read(Session session, Query query, PlainSelect select, Table from)
            throws SQLException {
        Optional<TableName> found = TableName.find(session.connection(), SqlNames.parts(from.getFullyQualifiedName()));
        if (found.isEmpty()) {
            return Optional.empty();
        }
        TableName table = found.get();
        DatabaseMetaData metadata = session.connection().getMetaData();
        return Optional.of(new TableKeys(
                table,
                indexesOf(metadata, table),
                foreignKeysOf(metadata, table),
                columnsOf(query, select, parameter -> parameter.isRequired(Operator.EQUALS)),
                columnsOf(query, select, parameter -> true)));
    }

    /** Whether a key finds at most one row. */
    public boolean isUnique() {
        return indexes.stream()
                .anyMatch(index -> !index.kind().equals("index") && equated.containsAll(index.columns()));
    }

    /** An index that starts with one of the columns that the record is compared with. */
    public Optional<Index> coveringIndex() {
        return indexes.stream()
                .filter(index -> compared.contains(index.columns().getFirst()))
                .findFirst();
    }

    private static Set<String> columnsOf(Query query, PlainSelect select, Predicate<Parameter> wanted) {
        Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Parameter parameter : query.parameters()) {
            SqlComparison comparison = parameter.comparison();
            if (comparison != null && comparison.scopes().equals(List.of(select)) && wanted.test(parameter)) {
                comparison.columnName().ifPresent(columns::add);
            }
        }
        return columns;
    }

    private static List<Index> indexesOf(DatabaseMetaData metadata, TableName table) throws SQLException {
        Map<Integer, String> primary = new TreeMap<>();
        try (ResultSet each = metadata.getPrimaryKeys(table.catalog(), table.schema(), table.name())) {
            while (each.next()) {
                String column = each.getString("COLUMN_NAME");
                primary.put(each.getInt("KEY_SEQ"), column);
            }
        }
        Map<String, Index> indexes = new LinkedHashMap<>();
        // Exact statistics would have Oracle analyze the table.
        try (ResultSet each = metadata.getIndexInfo(table.catalog(), table.schema(), table.name(), false, true)) {
            while (each.next()) {
                boolean repeats = each.getBoolean("NON_UNIQUE");
                String name = each.getString("INDEX_NAME");
                String column = SqlNames.unquote(Objects.toString(each.getString("COLUMN_NAME"), "an expression"));
                String kind = repeats || each.getString("FILTER_CONDITION") != null ? "index" : "unique";
                if (name != null) {
                    indexes.computeIfAbsent(name, unused -> new Index(kind, new ArrayList<>()))
                            .columns()
                            .add(column);
                }
            }
        }
        List<String> primaryColumns = List.copyOf(primary.values());
        return Stream.concat(
                        primary.isEmpty() ? Stream.empty() : Stream.of(new Index("primary key", primaryColumns)),
                        indexes.values().stream()
                                .filter(index -> !index.columns().equals(primaryColumns)))
                .toList();
    }

    private static List<String> foreignKeysOf(DatabaseMetaData metadata, TableName table) throws SQLException {
        List<String> keys = new ArrayList<>();
        try (ResultSet each = metadata.getImportedKeys(table.catalog(), table.schema(), table.name())) {
            while (each.next()) {
                String target = each.getString("PKTABLE_NAME") + "." + each.getString("PKCOLUMN_NAME");
                keys.add("foreign key " + each.getString("FKCOLUMN_NAME") + " to " + target);
            }
        }
        return keys;
    }
}
