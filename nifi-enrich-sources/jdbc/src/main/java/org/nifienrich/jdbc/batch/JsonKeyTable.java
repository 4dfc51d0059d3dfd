package org.nifienrich.jdbc.batch;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Decimal;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.jdbc.dialect.BoundSql;
import org.nifienrich.jdbc.dialect.ColumnInfo;
import org.nifienrich.jdbc.dialect.MySqlDialect;
import org.nifienrich.jdbc.dialect.ValueBinding;
import org.nifienrich.jdbc.query.Key;
import org.nifienrich.jdbc.query.Parameter;
import org.nifienrich.jdbc.query.Query;
import org.nifienrich.jdbc.query.QueryAnalysis;
import org.nifienrich.jdbc.session.Database;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.OpeningCache;
import org.nifienrich.template.SqlComparison;
import org.nifienrich.value.Json;

/**
 * MySQL and MariaDB: the keys travel as one JSON value, which the server reads far faster than SQL. A text key gets its
 * column's collation, so that the comparison and the index are those of the query alone.
 */
final class JsonKeyTable extends KeyTableForm {
    private static final int TUNED_SIZE = 1024;
    private static final int MAX_KEYS = 4096;

    /** MariaDB indexes no derived table whose key can have over 1,000 bytes, and a character may take four. */
    private static final int MAX_TEXT = 200;

    private static final int MAX_PRECISION = 65;
    private static final int MAX_SCALE = 30;

    /** Other types compare with a constant by rules of their own. */
    private static final Pattern JOINABLE =
            Pattern.compile("(?:tiny|small|medium|big)?int(?:eger)?(?: unsigned)?|decimal(?: unsigned)?|boolean"
                    + "|date|datetime|timestamp|(?:var)?char|(?:tiny|medium|long)?text|enum");

    /** For each parameter, or empty text for one that is not text. */
    private final List<String> collations;

    private JsonKeyTable(Query query, List<String> collations, Work work) {
        super(query, work, work == Work.ONE_SCAN ? MAX_KEYS : TUNED_SIZE);
        this.collations = collations;
    }

    /** The keys as they are, and as a derived table, which the server indexes so that it can scan the other table once. */
    static List<BatchForm> formsFor(Query query, Database database, Cancellation cancellation) throws LookupException {
        List<String> collations = new ArrayList<>();
        for (Parameter parameter : query.parameters()) {
            ColumnInfo column = parameter.column();
            SqlComparison comparison = parameter.comparison();
            if (column == null
                    || comparison == null
                    || !JOINABLE.matcher(column.lowerCaseType()).matches()) {
                return List.of();
            }
            BoundSql probe = QueryAnalysis.probe(
                    new Function("COLLATION", new Function("MAX", comparison.operand())),
                    comparison.scopes().getFirst(),
                    query.select().orElseThrow());
            Optional<String> collation = parameter.type() != Scalar.TEXT
                    ? Optional.of("")
                    : OpeningCache.attempt(() -> database.remember(
                                    "collation",
                                    probe.text(),
                                    () -> database.call(cancellation, session -> {
                                        ResultSet result = session.execute(probe, 1, 1);
                                        return result.next() ? Objects.toString(result.getString(1), "") : "";
                                    })))
                            .filter(name -> name.matches("(?:utf8|latin1|ascii)\\w*_\\w+"));
            if (collation.isEmpty()) {
                return List.of();
            }
            collations.add(collation.get());
        }
        return List.of(
                new JsonKeyTable(query, collations, Work.ONE_PLAN), new JsonKeyTable(query, collations, Work.ONE_SCAN));
    }

    /** JSON_TABLE would silently cut or replace what its column cannot hold, and so match the wrong row. */
    @Override
    int capacity(Key key) {
        for (int position = 0; position < collations.size(); position++) {
            boolean isText = query.parameters().get(position).type() == Scalar.TEXT;
            boolean fits = switch (key.get(position)) {
                case null -> false;
                case String text -> text.length() <= MAX_TEXT && canHold(collations.get(position), text);
                case BigDecimal number ->
                    query.bindingOf(key, position).type() instanceof Decimal size
                            && size.precision() <= MAX_PRECISION
                            && size.scale() <= MAX_SCALE;
                case Temporal time when isText -> false;
                case LocalDate day -> isOrdinaryYear(day.getYear());
                case LocalDateTime time -> isOrdinaryYear(time.getYear());
                default -> true;
            };
            if (!fits) {
                return 0;
            }
        }
        return MAX_KEYS;
    }

    @Override
    void write(List<Key> keys, BoundSql sql) {
        boolean lone = collations.size() == 1;
        List<Object> rows = new ArrayList<>(keys.size());
        for (Key key : keys) {
            rows.add(
                    lone
                            ? jsonValue(key.get(0))
                            : key.values().stream().map(JsonKeyTable::jsonValue).toList());
        }
        sql.append(work() == Work.ONE_SCAN ? "(SELECT * FROM JSON_TABLE(" : "JSON_TABLE(")
                .bind(ValueBinding.TEXT, Json.write(rows));
        sql.append(", '$[*]' COLUMNS (enrich_ordinal FOR ORDINALITY");
        for (int position = 0; position < collations.size(); position++) {
            sql.append(", %s %s PATH '$%s'"
                    .formatted(
                            columnOf(position),
                            columnType(
                                    query.bindingOf(keys.getFirst(), position).type(), collations.get(position)),
                            lone ? "" : "[" + position + "]"));
        }
        // A LIMIT keeps the server from merging the derived table into the query.
        sql.append(work() == Work.ONE_SCAN ? ")) enrich_json LIMIT " + MAX_KEYS + ") enrich_keys" : ")) enrich_keys");
    }

    /** A decimal travels as text, since MySQL reads a JSON fraction as a double. */
    private static Object jsonValue(@Nullable Object value) {
        return switch (value) {
            case null -> List.of();
            case Long whole -> whole;
            case Boolean flag -> flag ? 1 : 0;
            default -> MySqlDialect.text(value);
        };
    }

    private static String columnType(FieldType type, String collation) {
        return switch (type) {
            case Scalar.TEXT ->
                "VARCHAR(" + MAX_TEXT + ") CHARACTER SET " + StringUtils.substringBefore(collation, "_") + " COLLATE "
                        + collation;
            case Decimal size -> "DECIMAL(" + size.precision() + ", " + size.scale() + ")";
            case Scalar.DATE -> "DATE";
            case Scalar.TIMESTAMP -> "DATETIME(6)";
            default -> "BIGINT";
        };
    }

    private static boolean canHold(String collation, String text) {
        if (collation.startsWith("utf8")) {
            return text.codePoints()
                    .allMatch(character -> character < Character.MIN_SURROGATE
                            || (character > Character.MAX_SURROGATE
                                    && (Character.isBmpCodePoint(character) || collation.startsWith("utf8mb4"))));
        }
        return text.chars()
                .allMatch(character ->
                        character < 0x80 || (collation.startsWith("latin1") && character >= 0xA0 && character <= 0xFF));
    }

    private static boolean isOrdinaryYear(int year) {
        return year >= 1000 && year <= 9999;
    }
}
