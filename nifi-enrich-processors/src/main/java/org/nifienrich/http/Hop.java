package org.nifienrich.http;

/**
 * One request of a call: the first, or one that a redirect asked for.
 *
 * @param guarded whether the host must have a public address
 * @param entrusted whether the host is given the credentials and the configured headers
 * @param ofSource whether this is the server that the flow names, whose faults are the source's
 * @param repeatable whether sending it again is harmless even after the server has seen it
 * @param afterEffect whether the call has had its effect, and this hop only fetches the result
 */
record Hop(
        Request request,
        boolean guarded,
        boolean entrusted,
        boolean ofSource,
        boolean repeatable,
        boolean afterEffect) {
    Hop with(Request other) {
        return new Hop(other, guarded, entrusted, ofSource, repeatable, afterEffect);
    }
}
