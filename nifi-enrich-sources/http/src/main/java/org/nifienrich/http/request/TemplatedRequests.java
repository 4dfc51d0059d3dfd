package org.nifienrich.http.request;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;

/** The requests of EnrichFromHTTP. */
public final class TemplatedRequests implements Requests {
    private final Outline outline;
    private final Slots slots;
    private final UrlTemplate url;
    private final boolean urlHoldsKey;
    private final Map<String, Filler> parameters = new LinkedHashMap<>();
    private final Map<String, Filler> headers = new LinkedHashMap<>();
    private final @Nullable Filler body;
    private final String contentType;
    private final AllowedHosts allowedHosts;
    private final @Nullable ItemBatches batches;

    public TemplatedRequests(
            String method,
            String url,
            Map<String, String> properties,
            @Nullable String body,
            @Nullable String batchItem,
            AllowedHosts allowedHosts) {
        this.allowedHosts = allowedHosts;
        Template address = BatchItem.parse(url.strip());
        Template content = StringUtils.isBlank(body) ? null : BatchItem.parse(Objects.requireNonNull(body));
        Map<String, Template> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, Template> query = new TreeMap<>();
        properties.forEach((name, value) -> {
            String rest = StringUtils.substringAfter(name, ".");
            if (name.startsWith(Header.PREFIX)) {
                named.put(Header.checkedName(rest), BatchItem.parse(value.strip()));
            } else if (name.startsWith(Url.QUERY_PREFIX) && !rest.isEmpty()) {
                query.put(rest, BatchItem.parse(value.strip()));
            } else {
                throw new IllegalArgumentException("'" + name + "' is not a property. A header is named header." + name
                        + ", and a query parameter query." + name);
            }
        });
        List<Template> inUrl =
                Stream.concat(Stream.of(address), query.values().stream()).toList();
        List<Template> rest = Stream.of(inUrl.stream(), named.values().stream(), Stream.ofNullable(content))
                .flatMap(Function.identity())
                .toList();
        checkMarks(batchItem, rest, named.values());
        slots = new Slots(
                Stream.concat(rest.stream(), Stream.ofNullable(batchItem).map(Template::parse))
                        .toList());
        this.url = new UrlTemplate(address, slots);
        outline = new Outline(
                method,
                slots,
                this.url.toString(),
                Slots.attributesIn(rest),
                !this.url.takesHostFromRecord(),
                this.url.hostVariesByRecord());
        urlHoldsKey = inUrl.stream().anyMatch(slots::holdsKey);
        Template declared = named.getOrDefault("Content-Type", Template.parse(Bodies.JSON));
        if (!declared.placeholders().isEmpty()) {
            throw new IllegalArgumentException(
                    "header.Content-Type decides how values are escaped, so it takes no placeholder");
        }
        contentType = declared.toString();
        BatchItem item = null;
        if (batchItem != null && content != null && content.parts().contains(BatchItem.ALL)) {
            item = BatchItem.inBody(batchItem, slots, content, contentType);
        } else if (batchItem != null) {
            item = BatchItem.withCommas(
                    batchItem, slots, address.parts().contains(BatchItem.ALL) ? Url::legal : Url::encode);
        }
        batches = item == null ? null : new ItemBatches(this, item, rest);
        this.body = content == null ? null : Bodies.filler(content, contentType, slots);
        named.forEach((name, value) -> headers.put(name, Filler.plain(value, slots)));
        // Unlike the URL's, a property's fixed text is a value, in which no character has a meaning.
        query.forEach((name, value) -> parameters.put(name, Filler.inUrl(value, slots, Url::encode)));
    }

    private static void checkMarks(@Nullable String batchItem, List<Template> all, Collection<Template> headers) {
        int marks = all.stream()
                .mapToInt(template -> Collections.frequency(template.parts(), BatchItem.ALL))
                .sum();
        if (batchItem == null) {
            if (marks > 0) {
                throw new IllegalArgumentException(BatchItem.MARK + " needs a Batch Item, such as {{$.id}}");
            }
        } else if (marks != 1
                || headers.stream().anyMatch(header -> header.parts().contains(BatchItem.ALL))) {
            throw new IllegalArgumentException("Batch Item needs " + BatchItem.MARK
                    + " to stand once, in the URL, a query.<name> property or Request Body");
        } else if (Template.parse(batchItem).placeholders().isEmpty() || batchItem.contains(BatchItem.MARK)) {
            throw new IllegalArgumentException("Batch Item must be one record's part of the request, such as {{$.id}}");
        }
    }

    public boolean hasItemOfOneValue() {
        return batches != null && batches.hasOneValue();
    }

    /** Refuses the settings under which no request could work. */
    public void check(boolean hasCredentials) {
        if (url.takesHostFromRecord()
                && allowedHosts.hosts().isEmpty()
                && (hasCredentials
                        || !parameters.isEmpty()
                        || headers.keySet().stream().anyMatch(name -> !name.equalsIgnoreCase("Content-Type")))) {
            throw new IllegalArgumentException("The host comes from the record, so credentials, headers and query"
                    + " properties go only to Allowed Hosts, which is empty. List the hosts that may have them");
        }
        try {
            if (!url.isWhole()) {
                build(slots.madeUp(Map.of()));
            }
        } catch (InvalidValueException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    @Override
    public Outline outline() {
        return outline;
    }

    @Override
    public Optional<Request> build(List<@Nullable Object> values) throws InvalidValueException {
        if (slots.lacksKey(values)) {
            return Optional.empty();
        }
        return batches == null ? assemble(values) : batches.requestForOne(values);
    }

    @Override
    public Optional<BatchRequests> batches() {
        return Optional.ofNullable(batches);
    }

    Optional<Request> assemble(List<@Nullable Object> values) throws InvalidValueException {
        Url address = url.fill(values);
        if (address == null) {
            return Optional.empty();
        }
        for (Map.Entry<String, Filler> parameter : parameters.entrySet()) {
            if (parameter.getValue().anyValue(values, Slots::isNull)) {
                return Optional.empty();
            }
            if (!url.takesHostFromRecord() || allowedHosts.contains(address)) {
                String pair = Url.encode(parameter.getKey()) + "="
                        + parameter.getValue().fill(values);
                address = address.withQuery(Pairs.of(address.query()).plus(pair).toString());
            }
        }
        List<Header> filled = new ArrayList<>(headers.size());
        for (Map.Entry<String, Filler> header : headers.entrySet()) {
            if (header.getValue().isFixed() || header.getValue().anyValue(values, Objects::nonNull)) {
                filled.add(Header.checked(header.getKey(), header.getValue().fill(values)));
            }
        }
        Request.Body content = body == null ? null : new Request.Body(contentType, body.fill(values));
        return Optional.of(new Request(outline.method(), address, filled, content, url.takesHostFromRecord()));
    }

    @Override
    public boolean canMeanMiss(int status) {
        return urlHoldsKey;
    }

    @Override
    public Optional<Request> probe(Map<String, String> attributes) throws InvalidValueException {
        return url.takesHostFromRecord() ? Optional.empty() : build(slots.madeUp(attributes));
    }
}
