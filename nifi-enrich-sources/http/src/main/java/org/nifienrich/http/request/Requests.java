package org.nifienrich.http.request;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.InvalidValueException;

/** Turns a record's values into a request. */
public interface Requests {
    /**
     * What is known of all the requests without a record.
     *
     * @param url for provenance, with its placeholders unfilled and without its query
     * @param sharedAttributes those on which FlowFiles must agree to share a request; one that is only in a batch's key is not
     * @param hasOneHost false when a record or an attribute chooses the host
     * @param hostVariesByRecord whether each record names its own, so that no number of dead links means that a source is down
     */
    record Outline(
            String method,
            Slots slots,
            String url,
            List<String> sharedAttributes,
            boolean hasOneHost,
            boolean hostVariesByRecord) {}

    Outline outline();

    /** Empty for a record that is a miss without asking. */
    Optional<Request> build(List<@Nullable Object> values) throws InvalidValueException;

    /** Present where keys travel in batches. */
    Optional<BatchRequests> batches();

    /** Whether this status, if it is one of No Match Status Codes, is about the record and not about the URL. */
    boolean canMeanMiss(int status);

    /** A request with made-up values, where one can be made, for trying the connection. */
    Optional<Request> probe(Map<String, String> attributes) throws InvalidValueException;
}
