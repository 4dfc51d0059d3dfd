package org.nifienrich.api;

import org.apache.nifi.controller.ControllerService;

/** A pool of connections to one MongoDB database. */
public interface MongoDBService extends ControllerService {
    /** The shared client, which the caller must not close. The caller names its type, so that this API depends on none. */
    <T> T client(Class<T> type);
}
