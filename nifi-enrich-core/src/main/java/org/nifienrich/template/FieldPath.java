package org.nifienrich.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** A place in a record. One type reads every spelling: {@code a.b}, {@code /a/b[*]}, {@code $.a[0]}, {@code $['a b']}. */
public record FieldPath(List<Step> steps) {
    public static final FieldPath ROOT = new FieldPath(List.of());

    private static final String QUOTED = "'(?<single>[^']*)'|\"(?<double>[^\"]*)\"";
    private static final String BRACKET = "\\[\\s*(?:(?<each>\\*)|(?<index>\\d{1,9})|" + QUOTED + ")\\s*]";
    private static final Pattern DOTTED =
            Pattern.compile("\\.?" + BRACKET + "|\\.(?:(?<q>['\"])(?<quoted>.*?)\\k<q>|(?<name>[^.\\[\\]*]+))");
    private static final Pattern SLASHED =
            Pattern.compile("/?" + BRACKET + "|/(?:(?<q>['\"])(?<quoted>.*?)\\k<q>|(?<name>[^/\\[\\]*]+))");
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_-]+");

    public sealed interface Step {}

    public record Name(String name) implements Step {}

    public record Index(int index) implements Step {}

    /** Every element of an array. */
    public record Each() implements Step {}

    @FunctionalInterface
    public interface TextReader<E extends Exception> {
        @Nullable
        Object read(String text) throws E;
    }

    public FieldPath {
        steps = List.copyOf(steps);
    }

    public static FieldPath of(String name) {
        return new FieldPath(List.of(new Name(name)));
    }

    public static FieldPath parse(String written) {
        String text = written.strip();
        if (text.equals("$") || text.equals("/")) {
            return ROOT;
        }
        boolean slashed = text.startsWith("/");
        if (text.startsWith("$.") || text.startsWith("$[")) {
            text = text.substring(1);
        } else if (!slashed) {
            text = "." + text;
        }
        List<Step> steps = new ArrayList<>();
        Matcher step = (slashed ? SLASHED : DOTTED).matcher(text);
        for (int at = 0; at < text.length(); at = step.end()) {
            if (!step.region(at, text.length()).lookingAt()) {
                throw new IllegalArgumentException("'" + written.strip()
                        + "' is not a path of field names, such as customer.id, /items[*]/sku or $['Order ID']");
            }
            steps.add(stepOf(step));
        }
        if (!(steps.getFirst() instanceof Name)) {
            throw new IllegalArgumentException("The path '" + written.strip() + "' must start with a field name");
        }
        return new FieldPath(steps);
    }

    private static Step stepOf(Matcher step) {
        if (step.group("each") != null) {
            return new Each();
        }
        if (step.group("index") != null) {
            return new Index(Integer.parseInt(step.group("index")));
        }
        if (step.group("name") != null) {
            return new Name(step.group("name").strip());
        }
        return new Name(ObjectUtils.firstNonNull(step.group("single"), step.group("double"), step.group("quoted")));
    }

    public boolean isRoot() {
        return steps.isEmpty();
    }

    /** The name, where the path is one field and nothing more. */
    public @Nullable String onlyName() {
        return steps.size() == 1 && steps.getFirst() instanceof Name only ? only.name() : null;
    }

    /** The field names, without the array steps. */
    public List<String> names() {
        return steps.stream()
                .filter(Name.class::isInstance)
                .map(step -> ((Name) step).name())
                .toList();
    }

    /** The value here in maps and lists, or null. {@code [*]} gives a list. */
    public @Nullable Object select(@Nullable Object root, int fromStep) {
        return this.<RuntimeException>select(root, fromStep, text -> null);
    }

    /** The same, where a path that meets text goes on in what the reader makes of it. */
    public <E extends Exception> @Nullable Object select(@Nullable Object root, int fromStep, TextReader<E> reader)
            throws E {
        Object value = root;
        for (int at = fromStep; at < steps.size() && value != null; at++) {
            Step step = steps.get(at);
            value = value instanceof String text ? reader.read(text) : value;
            if (step instanceof Each && value instanceof List<?> elements) {
                return selectInEach(elements, at + 1, reader);
            }
            if (step instanceof Name name && value instanceof Map<?, ?> fields) {
                value = fields.get(name.name());
            } else if (step instanceof Index index
                    && value instanceof List<?> elements
                    && index.index() < elements.size()) {
                value = elements.get(index.index());
            } else {
                return null;
            }
        }
        return value;
    }

    private <E extends Exception> List<@Nullable Object> selectInEach(
            List<?> elements, int fromStep, TextReader<E> reader) throws E {
        boolean nested = steps.subList(fromStep, steps.size()).contains(new Each());
        List<@Nullable Object> selected = new ArrayList<>();
        for (Object element : elements) {
            Object value = select(element, fromStep, reader);
            if (!nested) {
                selected.add(value);
            } else if (value instanceof List<?> inner) {
                selected.addAll(inner);
            }
        }
        return selected;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Step step : steps) {
            text.append(
                    switch (step) {
                        case Name name
                        when PLAIN_NAME.matcher(name.name()).matches() -> (text.isEmpty() ? "" : ".") + name.name();
                        case Name name -> "['" + name.name() + "']";
                        case Index index -> "[" + index.index() + "]";
                        case Each each -> "[*]";
                    });
        }
        return isRoot() ? "$" : text.toString();
    }
}
