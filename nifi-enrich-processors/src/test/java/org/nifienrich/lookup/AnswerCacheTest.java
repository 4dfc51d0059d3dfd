package org.nifienrich.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;

class AnswerCacheTest {
    private static final Answer FOUND = Answer.of(List.of(Row.ofValue(1)));
    private static final Object SCOPE = "scope";

    private final AtomicLong now = new AtomicLong();

    private AnswerCache cache(Eviction eviction, Duration missExpiration) {
        return new AnswerCache(
                new CacheSettings(2, eviction, Duration.ofNanos(10), missExpiration, Duration.ofNanos(5)), now::get);
    }

    @ParameterizedTest
    @EnumSource
    void anEntryIsFreshThenStaleThenGoneHoweverOftenItIsRead(Eviction eviction) {
        AnswerCache cache = cache(eviction, Duration.ofNanos(3));
        cache.put(SCOPE, "row", FOUND);
        cache.put(SCOPE, "miss", Answer.MISSING);

        for (; now.get() < 20; now.incrementAndGet()) {
            assertThat(cache.fresh(SCOPE, "row")).isEqualTo(now.get() < 10 ? FOUND : null);
            assertThat(cache.stale(SCOPE, "row")).isEqualTo(now.get() < 15 ? FOUND : null);
            assertThat(cache.fresh(SCOPE, "miss")).isEqualTo(now.get() < 3 ? Answer.MISSING : null);
            assertThat(cache.fresh("another scope", "row")).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource({"LEAST_RECENTLY_USED, a, b", "FIRST_IN_FIRST_OUT, b, a"})
    void evictsByItsPolicy(Eviction eviction, String kept, String dropped) {
        AnswerCache cache = cache(eviction, Duration.ZERO);
        cache.put(SCOPE, "a", FOUND);
        cache.put(SCOPE, "b", FOUND);
        cache.fresh(SCOPE, "a");
        cache.put(SCOPE, "c", FOUND);

        assertThat(cache.fresh(SCOPE, kept)).isEqualTo(FOUND);
        assertThat(cache.fresh(SCOPE, dropped)).isNull();
    }

    @Test
    void aRowThatHasGoneDoesNotComeBackAsStale() {
        AnswerCache cache = cache(Eviction.ADAPTIVE, Duration.ZERO);
        cache.put(SCOPE, "a", FOUND);
        cache.put(SCOPE, "a", Answer.MISSING);
        cache.put(SCOPE, "b", Answer.Failed.permanently("bad"));

        assertThat(cache.stale(SCOPE, "a")).isNull();
        assertThat(cache.fresh(SCOPE, "b")).isNull();
    }
}
