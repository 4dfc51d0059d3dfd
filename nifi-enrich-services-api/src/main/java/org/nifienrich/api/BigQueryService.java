package org.nifienrich.api;

import java.util.List;
import java.util.Optional;
import org.apache.nifi.controller.ControllerService;

/** Access to BigQuery, and where and within what limit its queries run. */
public interface BigQueryService extends ControllerService {
    /**
     * The shared client, which signs its requests. As with JDBC's {@code unwrap}, the caller names the client's type, so
     * that this API depends on no vendor's library.
     */
    <T> T client(Class<T> type);

    /** The project that runs the queries and is billed for them. */
    String projectId();

    /** Empty lets BigQuery choose from the tables of a query. */
    Optional<String> location();

    /** The most that one query may be billed for. */
    long maximumBytesBilled();

    /** Text that no message may show, the current access token included. */
    List<String> secrets();
}
