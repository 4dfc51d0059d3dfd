package org.nifienrich.http;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.template.Template;

/** The source of both HTTP processors. */
public final class HttpSource implements RemoteSource {
    private final Api api;
    private final RemoteLookup<?> lookup;
    private final Consumer<Findings> description;

    /** The description tells Verify what is known without a call. */
    public HttpSource(Api api, RemoteLookup<?> lookup, Consumer<Findings> description) {
        this.api = api;
        this.lookup = lookup;
        this.description = description;
    }

    @Override
    public List<Template> inputs() {
        return api.requests().slots().inputs();
    }

    @Override
    public RemoteLookup<?> open(Map<String, String> attributes, Cancellation cancellation) {
        return lookup;
    }

    @Override
    public Collection<String> secrets() {
        return api.secrets();
    }

    /** With a sample record, the engine makes the one real call. */
    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        description.accept(findings);
        if (StringUtils.isBlank(attributes.get("sample.record"))) {
            api.probe(attributes, findings);
        }
    }

    @Override
    public void close() {
        api.close();
    }
}
