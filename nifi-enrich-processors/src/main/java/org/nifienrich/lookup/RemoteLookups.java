package org.nifienrich.lookup;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.source.Source;

/** What outlives a trigger: the workers, the cache, and the lookup of each scope. */
public final class RemoteLookups implements Lookups {
    private static final int MAX_SCOPES = 1000;

    private final RemoteSource source;
    private final int concurrency;
    private final Workers workers;
    private final AnswerCache cache;
    private final Map<Object, Scope> scopes = Caffeine.newBuilder()
            .maximumSize(MAX_SCOPES)
            .executor(Runnable::run)
            .<Object, Scope>build()
            .asMap();

    public RemoteLookups(
            String name, RemoteSource source, int concurrency, int maxRetries, CacheSettings cacheSettings) {
        this.source = source;
        this.concurrency = concurrency;
        workers = new Workers(name, concurrency, maxRetries);
        cache = new AnswerCache(cacheSettings, System::nanoTime);
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public LookupSession begin(Redactor redactor, Runnable stopCheck) {
        return new Session(new Dispatcher(workers, concurrency), redactor, stopCheck);
    }

    @Override
    public void close() {
        workers.close();
        source.close();
    }

    private final class Session implements LookupSession {
        private final Dispatcher dispatcher;
        private final Redactor redactor;
        private final Runnable stopCheck;
        private final Map<Object, RemoteChannel> channels = new LinkedHashMap<>();
        /** So that a thousand small FlowFiles do not each wait for the same refusal. */
        private final Map<Object, LookupException> refusals = new HashMap<>();

        Session(Dispatcher dispatcher, Redactor redactor, Runnable stopCheck) {
            this.dispatcher = dispatcher;
            this.redactor = redactor;
            this.stopCheck = stopCheck;
        }

        @Override
        public Channel open(Map<String, String> attributes) throws LookupException {
            Object key = source.scopeOf(attributes);
            if (refusals.containsKey(key)) {
                throw refusals.get(key);
            }
            RemoteChannel channel = channels.get(key);
            if (channel == null) {
                channel = connect(key, attributes);
                channels.put(key, channel);
            }
            return channel;
        }

        private RemoteChannel connect(Object key, Map<String, String> attributes) throws LookupException {
            Scope known = scopes.get(key);
            if (known != null && !known.isDoubtful()) {
                return new RemoteChannel(known, cache, dispatcher, redactor, null);
            }
            try {
                RemoteLookup<Object> lookup = openLookup(attributes);
                Scope scope = scopes.compute(
                        key, (same, current) -> current == null ? new Scope(lookup) : current.reopened(lookup));
                return new RemoteChannel(Objects.requireNonNull(scope), cache, dispatcher, redactor, null);
            } catch (LookupException e) {
                if (known != null) {
                    // The cache can still answer.
                    return new RemoteChannel(known, cache, dispatcher, redactor, e);
                }
                refusals.put(key, e);
                throw e;
            }
        }

        @SuppressWarnings("unchecked") // A lookup is only ever given its own keys.
        private RemoteLookup<Object> openLookup(Map<String, String> attributes) throws LookupException {
            Workers.Call<RemoteLookup<?>> call = workers.submit(cancellation -> source.open(attributes, cancellation));
            try {
                while (!dispatcher.awaitDone(call)) {
                    stopCheck.run();
                }
            } catch (RuntimeException stopped) {
                call.cancel();
                throw stopped;
            }
            return (RemoteLookup<Object>) call.outcome();
        }

        @Override
        public boolean isSaturated() {
            return dispatcher.isSaturated();
        }

        @Override
        public boolean isIdle() {
            return dispatcher.isIdle();
        }

        @Override
        public void collect() {
            dispatcher.collect();
        }

        @Override
        public void flush() {
            channels.values().forEach(RemoteChannel::flush);
        }

        @Override
        public void await() {
            stopCheck.run();
            dispatcher.await();
        }

        @Override
        public Map<String, Long> counters() {
            return Map.of(
                    "Lookups",
                            channels.values().stream()
                                    .mapToLong(RemoteChannel::asked)
                                    .sum(),
                    "Cache Hits",
                            channels.values().stream()
                                    .mapToLong(RemoteChannel::cacheHits)
                                    .sum(),
                    "Round Trips", dispatcher.roundTrips(),
                    "Retries", dispatcher.retries());
        }

        @Override
        public void close() {
            dispatcher.cancelAll();
        }
    }
}
