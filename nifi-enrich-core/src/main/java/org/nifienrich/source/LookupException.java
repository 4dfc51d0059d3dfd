package org.nifienrich.source;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A round trip that gave no answers. Its message is for the user; the engine hides secrets in it and never logs its cause. */
public final class LookupException extends Exception {
    private static final long serialVersionUID = 1L;

    /** What went wrong. A source only names it, and the engine decides what follows. */
    public enum Kind {
        /** One of the keys is at fault. The batch is split until that key is alone, and its record fails. */
        BAD_KEY,
        /** The rows are too many or too large. The batch is split and later ones are smaller; a lone key's record fails. */
        TOO_LARGE,
        /** No key is at fault, but these cannot be asked for together, as when they overfill a URL. The batch is split. */
        BATCH_REFUSED,
        /** Our limit of time or the server's ended it. A batch is split and later ones are smaller; a lone key is retried. */
        TIMEOUT,
        /** A fault that may pass, such as a 5xx or a deadlock. It is retried, and then its records fail as retryable. */
        TRANSIENT,
        /** The same from a host that a record or a redirect chose, which never counts against the source. */
        OTHER_HOST,
        /** A 403. Its records fail; twenty in a row are the source's fault. */
        FORBIDDEN,
        /** No connection. It is retried, and then the whole FlowFile fails as retryable. */
        UNAVAILABLE,
        /** The credentials or the query were refused. The whole FlowFile fails. */
        REJECTED,
        /** The result's columns are not those of the row type. The FlowFile stays in the queue, and the source is opened anew. */
        SCHEMA_CHANGED,
        /** A table is still catching up. The FlowFile stays in the queue. */
        NOT_READY
    }

    private final Kind kind;
    private final boolean repeatable;
    private final Duration retryAfter;
    private final @Nullable String summary;

    public LookupException(Kind kind, String message) {
        this(kind, message, null);
    }

    public LookupException(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, message, cause, true, Duration.ZERO, null);
    }

    private LookupException(
            Kind kind,
            String message,
            @Nullable Throwable cause,
            boolean repeatable,
            Duration retryAfter,
            @Nullable String summary) {
        super(message, cause);
        this.kind = kind;
        this.repeatable = repeatable;
        this.retryAfter = retryAfter;
        this.summary = summary;
    }

    public static LookupException rejected(String message) {
        return new LookupException(Kind.REJECTED, message);
    }

    /** The same fault, for a request that may have had its effect and so must not be sent again. */
    public LookupException withoutRetry() {
        return new LookupException(kind, reason(), getCause(), false, retryAfter, summary);
    }

    /** The same fault, with the least wait that the source asked for. */
    public LookupException withRetryAfter(Duration wait) {
        return new LookupException(kind, reason(), getCause(), repeatable, wait, summary);
    }

    /** The same fault, of a host that is not the source. */
    public LookupException elsewhere() {
        return kind == Kind.TRANSIENT || kind == Kind.TIMEOUT
                ? new LookupException(Kind.OTHER_HOST, reason(), getCause(), repeatable, retryAfter, summary)
                : this;
    }

    /**
     * The same fault, with a message that quotes no request and no reply. It is what the other FlowFiles see when the fault
     * reaches them too. Without one, they see the reason with the keys masked. It also stands in for the reason where a
     * field of Remove Fields was sent.
     */
    public LookupException withSummary(String text) {
        return new LookupException(kind, reason(), getCause(), repeatable, retryAfter, text);
    }

    public Optional<String> summary() {
        return Optional.ofNullable(summary);
    }

    public Kind kind() {
        return kind;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }

    /** Whether the same lookup could succeed later with nothing changed. */
    public boolean mayPass() {
        return switch (kind) {
            case TIMEOUT, TRANSIENT, OTHER_HOST, UNAVAILABLE, SCHEMA_CHANGED, NOT_READY -> true;
            case BAD_KEY, TOO_LARGE, BATCH_REFUSED, FORBIDDEN, REJECTED -> false;
        };
    }

    /** Whether the FlowFile stays in the queue, for a later trigger. */
    public boolean keepsFlowFileQueued() {
        return kind == Kind.NOT_READY || kind == Kind.SCHEMA_CHANGED;
    }

    public boolean isRepeatable() {
        return repeatable;
    }

    public Duration retryAfter() {
        return retryAfter;
    }
}
