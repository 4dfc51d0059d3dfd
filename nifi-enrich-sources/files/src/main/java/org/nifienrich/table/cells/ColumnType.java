package org.nifienrich.table.cells;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.csv.ColumnNames;
import org.nifienrich.table.index.Collation;
import org.nifienrich.template.Lists;
import org.nifienrich.value.Names;

/** One item of Column Types. Only a DECIMAL may have a size. */
public record ColumnType(String column, CellType type, Optional<FieldType.Decimal> size, Optional<String> format) {
    /** What Column Types takes, for the end of its description. */
    public static final String USAGE =
            "population INT, rate DECIMAL(10, 2), day DATE. The types are TEXT, INT, LONG, DECIMAL, DOUBLE, BOOLEAN, DATE, TIME, TIMESTAMP, IP and JSON. A format settles a column that could be read in two ways: price DECIMAL '1.234,56', day DATE 'dd/MM/yyyy'.";

    private static final Pattern SIZE = Pattern.compile("(?i)(\\s(?:DECIMAL|NUMERIC)\\s*\\(\\s*\\d+)\\s*,");

    private static final Pattern ITEM = Pattern.compile(
            "(.+?)\\s+([A-Za-z]+)(?:\\s*\\(\\s*(\\d{1,3})(?:;\\s*(\\d{1,3}))?\\s*\\))?(?:\\s*(['\"])(.+)\\5)?");

    /** Throws IllegalArgumentException for an unknown type, or a format that cannot be right. */
    public static List<ColumnType> parseAll(@Nullable String written) {
        // The comma inside a size must not split the list.
        String items = written == null ? null : SIZE.matcher(written).replaceAll("$1;");
        List<ColumnType> types =
                Lists.split(items).stream().map(ColumnType::parse).toList();
        ColumnNames.requireDistinct(types.stream().map(ColumnType::column).toList());
        return types;
    }

    /** Whether these cells of a row name all the columns that have a type, of which there must be one. */
    public static boolean areNamedBy(List<ColumnType> types, List<String> cells) {
        return !types.isEmpty() && types.stream().allMatch(type -> Names.indexOf(cells, type.column()) >= 0);
    }

    private static ColumnType parse(String written) {
        Matcher item = ITEM.matcher(written);
        CellType type = item.matches() ? CellType.named(item.group(2)) : null;
        if (type == null) {
            throw new IllegalArgumentException(
                    "'%s' is not a column and its type, such as rate DECIMAL. The types are %s"
                            .formatted(written, StringUtils.join(CellType.values(), ", ")));
        }
        ColumnType parsed = new ColumnType(
                ColumnNames.unquote(item.group(1)),
                type,
                Optional.ofNullable(item.group(3)).map(precision -> sizeOf(type, precision, item.group(4))),
                Optional.ofNullable(item.group(6)).map(format -> format.replace("''", "'")));
        parsed.notations(',');
        return parsed;
    }

    private static FieldType.Decimal sizeOf(CellType type, String precision, @Nullable String scale) {
        FieldType.Decimal size =
                new FieldType.Decimal(Integer.parseInt(precision), scale == null ? 0 : Integer.parseInt(scale));
        if (type != CellType.DECIMAL || size.precision() < Math.max(1, size.scale())) {
            throw new IllegalArgumentException(
                    "Only DECIMAL takes a size: all its digits, then those after the point, as in DECIMAL(10, 2)");
        }
        return size;
    }

    Collation collation() {
        return type == CellType.IP ? Collation.ADDRESS : Collation.EXACT;
    }

    /** The ways in which the column may be written: one if it has a format. */
    List<Notation> notations(char delimiter) {
        return switch (type) {
            case TEXT -> withoutFormat(List.of());
            case IP -> withoutFormat(List.of(Notation::readAddress));
            case JSON -> withoutFormat(List.of(Notation::readJson));
            case INT, LONG, DECIMAL, DOUBLE ->
                format.map(sample -> List.of(NumberNotation.like(sample, type)))
                        .orElseGet(() -> NumberNotation.usual(type, delimiter));
            case BOOLEAN -> List.of(format.map(BooleanNotation::of).orElse(BooleanNotation.USUAL));
            case DATE, TIME, TIMESTAMP ->
                format.map(pattern -> List.of(
                                EpochNotation.of(pattern, type).orElseGet(() -> PatternNotation.of(pattern, type))))
                        .orElseGet(() -> TimeNotation.usual(type));
        };
    }

    private List<Notation> withoutFormat(List<Notation> notations) {
        if (format.isPresent()) {
            throw new IllegalArgumentException("The %s column %s takes no format".formatted(type, column));
        }
        return notations;
    }
}
