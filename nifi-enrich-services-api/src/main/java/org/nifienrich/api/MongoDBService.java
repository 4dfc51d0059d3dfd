package org.nifienrich.api;

import java.util.List;
import org.apache.nifi.controller.ControllerService;

/** A pool of connections to one MongoDB database. */
public interface MongoDBService extends ControllerService {
    /**
     * The shared client, which the caller must not close. As with JDBC's {@code unwrap}, the caller names the driver's
     * type, so that this API depends on no driver.
     */
    <T> T client(Class<T> type);

    String databaseName();

    /** Text that no message may show. */
    List<String> secrets();
}
