package org.nifienrich.jdbc.query;

import com.google.common.base.Preconditions;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.Trait;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.template.SqlNames;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.template.Template;

/** A call of a stored procedure, and what the database's catalog says of the parameters that its marks stand for. */
public record ProcedureCall(SqlTemplate sql, List<Optional<Declared>> declared) {
    private static final Pattern NAMED = Pattern.compile("@([\\w$#]+)\\s*=\\s*$|([\\w$#]+)\\s*=>\\s*$");

    /**
     * One of the procedure's parameters.
     *
     * @param returns whether it is OUT or INOUT
     */
    public record Declared(ColumnInfo column, boolean returns) {}

    public static ProcedureCall of(SqlTemplate sql, Database database, Cancellation cancellation)
            throws LookupException {
        if (database.dialect().has(Trait.INFERS_PARAMETER_TYPES)) {
            // PostgreSQL gives the OUT parameters as a row, and its driver takes the escape for a function's.
            SqlTemplate bare = sql.outline().startsWith("{") && sql.outline().endsWith("}")
                    ? sql.replace(sql.outline().length() - 1, sql.outline().length(), "")
                            .replace(0, 1, "")
                    : sql;
            return undeclared(bare);
        }
        String name = nameOf(sql);
        List<Declared> parameters = database.remember(
                "procedure " + name,
                () -> database.call(cancellation, session -> parametersOf(session.connection(), SqlNames.parts(name))));
        List<Optional<Declared>> declared = new ArrayList<>();
        for (Template mark : sql.parameters()) {
            declared.add(declaredAt(sql, declared.size(), parameters));
            if (mark.equals(SqlTemplate.OUT)
                    && declared.getLast().filter(Declared::returns).isEmpty()) {
                throw LookupException.rejected(
                        "A ? mark of the call has no field in Query Parameters, and the database lists no OUT parameter of "
                                + name + " in its place");
            }
        }
        return new ProcedureCall(sql, declared);
    }

    /** For a server that itself gives the parameters their types, and returns the OUT ones as a row. */
    public static ProcedureCall undeclared(SqlTemplate sql) {
        return new ProcedureCall(sql, Collections.nCopies(sql.parameters().size(), Optional.empty()));
    }

    /** The OUT and INOUT parameters, by their marks, counted from 1. */
    public Map<Integer, ColumnInfo> returned() {
        Map<Integer, ColumnInfo> returned = new LinkedHashMap<>();
        for (int position = 0; position < declared.size(); position++) {
            Optional<Declared> parameter = declared.get(position).filter(Declared::returns);
            if (parameter.isPresent()) {
                returned.put(position + 1, parameter.get().column());
            }
        }
        return returned;
    }

    public static String nameOf(SqlTemplate sql) {
        Matcher call = callOf(sql);
        return sql.text().substring(call.start("name"), call.end("name"));
    }

    private static Matcher callOf(SqlTemplate sql) {
        Matcher call = SqlTemplate.CALL.matcher(sql.outline());
        Preconditions.checkArgument(call.lookingAt(), "It is no call");
        return call;
    }

    /** By the argument's name or place. It is empty for a mark that is only a part of its argument. */
    private static Optional<Declared> declaredAt(SqlTemplate sql, int position, List<Declared> parameters) {
        int offset = sql.offsetOf(position);
        String before = sql.outline().substring(callOf(sql).end(), offset).strip();
        Matcher named = NAMED.matcher(before);
        if (named.find()) {
            String name = Objects.requireNonNullElse(named.group(1), named.group(2));
            return parameters.stream()
                    .filter(parameter -> parameter.column().label().equalsIgnoreCase(name))
                    .findFirst();
        }
        String arguments = Strings.CS.removeStart(before, "(");
        int place = 0;
        int depth = 0;
        for (int index = 0; index < arguments.length(); index++) {
            char next = arguments.charAt(index);
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
            place += next == ',' && depth == 0 ? 1 : 0;
        }
        boolean whole = depth == 0
                && (arguments.isBlank() || arguments.endsWith(","))
                && sql.outline().substring(offset + 1).matches("(?s)\\s*(?:[,)}].*)?");
        return whole && place < parameters.size() ? Optional.of(parameters.get(place)) : Optional.empty();
    }

    /** None where the catalog shows no such procedure, or several. */
    private static List<Declared> parametersOf(Connection connection, List<String> parts) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String name = TableName.folded(metadata, parts.getLast());
        String owner = parts.size() > 1
                ? parts.get(parts.size() - 2)
                : metadata.supportsSchemasInProcedureCalls() ? connection.getSchema() : connection.getCatalog();
        Map<List<@Nullable String>, List<Declared>> procedures = new LinkedHashMap<>();
        try (ResultSet each = metadata.getProcedureColumns(null, null, name, "%")) {
            while (each.next()) {
                List<@Nullable String> procedure =
                        Arrays.asList(each.getString("PROCEDURE_CAT"), each.getString("PROCEDURE_SCHEM"));
                // The name is a pattern to the driver, and SQL Server's driver adds a number to it.
                boolean same = StringUtils.substringBefore(each.getString("PROCEDURE_NAME"), ';')
                        .equalsIgnoreCase(name);
                String label = StringUtils.stripStart(Objects.toString(each.getString("COLUMN_NAME"), ""), "@");
                int mode = each.getInt("COLUMN_TYPE");
                ColumnInfo column = new ColumnInfo(
                        label,
                        each.getInt("DATA_TYPE"),
                        each.getString("TYPE_NAME"),
                        each.getInt("PRECISION"),
                        each.getInt("SCALE"));
                if (same
                        && mode != DatabaseMetaData.procedureColumnReturn
                        && mode != DatabaseMetaData.procedureColumnResult) {
                    procedures
                            .computeIfAbsent(procedure, unused -> new ArrayList<>())
                            .add(new Declared(
                                    column,
                                    mode == DatabaseMetaData.procedureColumnOut
                                            || mode == DatabaseMetaData.procedureColumnInOut));
                }
            }
        }
        if (procedures.size() > 1) {
            procedures.keySet().removeIf(place -> place.stream().noneMatch(part -> Strings.CI.equals(part, owner)));
        }
        List<Declared> found =
                procedures.size() == 1 ? procedures.values().iterator().next() : List.of();
        // A name that repeats belongs to another overload.
        return found.stream()
                                .map(parameter -> parameter.column().label())
                                .distinct()
                                .count()
                        == found.size()
                ? found
                : List.of();
    }
}
