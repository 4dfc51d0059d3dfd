package org.nifienrich.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a database has said while a source was opened. A query whose Expression Language changes is opened for each
 * FlowFile, and this spares it the same questions again. It is thread-safe.
 */
public final class OpeningCache {
    private static final int MAX_ANSWERS = 1000;
    private static final Duration LIFETIME = Duration.ofMinutes(1);
    private static final Pattern LITERAL = Pattern.compile("'[^']*+'|(?<![\\p{L}\\p{N}_$?@\"`])\\d++(?![\\p{L}_\"`])");

    private final @Nullable Cache<Object, Object> answers;

    @FunctionalInterface
    public interface Question<T> {
        T ask() throws LookupException;
    }

    private OpeningCache(@Nullable Cache<Object, Object> answers) {
        this.answers = answers;
    }

    public static OpeningCache create() {
        return new OpeningCache(Caffeine.newBuilder()
                .maximumSize(MAX_ANSWERS)
                .expireAfterWrite(LIFETIME)
                .build());
    }

    /** For a source that is opened again only after a fault, and must then ask anew. */
    public static OpeningCache none() {
        return new OpeningCache(null);
    }

    /** The SQL without its strings and numbers, which is where an expression's value stands. */
    public static String withoutLiterals(String sql) {
        return LITERAL.matcher(sql).replaceAll(literal -> literal.group().startsWith("'") ? "''" : "0");
    }

    /** The answer that this key had before, or else the question's. A refusal that cannot pass is an answer too. */
    @SuppressWarnings("unchecked") // A key belongs to one question.
    public <T> T get(Object key, Question<T> question) throws LookupException {
        if (answers == null) {
            return question.ask();
        }
        Object known = answers.getIfPresent(key);
        if (known instanceof LookupException refusal) {
            throw refusal;
        }
        if (known != null) {
            return (T) known;
        }
        try {
            T answer = question.ask();
            answers.put(key, answer);
            return answer;
        } catch (LookupException e) {
            if (!e.mayPass()) {
                answers.put(key, e);
            }
            throw e;
        }
    }

    /** For a question whose rejection only means that there is nothing to learn. */
    public static <T> Optional<T> attempt(Question<T> question) throws LookupException {
        try {
            return Optional.of(question.ask());
        } catch (LookupException e) {
            if (e.mayPass()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    public void clear() {
        if (answers != null) {
            answers.invalidateAll();
        }
    }
}
