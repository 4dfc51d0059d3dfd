package org.nifienrich.source;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A round trip that gave no answers. Its message is for the user; the engine hides secrets in it and never logs its cause. */
public final class LookupException extends Exception {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        /** One of the keys is at fault, or together they are too much. The batch is split; a lone key's record fails. */
        KEY,
        /** A timeout, 429, 5xx or deadlock. It is retried, and then its records fail as retryable. */
        TRANSIENT,
        /** The same from a host that a record or a redirect chose, which never counts against the source. */
        ELSEWHERE,
        /** A 403. Its records fail; twenty in a row are the source's fault. */
        FORBIDDEN,
        /** No connection. It is retried, and then the whole FlowFile fails as retryable. */
        UNAVAILABLE,
        /** The credentials or the query were refused. The whole FlowFile fails. */
        REJECTED,
        /** A table is still catching up. The FlowFile stays in the queue. */
        NOT_READY
    }

    private final Kind kind;
    private final boolean repeatable;
    private final Duration retryAfter;

    public LookupException(Kind kind, String message) {
        this(kind, message, null);
    }

    public LookupException(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, message, cause, true, Duration.ZERO);
    }

    private LookupException(
            Kind kind, String message, @Nullable Throwable cause, boolean repeatable, Duration retryAfter) {
        super(message, cause);
        this.kind = kind;
        this.repeatable = repeatable;
        this.retryAfter = retryAfter;
    }

    /** The same fault, for a request that may have had its effect and so must not be sent again. */
    public LookupException withoutRetry() {
        return new LookupException(kind, reason(), getCause(), false, retryAfter);
    }

    /** The same fault, with the least wait that the source asked for. */
    public LookupException withRetryAfter(Duration wait) {
        return new LookupException(kind, reason(), getCause(), repeatable, wait);
    }

    /** The same fault, of a host that is not the source. */
    public LookupException elsewhere() {
        return kind == Kind.TRANSIENT
                ? new LookupException(Kind.ELSEWHERE, reason(), getCause(), repeatable, retryAfter)
                : this;
    }

    public Kind kind() {
        return kind;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }

    /** Whether the same lookup could succeed later with nothing changed. */
    public boolean mayPass() {
        return kind == Kind.TRANSIENT || kind == Kind.ELSEWHERE || kind == Kind.UNAVAILABLE || kind == Kind.NOT_READY;
    }

    public boolean isRepeatable() {
        return repeatable;
    }

    public Duration retryAfter() {
        return retryAfter;
    }
}
