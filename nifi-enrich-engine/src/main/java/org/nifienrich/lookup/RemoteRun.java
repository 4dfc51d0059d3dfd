package org.nifienrich.lookup;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RemoteSource;
import org.nifienrich.source.Source;

/** What outlives a trigger: the workers, the cache, and the lookup of each scope. */
public final class RemoteRun implements SourceRun {
    private static final int MAX_SCOPES = 1000;

    /** Where each FlowFile has a scope of its own, no batch ever fills, so batches go out after this many new scopes. */
    private static final int SCOPES_GATHERING = 4;

    private final RemoteSource source;
    private final Workers workers;
    private final IntakeLimit intake;
    private final AnswerCache cache;
    private final RemoteSettings settings;
    private final @Nullable Thread sweeper;
    private final Map<Object, Scope> scopes = byScope();
    private final Map<Object, Breaker> breakers = byScope();

    public RemoteRun(RemoteSource source, RemoteSettings settings) {
        this.source = source;
        this.settings = settings;
        workers = new Workers(settings.name(), settings.concurrency(), settings.maxRetries());
        intake = new IntakeLimit(workers.depth());
        cache = new AnswerCache(settings.cache(), System::nanoTime);
        sweeper = cache.isOn()
                ? Thread.ofVirtual().name(settings.name() + " cache").start(cache::sweepUntilInterrupted)
                : null;
    }

    private static <T> Map<Object, T> byScope() {
        return Caffeine.newBuilder()
                .maximumSize(MAX_SCOPES)
                .executor(Runnable::run)
                .<Object, T>build()
                .asMap();
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public LookupSession begin(Trigger trigger) {
        return new Session(new Dispatcher(workers, intake, trigger.heap()), trigger);
    }

    @Override
    public void close() {
        if (sweeper != null) {
            sweeper.interrupt();
        }
        breakers.values().forEach(Breaker::close);
        workers.close();
        if (settings.sharedCache() != null) {
            settings.sharedCache().close();
        }
        source.close();
    }

    private Breaker breakerOf(Object name, Map<String, String> attributes) {
        Object server = source.serverOf(name);
        Breaker shared = server.equals(name) ? null : breakerOf(server, attributes);
        return breakers.computeIfAbsent(
                name, same -> new Breaker(settings.continues(), source, name, attributes, shared));
    }

    @SuppressWarnings("unchecked") // A lookup is only ever given its own keys.
    private Scope openScope(Object name, Map<String, String> attributes, Breaker breaker, Cancellation cancellation)
            throws LookupException {
        long start = System.nanoTime();
        try {
            RemoteLookup<Object> lookup = (RemoteLookup<Object>) source.open(name, attributes, cancellation);
            SharedCache shared = settings.sharedCache();
            String question = shared == null
                    ? ""
                    : shared.questionOf(
                            name, source.describe(attributes), lookup.origin(cancellation), lookup.rowType());
            return new Scope(name, lookup, question, breaker);
        } catch (LookupException e) {
            throw breaker.judged(e, start);
        }
    }

    private final class Session implements LookupSession {
        private final Dispatcher dispatcher;
        private final Trigger trigger;
        private final Map<Object, RemoteChannel> channels = new LinkedHashMap<>();

        /** So that a thousand small FlowFiles do not each wait for the same refusal. */
        private final Map<Object, LookupException> refusals = new HashMap<>();

        private @Nullable RemoteChannel latest;

        Session(Dispatcher dispatcher, Trigger trigger) {
            this.dispatcher = dispatcher;
            this.trigger = trigger;
        }

        @Override
        public Channel open(Map<String, String> attributes) throws LookupException {
            Object name = source.scopeOf(attributes);
            if (refusals.containsKey(name)) {
                throw refusals.get(name);
            }
            RemoteChannel channel = channels.get(name);
            if (channel == null) {
                if (channels.size() % SCOPES_GATHERING == SCOPES_GATHERING - 1) {
                    flush();
                }
                channel = connect(name, attributes);
                channels.put(name, channel);
            }
            latest = channel;
            return channel.forFlowFile();
        }

        private RemoteChannel connect(Object name, Map<String, String> attributes) throws LookupException {
            Scope known = scopes.get(name);
            if (known != null && (!known.needsReopening() || known.breaker().fault() != null)) {
                return channelTo(known, null);
            }
            Breaker breaker = known != null ? known.breaker() : breakerOf(name, attributes);
            LookupException outage = breaker.fault();
            if (outage != null && source.opensOverNetwork()) {
                breaker.probe(null, trigger.heap());
                throw outage;
            }
            try {
                return channelTo(scopes.merge(name, awaitOpening(name, attributes, breaker), Scope::reopened), null);
            } catch (LookupException e) {
                boolean remembered = breaker.trip(e);
                if (known != null) {
                    // The cache can still answer.
                    return channelTo(known, remembered ? null : e);
                }
                refusals.put(name, e);
                throw e;
            }
        }

        private RemoteChannel channelTo(Scope scope, @Nullable LookupException refusal) {
            return new RemoteChannel(scope, cache, settings.sharedCache(), dispatcher, trigger, refusal);
        }

        private Scope awaitOpening(Object name, Map<String, String> attributes, Breaker breaker)
                throws LookupException {
            if (!source.opensOverNetwork()) {
                return openScope(name, attributes, breaker, new Cancellation());
            }
            Workers.Call<Scope> call =
                    workers.submit(cancellation -> openScope(name, attributes, breaker, cancellation));
            try {
                while (!call.result().isDone()) {
                    trigger.stopCheck().run();
                    Workers.await(call.result(), Dispatcher.WAIT_MILLIS);
                }
            } catch (RuntimeException stopped) {
                call.cancel();
                throw stopped;
            }
            return call.outcome();
        }

        @Override
        public boolean isSaturated() {
            return dispatcher.isSaturated();
        }

        @Override
        public boolean wantsMore() {
            return dispatcher.wantsMore(latest != null && latest.isGathering());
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
            trigger.stopCheck().run();
            dispatcher.await();
        }

        @Override
        public Map<String, Long> counters() {
            Map<String, Long> counters = new HashMap<>(dispatcher.counters());
            channels.values().forEach(channel -> channel.count(counters));
            return counters;
        }

        @Override
        public void close() {
            dispatcher.close();
        }
    }
}
