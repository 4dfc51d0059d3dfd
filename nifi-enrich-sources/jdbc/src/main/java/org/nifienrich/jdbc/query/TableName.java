package org.nifienrich.jdbc.query;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.Names;

/** A table or view as the database spells it. */
record TableName(@Nullable String catalog, @Nullable String schema, String name) {
    private static final int NAMES_SHOWN = 20;
    private static final Pattern NOT_A_TABLE = Pattern.compile("INDEX|SEQUENCE|TYPE");

    /** Finds {@code table}, {@code schema.table} or {@code catalog.schema.table}: exactly, and else ignoring case. */
    static TableName resolve(Connection connection, List<String> parts) throws SQLException, LookupException {
        String written = String.join(".", parts);
        if (parts.isEmpty() || parts.size() > 3) {
            throw LookupException.rejected(
                    "Table Name is '" + written + "' for this FlowFile, which is not a table's name");
        }
        String home = homeOf(connection);
        List<TableName> found = byName(connection, parts);
        List<TableName> tables = found;
        if (found.isEmpty() || (parts.size() == 1 && !found.getFirst().isIn(home))) {
            // Listing every table is slow on a large database, so the connection's own schema is tried first.
            List<TableName> atHome = parts.size() == 1
                    ? matching(list(connection, parts, home, "%"), parts, home, String::equalsIgnoreCase)
                    : List.of();
            found = atHome.isEmpty() ? found : atHome;
        }
        if (found.isEmpty()) {
            tables = list(connection, parts, null, "%");
            found = matching(tables, parts, home, String::equalsIgnoreCase);
        }
        if (found.isEmpty()) {
            List<String> names = tables.stream()
                    .filter(table -> !table.isSystem())
                    .map(table -> parts.size() == 1 && table.isIn(home) ? table.name() : table.toString())
                    .toList();
            throw LookupException.rejected("There is no table '" + written + "'. "
                    + (names.isEmpty()
                            ? "This account sees no tables"
                            : "The tables are: " + Names.nearest(names, written, NAMES_SHOWN)));
        }
        if (found.stream()
                        .map(table -> parts.size() == 1 ? table.name() : table.toString())
                        .distinct()
                        .count()
                > 1) {
            throw LookupException.rejected(
                    "'" + written + "' could be any of " + found + ". Write it in its exact case");
        }
        return found.getFirst();
    }

    /** The table that valid SQL means by this name, found without listing any others. */
    static Optional<TableName> find(Connection connection, List<String> parts) throws SQLException {
        return byName(connection, parts).stream().findFirst();
    }

    /** The name as it is written, and else in the case that the database gives a name without quotes. */
    private static List<TableName> byName(Connection connection, List<String> parts) throws SQLException {
        String home = homeOf(connection);
        List<TableName> exact = matching(list(connection, parts, null, parts.getLast()), parts, home, String::equals);
        String folded = folded(connection.getMetaData(), parts.getLast());
        if (!exact.isEmpty() && (parts.size() > 1 || exact.getFirst().isIn(home))) {
            return exact;
        }
        List<TableName> alike = matching(list(connection, parts, null, folded), parts, home, String::equalsIgnoreCase);
        return exact.isEmpty() || (!alike.isEmpty() && alike.getFirst().isIn(home)) ? alike : exact;
    }

    /** A name as the database stores it when it is written without quotes. */
    static String folded(DatabaseMetaData metadata, String name) throws SQLException {
        if (metadata.storesUpperCaseIdentifiers()) {
            return name.toUpperCase(Locale.ROOT);
        }
        return metadata.storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name;
    }

    private static @Nullable String homeOf(Connection connection) throws SQLException {
        return connection.getMetaData().supportsSchemasInDataManipulation() ? connection.getSchema() : null;
    }

    /** As many parts as the user wrote, so that a bare name still follows the search path and synonyms. */
    List<String> parts(int count) {
        List<String> all =
                Stream.of(catalog, schema, name).filter(Objects::nonNull).toList();
        return all.subList(Math.max(0, all.size() - count), all.size());
    }

    @Override
    public String toString() {
        return String.join(".", parts(2));
    }

    private boolean isIn(@Nullable String home) {
        return home == null || home.equals(schema);
    }

    private boolean isSystem() {
        return Strings.CI.equalsAny(schema, "information_schema", "pg_catalog", "sys", "system_lobs")
                || name.startsWith("sqlite_");
    }

    /** A bare name means a table of the connection's own schema, where that has one. */
    private static List<TableName> matching(
            List<TableName> tables, List<String> parts, @Nullable String home, BiPredicate<String, String> same) {
        List<TableName> found = tables.stream()
                .filter(table -> same.test(table.name(), parts.getLast()))
                .filter(table -> parts.size() == 1
                        || same.test(table.parts(2).getFirst(), parts.get(parts.size() - 2))
                        || table.parts(2).size() == 1)
                .toList();
        List<TableName> atHome =
                found.stream().filter(table -> table.isIn(home)).toList();
        return parts.size() > 1 || atHome.isEmpty() ? found : atHome;
    }

    private static List<TableName> list(
            Connection connection, List<String> parts, @Nullable String schema, String pattern) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        // MySQL's databases are catalogs, and stand where others have a schema.
        boolean inOwnCatalog = parts.size() == 1 || metadata.supportsSchemasInDataManipulation();
        String catalog = parts.size() == 3 ? parts.getFirst() : inOwnCatalog ? connection.getCatalog() : null;
        List<TableName> tables = new ArrayList<>();
        try (ResultSet each = metadata.getTables(catalog, schema, pattern.replace('\\', '_'), null)) {
            while (each.next()) {
                TableName table = new TableName(each.getString(1), each.getString(2), each.getString(3));
                if (!NOT_A_TABLE
                        .matcher(Objects.toString(each.getString(4), "INDEX"))
                        .find()) {
                    tables.add(table);
                }
            }
        }
        return tables;
    }
}
