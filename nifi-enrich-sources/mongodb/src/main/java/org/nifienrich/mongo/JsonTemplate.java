package org.nifienrich.mongo;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.bson.BSONException;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.json.JsonParseException;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;
import org.nifienrich.value.Values;

/** Extended JSON with placeholders. Each is parsed as a mark inside a string, which stands for an input. */
final class JsonTemplate {
    /** Private-use characters: a mark is OPEN, QUOTED or BARE, an input's position, and CLOSE. */
    private static final String OPEN = "\uE000";

    private static final String CLOSE = "\uE001";
    private static final String CAST = "\uE002";
    private static final String BARE = "b";
    private static final String QUOTED = "q";
    private static final Pattern MARK = Pattern.compile(OPEN + "([bq])(\\d+)" + CLOSE);
    private static final Pattern LITERALS = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)*+'");
    private static final String MARKED_STRING = "([\"'])([^\"']*" + OPEN + "[^\"']*)\\2";
    private static final List<Pattern> TYPE_WRAPPERS = List.of(
            Pattern.compile("\\{\\s*[\"']?(\\$\\w+)[\"']?\\s*:\\s*" + MARKED_STRING + "\\s*}"),
            Pattern.compile("(?:new\\s+)?\\b(\\w+)\\(\\s*" + MARKED_STRING + "\\s*\\)"));

    private final List<Template> inputs = new ArrayList<>();
    private final Set<Integer> used = new HashSet<>();
    private final BsonValue root;

    JsonTemplate(String text) {
        if (StringUtils.containsAny(text, OPEN + CLOSE + CAST)) {
            throw new IllegalArgumentException("Write the characters U+E000 to U+E002 as \\u escapes");
        }
        StringBuilder marked = new StringBuilder();
        for (Part part : Template.parse(text).parts()) {
            if (part instanceof Part.Literal literal) {
                marked.append(literal.text());
            } else if (part instanceof Part.Placeholder placeholder) {
                boolean inString =
                        StringUtils.containsAny(LITERALS.matcher(marked).replaceAll(""), "\"'");
                String mark = OPEN + (inString ? QUOTED : BARE) + inputs.size() + CLOSE;
                marked.append(inString ? mark : '"' + mark + '"');
                inputs.add(Template.of(placeholder));
            }
        }
        root = parse(foldCasts(marked.toString()));
    }

    /** The driver would try to read the mark in {@code {"$date": mark}} as a date. */
    private static String foldCasts(String json) {
        String folded = json;
        for (Pattern wrapper : TYPE_WRAPPERS) {
            folded = wrapper.matcher(folded)
                    .replaceAll(match -> Cast.named(match.group(1))
                            .map(cast -> "$2" + cast.name() + CAST + "$3$2")
                            .orElse("$0"));
        }
        return folded;
    }

    private static BsonValue parse(String json) {
        try {
            // The driver ignores what follows the first value, so a closing element shows that all was read. It also
            // takes {"$regex": text} for a value, and then cannot read the operators beside it.
            String operators = json.replaceAll("([\"']?)\\$regex\\1(?=\\s*:)", "\"\\$regex" + CAST + "\"");
            BsonArray values =
                    BsonArray.parse("[" + StringUtils.stripEnd(operators, "; \t\r\n") + ", '" + CLOSE + "']");
            if (values.size() != 2 || !values.get(1).equals(new BsonString(CLOSE))) {
                throw new JsonParseException("More text follows the first value");
            }
            return restoreRegex(values.getFirst());
        } catch (JsonParseException | BSONException | IllegalArgumentException e) {
            String reason = MARK.matcher(String.valueOf(e.getMessage())).replaceAll("{{...}}");
            throw new IllegalArgumentException("It is not valid JSON: " + reason.replace(CLOSE, "the end"), e);
        }
    }

    private static BsonValue restoreRegex(BsonValue node) {
        if (node instanceof BsonArray array) {
            return new BsonArray(array.stream().map(JsonTemplate::restoreRegex).toList());
        }
        if (!(node instanceof BsonDocument document)) {
            return node;
        }
        BsonDocument restored = new BsonDocument();
        document.forEach((name, value) -> restored.put(name.replace(CAST, ""), restoreRegex(value)));
        return restored;
    }

    BsonValue root() {
        return root;
    }

    /** Call this once the query is compiled: a placeholder that no operand reads stands where no value may. */
    List<Template> inputs() {
        for (int position = 0; position < inputs.size(); position++) {
            if (!used.contains(position)) {
                throw new IllegalArgumentException("The placeholder for " + inputs.get(position)
                        + " stands where MongoDB takes no value, such as in a name, a path, code or a /pattern/."
                        + " Put it under a comparison or $regex in $match, or in an expression");
            }
        }
        return List.copyOf(inputs);
    }

    static boolean hasPlaceholder(BsonValue node) {
        return switch (node) {
            case BsonString text -> MARK.matcher(text.getValue()).find();
            case BsonArray array -> array.stream().anyMatch(JsonTemplate::hasPlaceholder);
            case BsonDocument document -> document.values().stream().anyMatch(JsonTemplate::hasPlaceholder);
            default -> false;
        };
    }

    /** The node as data. Text or a document that holds a null value of the record is itself null. */
    Binder<@Nullable Object> value(BsonValue node) {
        if (!hasPlaceholder(node)) {
            return values -> node;
        }
        if (node instanceof BsonString text) {
            return text(text.getValue(), UnaryOperator.identity());
        }
        Collection<BsonValue> children =
                node.isArray() ? node.asArray() : node.asDocument().values();
        Binder<List<@Nullable Object>> parts =
                Binder.<@Nullable Object>all(children.stream().map(this::value).toList());
        if (node.isArray()) {
            return parts::bind;
        }
        List<String> names = List.copyOf(node.asDocument().keySet());
        return values -> {
            List<@Nullable Object> fields = parts.bind(values);
            return fields.contains(null)
                    ? null
                    : Row.of(names, fields.toArray()).toMap();
        };
    }

    /** A regular expression, in which the record's values match only themselves. */
    Binder<@Nullable Object> pattern(BsonString node) {
        return Cast.TEXT.of(text(node.getValue().replace(OPEN + BARE, OPEN + QUOTED), Operators::quoteRegex));
    }

    private Binder<@Nullable Object> text(String marked, UnaryOperator<String> escape) {
        if (marked.contains(CAST)) {
            return Cast.valueOf(StringUtils.substringBefore(marked, CAST))
                    .of(text(StringUtils.substringAfter(marked, CAST), escape));
        }
        List<Integer> positions = MARK.matcher(marked)
                .results()
                .map(mark -> Integer.valueOf(mark.group(2)))
                .toList();
        used.addAll(positions);
        if (marked.startsWith(OPEN + BARE)) {
            int position = positions.getFirst();
            return values -> values.get(position);
        }
        String[] between = MARK.split(marked, -1);
        return values -> {
            StringBuilder text = new StringBuilder(between[0]);
            for (int index = 0; index < positions.size(); index++) {
                if (!(Values.forComparison(values.get(positions.get(index)), FieldType.Scalar.TEXT, values.unit())
                        instanceof String value)) {
                    return null;
                }
                text.append(escape.apply(value)).append(between[index + 1]);
            }
            return text.toString();
        };
    }
}
