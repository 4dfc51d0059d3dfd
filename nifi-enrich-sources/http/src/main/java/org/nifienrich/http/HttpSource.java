package org.nifienrich.http;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.component.PropertyTexts;
import org.nifienrich.http.request.Requests;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.source.Warnings;
import org.nifienrich.template.Template;

/** The source of both HTTP processors. */
public final class HttpSource implements RemoteSource {
    private final Endpoint endpoint;
    private final Configuration configuration;
    private final PropertyTexts texts;
    private final Requests requests;
    private final Requests.Outline outline;
    private final Api api;
    private final RemoteLookup<?> lookup;

    /** A token, a tenant or a host may be in any attribute that a request uses, so a refusal can depend on each. */
    private record Scope(List<Optional<String>> attributes, Map<String, String> texts) {}

    /** The predicate tells by the names on its path whether a reply's field reaches the record. */
    public HttpSource(
            Endpoint endpoint,
            Configuration configuration,
            RemoteOptions options,
            Predicate<List<String>> isKept,
            Warnings warnings) {
        this.endpoint = endpoint;
        this.configuration = configuration;
        texts = configuration.follow();
        requests = endpoint.requests().apply(configuration);
        outline = requests.outline();
        api = new Api(endpoint, requests, configuration, options, isKept, warnings);
        lookup = api.lookupFor(requests);
    }

    @Override
    public List<Template> inputs() {
        return outline.slots().inputs();
    }

    @Override
    public Object scopeOf(Map<String, String> attributes) {
        return new Scope(
                outline.sharedAttributes().stream()
                        .map(name -> Optional.ofNullable(attributes.get(name)))
                        .toList(),
                texts.now());
    }

    @Override
    public Object serverOf(Object scope) {
        return outline.hasOneHost() ? new Scope(List.of(), ((Scope) scope).texts()) : scope;
    }

    @Override
    public boolean opensOverNetwork() {
        return false;
    }

    @Override
    public RemoteLookup<?> open(Object scope, Map<String, String> attributes, Cancellation cancellation)
            throws LookupException {
        if (!texts.changes()) {
            return lookup;
        }
        try {
            Requests now = endpoint.requests().apply(configuration.with(((Scope) scope).texts()));
            if (!now.outline().slots().inputs().equals(inputs())) {
                throw new IllegalArgumentException(
                        "an expression may change text, but not which placeholders there are");
            }
            return api.lookupFor(now);
        } catch (IllegalArgumentException e) {
            throw texts.refused(e);
        }
    }

    @Override
    public String describe(Map<String, String> attributes) {
        return outline.url();
    }

    @Override
    public Map<String, Long> takeCounters() {
        return api.caller().takeCounters();
    }

    @Override
    public Collection<String> secrets() {
        return api.caller().secrets();
    }

    /** With a sample record, the engine makes the one real lookup. */
    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        endpoint.description().accept(findings);
        CallReport report = new CallReport(api, findings, endpoint.doubtAboutPath());
        List<String> hidden = configuration.hiddenUntilApplied(endpoint.declaredCredentials());
        if (!hidden.isEmpty()) {
            findings.warn(
                    "Hidden text",
                    "The text of " + String.join(", ", hidden) + " shows as *** wherever it occurs, as NiFi does not"
                            + " say whether a new property is sensitive. Press Apply, and verify again to see it.");
        }
        if (StringUtils.isBlank(attributes.get("sample.record"))) {
            report.probe(requests, !endpoint.authentication().placements().isEmpty(), attributes);
        } else {
            api.caller().observe(report::show);
        }
    }

    @Override
    public void close() {
        api.close();
    }
}
