package org.nifienrich.api;

import org.apache.nifi.controller.ControllerService;

/** Access to BigQuery, and where and within what limit its queries run. */
public interface BigQueryService extends ControllerService {
    /** The shared client, which the caller must not close. The caller names its type, so that this API depends on none. */
    <T> T client(Class<T> type);
}
