package org.nifienrich.http;

import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.http.auth.Authentication;
import org.nifienrich.http.reply.DocumentParser;
import org.nifienrich.http.reply.NextPage;
import org.nifienrich.http.reply.ResponseFormat;
import org.nifienrich.http.request.Requests;
import org.nifienrich.source.Findings;

/**
 * What a processor makes of its own properties: the requests to send, and how their replies are read.
 *
 * @param requests called again for each FlowFile when an expression changes, so it reads only the texts and does no I/O
 * @param parser for a format that has rows
 * @param rowType the type of one row; {@code ANY} where nothing declares it
 * @param batching null where each key has a request of its own
 * @param declaredCredentials the dynamic properties that are credentials whatever their names
 * @param doubtAboutPath why a request that finds nothing may have gone to the wrong path, where the right one is known
 * @param description tells Verify what is known without a call
 */
public record Endpoint(
        Function<Configuration, Requests> requests,
        Authentication authentication,
        ResponseFormat format,
        DocumentParser parser,
        NextPage nextPage,
        FieldType rowType,
        @Nullable Batching batching,
        Set<String> declaredCredentials,
        Optional<String> doubtAboutPath,
        Consumer<Findings> description) {}
