package org.nifienrich.openapi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.http.request.BatchRequests;
import org.nifienrich.http.request.Header;
import org.nifienrich.http.request.Request;
import org.nifienrich.http.request.Requests;
import org.nifienrich.http.request.Slots;
import org.nifienrich.http.request.Url;
import org.nifienrich.value.InvalidValueException;

/** Builds an operation's requests from the dynamic properties. */
final class OperationRequests implements Requests {
    private final Operation operation;
    private final Url server;
    private final Slots slots;
    private final List<Input> inputs;
    private final Outline outline;
    private final @Nullable BatchInput batch;
    private final boolean[] alwaysRequired;
    private final boolean usesKey;
    private final boolean urlHoldsKey;
    private final @Nullable BodyWriter bodyWriter;
    private final List<Header> accept;
    /** The fixed text of the path around its variables, and for each variable the position of its input. */
    private final List<String> pathText;

    private final int[] pathInputs;

    OperationRequests(
            Operation operation,
            Url server,
            Slots slots,
            List<Input> inputs,
            Targets targets,
            List<String> sharedAttributes,
            @Nullable BatchInput batch) {
        this.batch = batch;
        this.operation = operation;
        this.server = server;
        this.slots = slots;
        this.inputs = inputs;
        String url = StringUtils.stripEnd(server.toString(), "/") + StringUtils.substringBefore(operation.path(), "?");
        outline = new Outline(operation.method(), slots, url, sharedAttributes, true, false);
        alwaysRequired = new boolean[inputs.size()];
        for (int index = 0; index < alwaysRequired.length; index++) {
            alwaysRequired[index] = targets.isAlwaysRequired(inputs.get(index).target());
        }
        usesKey = inputs.stream().anyMatch(Input::holdsKey);
        urlHoldsKey = inputs.stream()
                .anyMatch(input -> input.holdsKey()
                        && (input.target().isIn("path") || input.target().isIn("query")));
        bodyWriter = operation.body().map(BodyWriter::new).orElse(null);
        List<String> properties = inputs.stream()
                .map(input -> Targets.keyOf(input.target().property()))
                .toList();
        accept = operation
                .jsonResponseType()
                .filter(type -> !type.contains("*") && !properties.contains("header.accept"))
                .map(type -> List.of(new Header("Accept", type)))
                .orElse(List.of());
        pathText = Arrays.stream(Targets.PATH_VARIABLE.split(operation.path(), -1))
                .map(Url::legal)
                .toList();
        pathInputs = Targets.PATH_VARIABLE
                .matcher(operation.path())
                .results()
                .mapToInt(variable -> properties.indexOf("path." + variable.group(1)))
                .toArray();
    }

    List<Input> inputs() {
        return inputs;
    }

    @Override
    public Outline outline() {
        return outline;
    }

    @Override
    public Optional<BatchRequests> batches() {
        return Optional.ofNullable(batch).map(input -> new OperationBatches(this, input));
    }

    @Override
    public boolean canMeanMiss(int status) {
        return urlHoldsKey || operation.declares(status);
    }

    @Override
    public Optional<Request> build(List<@Nullable Object> values) throws InvalidValueException {
        List<@Nullable Object> converted = convert(values);
        return converted == null ? Optional.empty() : Optional.of(assembleOne(converted));
    }

    @Override
    public Optional<Request> probe(Map<String, String> attributes) throws InvalidValueException {
        List<@Nullable Object> madeUp = new ArrayList<>();
        for (Input input : inputs) {
            madeUp.add(input.target().isIn(Target.BODY) ? null : input.madeUp(slots.madeUp(attributes)));
        }
        return Optional.of(assembleOne(madeUp));
    }

    /** The value of each input for one record, or null for a record that is a miss without asking. */
    @Nullable
    List<@Nullable Object> convert(List<@Nullable Object> values) throws InvalidValueException {
        if (slots.lacksKey(values)
                || inputs.stream().anyMatch(input -> input.target().isIn("path") && input.lacksPart(values))) {
            return null;
        }
        List<@Nullable Object> converted = new ArrayList<>(inputs.size());
        boolean filtered = !usesKey;
        for (Input input : inputs) {
            Object value = input.value(values);
            converted.add(value);
            filtered |= value != null && input.hasKey(values);
        }
        for (int index = 0; index < inputs.size(); index++) {
            if (converted.get(index) == null
                    && (alwaysRequired[index]
                            || isNeededBySibling(inputs.get(index).target(), converted))) {
                return null;
            }
        }
        return filtered ? converted : null;
    }

    /** A required field of an optional object is needed once that object is sent. */
    private boolean isNeededBySibling(Target target, List<@Nullable Object> converted) {
        return target.required()
                && !target.steps().isEmpty()
                && IntStream.range(0, inputs.size())
                        .anyMatch(other -> converted.get(other) != null
                                && inputs.get(other)
                                        .target()
                                        .isWithin(target.steps()
                                                .subList(0, target.steps().size() - 1)));
    }

    private Request assembleOne(List<@Nullable Object> converted) throws InvalidValueException {
        for (int index = 0; index < inputs.size(); index++) {
            Object value = converted.get(index);
            if (value != null && inputs.get(index).target().isRepeated()) {
                converted.set(index, List.of(value));
            }
        }
        return assemble(converted);
    }

    /** @param converted for an input within a list, the list of its values */
    Request assemble(List<@Nullable Object> converted) throws InvalidValueException {
        StringBuilder address = new StringBuilder(StringUtils.stripEnd(server.path(), "/")).append(pathText.getFirst());
        for (int variable = 0; variable < pathInputs.length; variable++) {
            int index = pathInputs[variable];
            address.append(inputs.get(index).target().serialize(Objects.requireNonNull(converted.get(index))))
                    .append(pathText.get(variable + 1));
        }
        // Some documents write a query into the path.
        String[] pathAndQuery = address.toString().split("\\?", 2);
        StringJoiner query = new StringJoiner("&");
        if (pathAndQuery.length > 1) {
            query.add(pathAndQuery[1]);
        }
        List<Header> headers = new ArrayList<>(accept);
        StringJoiner cookies = new StringJoiner("; ");
        Object body = null;
        for (int index = 0; index < inputs.size(); index++) {
            Target target = inputs.get(index).target();
            Object value = converted.get(index);
            if (value == null || target.isIn("path")) {
                continue;
            }
            switch (target.place()) {
                case "query" -> query.add(target.serialize(value));
                case "cookie" -> cookies.add(target.serialize(value));
                case "header" -> {
                    Header header = Header.checked(target.name(), target.serialize(value));
                    if (header.is("Cookie")) {
                        cookies.add(header.value());
                    } else {
                        headers.add(header);
                    }
                }
                default -> body = BodyWriter.put(body, target.steps(), value);
            }
        }
        if (cookies.length() > 0) {
            headers.add(new Header("Cookie", cookies.toString()));
        }
        Request.Body content = bodyWriter == null || (body == null && !operation.needsBody())
                ? null
                : bodyWriter.write(body == null ? Map.of() : body);
        return new Request(operation.method(), server.at(pathAndQuery[0], query.toString()), headers, content, false);
    }
}
