package org.nifienrich.http;

import java.util.ArrayList;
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
    private final String method;
    private final Slots slots;
    private final UrlTemplate url;
    private final boolean urlHoldsKey;
    private final Map<String, Filler> headers = new LinkedHashMap<>();
    private final @Nullable Filler body;
    private final String contentType;

    public TemplatedRequests(String method, String url, Map<String, String> properties, @Nullable String body) {
        this.method = method;
        Template address = Template.parse(url.strip());
        Template content = StringUtils.isBlank(body) ? null : Template.parse(Objects.requireNonNull(body));
        Map<String, Template> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.forEach((name, value) -> {
            if (!name.startsWith(Header.PREFIX)) {
                throw new IllegalArgumentException(
                        "'" + name + "' is not a property. A header is named header." + name);
            }
            named.put(Header.checkedName(name.substring(Header.PREFIX.length())), Template.parse(value.strip()));
        });
        slots = new Slots(Stream.of(Stream.of(address), named.values().stream(), Stream.ofNullable(content))
                .flatMap(Function.identity())
                .toList());
        this.url = new UrlTemplate(address, slots);
        urlHoldsKey = slots.holdsKey(address);
        Template declared = named.getOrDefault("Content-Type", Template.parse(Bodies.JSON));
        if (!declared.placeholders().isEmpty()) {
            throw new IllegalArgumentException(
                    "header.Content-Type decides how values are escaped, so it takes no placeholder");
        }
        contentType = declared.toString();
        this.body = content == null ? null : Bodies.filler(content, contentType, slots);
        named.forEach((name, value) -> headers.put(name, Filler.plain(value, slots)));
    }

    /** Refuses the settings under which no request could work. */
    public void check(Configuration configuration, ResponseFormat format) {
        if (format.isPage() && url.isPlainHttp()) {
            throw new IllegalArgumentException(
                    "A web page is read only over HTTPS. Use an https:// URL, or Response Format Text");
        }
        if (format != ResponseFormat.JSON && StringUtils.isNotBlank(configuration.text(HttpProperties.RESPONSE_PATH))) {
            throw new IllegalArgumentException("Response Path needs Response Format JSON");
        }
        if (url.takesHostFromRecord()
                && (configuration.hasCredentials()
                        || headers.keySet().stream().anyMatch(name -> !name.equalsIgnoreCase("Content-Type")))
                && StringUtils.isBlank(configuration.text(HttpProperties.ALLOWED_HOSTS))) {
            throw new IllegalArgumentException("The host comes from the record, so credentials and headers go only to"
                    + " Allowed Hosts, which is empty. List the hosts that may have them");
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
    public String method() {
        return method;
    }

    @Override
    public Slots slots() {
        return slots;
    }

    @Override
    public Optional<Request> build(List<@Nullable Object> values) throws InvalidValueException {
        Url address = slots.lacksKey(values) ? null : url.fill(values);
        if (address == null) {
            return Optional.empty();
        }
        List<Header> filled = new ArrayList<>(headers.size());
        for (Map.Entry<String, Filler> header : headers.entrySet()) {
            if (header.getValue().isFixed() || header.getValue().anyValue(values, Objects::nonNull)) {
                filled.add(Header.checked(header.getKey(), header.getValue().fill(values)));
            }
        }
        Request.Body content = body == null ? null : new Request.Body(contentType, body.fill(values));
        return Optional.of(new Request(method, address, filled, content, url.takesHostFromRecord()));
    }

    @Override
    public boolean hostVariesByRecord() {
        return url.hostVariesByRecord();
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
