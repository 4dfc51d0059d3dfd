package org.nifienrich.redis;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.nifienrich.api.RedisService;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.DatabaseSource;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.template.BareInputs;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.Template;

/** A command that reads from Redis. */
public final class RedisSource implements DatabaseSource {
    private final RedisLookup lookup;

    /** @param jsonAsFields whether a value is parsed as JSON */
    public RedisSource(RedisService service, DatabaseRequest request, boolean jsonAsFields, DatabaseOptions options) {
        this(new RedisLookup(service.client(RedisServers.class), commandOf(request), jsonAsFields, options));
    }

    private RedisSource(RedisLookup lookup) {
        this.lookup = lookup;
    }

    /** Throws IllegalArgumentException unless the request, a Query, is one command that only reads. */
    public static void check(DatabaseRequest request) {
        commandOf(request);
    }

    @Override
    public RedisSource with(DatabaseRequest request) {
        return new RedisSource(
                new RedisLookup(lookup.servers(), commandOf(request), lookup.jsonAsFields(), lookup.options()));
    }

    @Override
    public List<Template> inputs() {
        return BareInputs.of(lookup.command().arguments()).inputs();
    }

    @Override
    public Collection<String> secrets() {
        return lookup.servers().secrets();
    }

    @Override
    public String describe(Map<String, String> attributes) {
        return "Redis " + lookup.servers().name() + ": "
                + lookup.command().verb().word();
    }

    @Override
    public RemoteLookup<?> open(Object scope, Map<String, String> attributes, Cancellation cancellation) {
        return lookup;
    }

    @Override
    public void verify(Map<String, String> attributes, Findings findings) throws LookupException {
        lookup.servers().verify(lookup.options().remote().requestTimeout(), findings);
        if (!findings.hasFailure()) {
            lookup.checkRights();
            findings.pass(
                    "Batching",
                    "Keys are batched, up to " + lookup.batchSize() + " in a round trip, as one pipeline to each node");
        }
    }

    private static RedisCommand commandOf(DatabaseRequest request) {
        return RedisCommand.parse(((DatabaseRequest.Query) request).text());
    }
}
