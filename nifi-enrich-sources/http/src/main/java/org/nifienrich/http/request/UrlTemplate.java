package org.nifienrich.http.request;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.http.request.Filler.Escape;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;

/** A URL whose values each fill only their own place: in the host, the path or the query. */
public final class UrlTemplate {
    private static final Pattern BEFORE_PARAMETER = Pattern.compile("(?=[?&])");
    private static final Pattern START = Pattern.compile("(?i)https?://");
    private static final Pattern LABELS = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.-]+");
    private static final Pattern HOST_AND_PORT = Pattern.compile("[^/?#@\\s\\\\]+");

    private final String shown;
    private final boolean whole;
    private final boolean hostVariesByRecord;
    private final Filler origin;
    private final Filler path;
    private final Filler query;
    private final @Nullable Url fixedOrigin;

    UrlTemplate(Template template, Slots slots) {
        whole = template.lonePlaceholder().isPresent();
        List<List<Part>> sections = whole ? List.of(template.parts(), List.of(), List.of()) : sectionsOf(template);
        Template start = new Template(sections.getFirst());
        if (start.parts().contains(BatchItem.ALL)) {
            throw new IllegalArgumentException(
                    BatchItem.MARK + " may stand in the URL's path or query, but not in its host");
        }
        shown = (start.toString() + new Template(sections.get(1))).replace(BatchItem.ALL.toString(), "batch");
        hostVariesByRecord = start.usesRecord();
        Pattern host = start.parts().size() == 2
                        && start.parts().getFirst() instanceof Part.Literal scheme
                        && scheme.text().endsWith("//")
                ? HOST_AND_PORT
                : LABELS;
        origin = new Filler(start, slots, before -> whole ? Escape.NONE : value -> hostPart(value, host));
        path = new Filler(new Template(sections.get(1)), slots, before -> Escape.URL);
        query = new Filler(new Template(sections.get(2)), slots, before -> Escape.URL);
        fixedOrigin = start.placeholders().isEmpty() ? Url.of(start.toString()) : null;
    }

    /** The parameters of the URL's own query, each under the name of its dynamic property. */
    public static List<Map.Entry<String, Template>> parametersOf(String url) {
        List<List<Part>> pairs = new ArrayList<>();
        List<Part> pair = new ArrayList<>();
        // A placeholder may hold a question mark or an ampersand, so only the fixed text is split.
        for (Part part : BatchItem.parse(url).parts()) {
            if (!(part instanceof Part.Literal literal)) {
                pair.add(part);
                continue;
            }
            for (String piece : BEFORE_PARAMETER.split(literal.text(), -1)) {
                if (piece.startsWith(pairs.isEmpty() ? "?" : "&")) {
                    pair = new ArrayList<>();
                    pairs.add(pair);
                }
                pair.add(new Part.Literal(piece));
            }
        }
        return pairs.stream().map(UrlTemplate::parameterOf).toList();
    }

    private static Map.Entry<String, Template> parameterOf(List<Part> pair) {
        String start = ((Part.Literal) pair.getFirst()).text().substring(1);
        pair.set(0, new Part.Literal(StringUtils.substringAfter(start, "=")));
        return Map.entry(Url.QUERY_PREFIX + Pairs.nameOf(start), new Template(pair));
    }

    boolean isWhole() {
        return whole;
    }

    boolean hostVariesByRecord() {
        return hostVariesByRecord;
    }

    /** Or from an attribute. */
    boolean takesHostFromRecord() {
        return fixedOrigin == null;
    }

    /** Null when a value is missing: an API may ignore an empty filter, and answer with a stranger. */
    @Nullable
    Url fill(List<@Nullable Object> values) throws InvalidValueException {
        if (origin.anyValue(values, Slots::isEmpty)
                || path.anyValue(values, Slots::isEmpty)
                || query.anyValue(values, Slots::isNull)) {
            return null;
        }
        Url server = fixedOrigin == null ? Url.parse(origin.fill(values)) : fixedOrigin;
        return whole ? server : server.at(path.fill(values), query.fill(values));
    }

    private static String hostPart(@Nullable Object value, Pattern allowed) throws InvalidValueException {
        String text = Escape.NONE.apply(value).strip();
        if (!allowed.matcher(text).matches()) {
            throw InvalidValueException.isNot(text, "a part of a host name");
        }
        return text;
    }

    /** The parts of the origin, of the path and of the query. The fragment is never sent. */
    private static List<List<Part>> sectionsOf(Template template) {
        Matcher scheme = START.matcher(template.toString());
        if (!scheme.lookingAt() || !(template.parts().getFirst() instanceof Part.Literal)) {
            throw new IllegalArgumentException(
                    "URL must start with http:// or https://, or be one placeholder that holds the whole URL");
        }
        List<List<Part>> sections = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        int section = 0;
        int from = scheme.end();
        for (Part part : template.parts()) {
            if (!(part instanceof Part.Literal literal)) {
                sections.get(section).add(part);
                continue;
            }
            String text = literal.text();
            int start = 0;
            for (int index = from; index < text.length(); index++) {
                int opened = "/?#".indexOf(text.charAt(index)) + 1;
                if (opened > section) {
                    addLiteral(sections, section, text.substring(start, index));
                    section = opened;
                    start = opened == 1 ? index : index + 1;
                }
            }
            addLiteral(sections, section, text.substring(start));
            from = 0;
        }
        return sections;
    }

    private static void addLiteral(List<List<Part>> sections, int section, String text) {
        if (!text.isEmpty()) {
            sections.get(section).add(new Part.Literal(section == 0 ? text : Url.legal(text)));
        }
    }

    /** Without the query, which may hold a key. */
    @Override
    public String toString() {
        return shown;
    }
}
