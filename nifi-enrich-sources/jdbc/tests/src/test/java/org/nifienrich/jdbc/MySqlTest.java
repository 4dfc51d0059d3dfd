package org.nifienrich.jdbc;

import org.junit.jupiter.api.Order;
import org.nifienrich.testing.MySqlServer;

/** The contract on MySQL. It takes the longest where the server is emulated, so it starts first. */
@Order(0)
class MySqlTest extends DatabaseContract {
    @Override
    String url() {
        return MySqlServer.shared().newDatabase();
    }
}
