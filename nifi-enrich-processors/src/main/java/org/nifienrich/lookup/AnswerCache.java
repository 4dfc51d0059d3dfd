package org.nifienrich.lookup;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Answer;

/** Remembers rows and misses between triggers. An expired entry stays, to answer while the source is down. */
final class AnswerCache {
    private final CacheSettings settings;
    private final LongSupplier nanoTime;
    private final Map<Key, Entry> entries;

    private record Key(Object scope, Object key) {}

    private record Entry(Answer answer, long loadedAt) {}

    AnswerCache(CacheSettings settings, LongSupplier nanoTime) {
        this.settings = settings;
        this.nanoTime = nanoTime;
        entries = switch (settings.eviction()) {
            case ADAPTIVE ->
                Caffeine.newBuilder()
                        .maximumSize(settings.size())
                        .executor(Runnable::run)
                        .<Key, Entry>build()
                        .asMap();
            case LEAST_RECENTLY_USED -> evictingEldest(settings.size(), true);
            case FIRST_IN_FIRST_OUT -> evictingEldest(settings.size(), false);
        };
    }

    @Nullable
    Answer fresh(Object scope, Object key) {
        return younger(scope, key, Duration.ZERO);
    }

    @Nullable
    Answer stale(Object scope, Object key) {
        return settings.staleIfError().isZero() ? null : younger(scope, key, settings.staleIfError());
    }

    void put(Object scope, Object key, Answer answer) {
        if (settings.size() == 0 || answer instanceof Answer.Failed) {
            return;
        }
        Key scoped = new Key(scope, key);
        if (settings.eviction() == Eviction.FIRST_IN_FIRST_OUT || isNeverKept(answer)) {
            // A reloaded entry is the newest, and a row that has gone must not come back as stale.
            entries.remove(scoped);
        }
        if (!isNeverKept(answer)) {
            entries.put(scoped, new Entry(answer, nanoTime.getAsLong()));
        }
    }

    private boolean isNeverKept(Answer answer) {
        return answer instanceof Answer.Missing && settings.missExpiration().isZero();
    }

    private @Nullable Answer younger(Object scope, Object key, Duration grace) {
        Entry entry = settings.size() == 0 ? null : entries.get(new Key(scope, key));
        if (entry == null) {
            return null;
        }
        Duration life = entry.answer() instanceof Answer.Missing ? settings.missExpiration() : settings.expiration();
        return Duration.ofNanos(nanoTime.getAsLong() - entry.loadedAt()).compareTo(life.plus(grace)) < 0
                ? entry.answer()
                : null;
    }

    private static Map<Key, Entry> evictingEldest(int size, boolean byAccess) {
        return Collections.synchronizedMap(new LinkedHashMap<Key, AnswerCache.Entry>(16, 0.75f, byAccess) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Key, AnswerCache.Entry> eldest) {
                return size() > size;
            }
        });
    }
}
