package org.nifienrich.http.request;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** One record's part of a request, escaped for the place where {@code {{batch}}} stands. */
public record BatchItem(
        Template template, Filler filler, Collector<CharSequence, ?, String> joining, CharMatcher separators) {
    public static final String MARK = "{{batch}}";
    /** Stands for all the items in a template. No record fills it. */
    static final Part.Placeholder ALL = new Part.Attribute(MARK);

    private static final CharMatcher COMMA = CharMatcher.is(',');

    /** As {@link Template#parse}, and with {@link #ALL} for each mark. */
    public static Template parse(String text) {
        List<Part> parts = new ArrayList<>();
        for (String piece : text.split(Pattern.quote(MARK), -1)) {
            parts.addAll(Template.parse(piece).parts());
            parts.add(ALL);
        }
        return new Template(parts.subList(0, parts.size() - 1));
    }

    public static boolean holdsRecordsValue(Template template) {
        return template.usesRecord() || template.parts().contains(ALL);
    }

    /** For the URL, a query parameter or a form, each of which encodes the item's fixed text in its own way. */
    static BatchItem withCommas(String text, Slots slots, UnaryOperator<String> encoding) {
        Template item = Template.parse(text.strip());
        return new BatchItem(item, Filler.inUrl(item, slots, encoding), Collectors.joining(","), COMMA);
    }

    static BatchItem inBody(String text, Slots slots, Template body, String contentType) {
        if (Bodies.isForm(contentType)) {
            return withCommas(text, slots, UnaryOperator.identity());
        }
        String before = body.parts().subList(0, body.parts().indexOf(ALL)).stream()
                .map(part -> part instanceof Part.Literal literal ? literal.text() : "")
                .collect(Collectors.joining());
        boolean lines = Bodies.isJsonLines(contentType);
        if (!lines && !Bodies.isJson(contentType)) {
            Template item = Template.parse(text);
            Function<String, Filler.Escape> escape = Bodies.escapeFor(contentType);
            // Plain text escapes nothing, so a value could hold what ends an item.
            String ending =
                    item.parts().getLast() instanceof Part.Literal last ? StringUtils.right(last.text(), 1) : "";
            return new BatchItem(
                    item,
                    new Filler(item, slots, own -> escape.apply(before + own)),
                    Collectors.joining(),
                    Bodies.isXml(contentType) ? CharMatcher.none() : CharMatcher.anyOf("\r\n" + ending));
        }
        if (Bodies.endsInJsonString(before)) {
            throw new IllegalArgumentException(MARK
                    + " becomes a JSON array, so it may not stand inside a string. In GraphQL, make it a variable");
        }
        Template item = Template.parse(text.strip());
        return new BatchItem(
                item,
                Bodies.json(item, slots, lines, "Batch Item"),
                lines ? Collectors.joining("\n", "", "\n") : Collectors.joining(",", "[", "]"),
                CharMatcher.none());
    }

    /** Null where a value is missing that a URL or a form cannot leave out. */
    @Nullable
    String fill(List<@Nullable Object> values) throws InvalidValueException {
        return separators.equals(COMMA) && filler.anyValue(values, Slots::isNull) ? null : filler.fill(values);
    }

    /** Whether a server could read it as several items, which would shift the answers of those after it. */
    boolean couldBeSeveral(List<@Nullable Object> values) {
        return !separators.equals(CharMatcher.none())
                && filler.anyValue(values, value -> value != null && separators.matchesAnyOf(Values.text(value)));
    }

    Filler.Escaped join(List<String> items) {
        return new Filler.Escaped(items.stream().collect(joining));
    }
}
