package org.nifienrich.http;

import org.jspecify.annotations.Nullable;
import org.nifienrich.source.Answer;

/** A call that failed for a reason of its own, which says nothing about the health of the source. */
public final class RequestFailure extends Exception {
    private static final long serialVersionUID = 1L;

    enum Kind {
        /** It was refused, so it had no effect. */
        REFUSED,
        /** It may have been carried out, but its reply is of no use. */
        UNUSABLE,
        /** The record's own host could not be found. */
        UNKNOWN_HOST
    }

    private final Kind kind;

    RequestFailure(Kind kind, @Nullable String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    public boolean hadNoEffect() {
        return kind == Kind.REFUSED;
    }

    public Answer answer() {
        return new Answer.Failed(String.valueOf(getMessage()), kind == Kind.UNKNOWN_HOST);
    }
}
