package org.nifienrich.jdbc;

import static org.awaitility.Awaitility.await;

import java.sql.DriverManager;
import java.time.Duration;
import org.apache.nifi.dbcp.DBCPService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.nifienrich.testing.MariaDbServer;
import org.nifienrich.testing.PgBouncer;
import org.nifienrich.testing.PostgresServer;

/** The contract on each database that can run here, and on H2 where one cannot. MySQL has a class of its own. */
@Order(3)
@Execution(ExecutionMode.CONCURRENT)
class DatabasesTest {
    @Nested
    class Postgres extends DatabaseContract {
        @Override
        String url() {
            return PostgresServer.shared().newDatabase();
        }
    }

    @Nested
    class PostgresBehindPgBouncer extends DatabaseContract {
        @AutoClose
        private final PgBouncer bouncer = new PgBouncer(PostgresServer.shared());

        @Override
        String url() {
            return bouncer.newDatabase();
        }
    }

    @Nested
    class Derby extends DatabaseContract {
        @Override
        String url() {
            System.setProperty("derby.stream.error.file", "target/derby.log");
            String url = "jdbc:derby:memory:contract;create=true";
            // A pool allows a login one second, and Derby may take longer to make the database.
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .untilAsserted(() -> DriverManager.getConnection(url).close());
            return url;
        }
    }

    @Nested
    class DuckDb extends DatabaseContract {
        @Override
        String url() {
            return "jdbc:duckdb:memory:contract;threads=1;autoinstall_known_extensions=false";
        }
    }

    @Nested
    class MariaDb extends DatabaseContract {
        @Override
        String url() {
            return MariaDbServer.shared().newDatabase();
        }
    }

    @Nested
    class MariaDbPreparingOnTheServer extends DatabaseContract {
        @Override
        String url() {
            return MariaDbServer.shared().newDatabase() + "&useServerPrepStmts=true";
        }
    }

    @Nested
    class MariaDbThroughConnectorJ extends DatabaseContract {
        @Override
        String url() {
            return MariaDbServer.shared().newDatabase().replace("jdbc:mariadb:", "jdbc:mysql:");
        }
    }

    @Nested
    class H2 extends DatabaseContract {
        @Override
        String url() {
            return "jdbc:h2:mem:contract";
        }
    }

    @Nested
    class Hsqldb extends DatabaseContract {
        @Override
        String url() {
            return "jdbc:hsqldb:mem:contract";
        }
    }

    @Nested
    class Sqlite extends DatabaseContract {
        @Override
        String url() {
            return "jdbc:sqlite:file:contract?mode=memory&cache=shared";
        }
    }

    @Nested
    class OracleStandIn extends StandIn {
        OracleStandIn() {
            super("Oracle", Vendor.ORACLE, "Oracle");
        }
    }

    @Nested
    class SqlServerStandIn extends StandIn {
        SqlServerStandIn() {
            super("Microsoft SQL Server", Vendor.SQL_SERVER, "MSSQLServer");
        }
    }

    @Nested
    class UnknownDatabase extends StandIn {
        UnknownDatabase() {
            super("Some Database", Vendor.OTHER, "Regular");
        }
    }

    private abstract static class StandIn extends DatabaseContract {
        private final String product;
        private final Vendor vendor;
        private final String mode;

        StandIn(String product, Vendor vendor, String mode) {
            this.product = product;
            this.vendor = vendor;
            this.mode = mode;
        }

        @Override
        String url() {
            return "jdbc:h2:mem:" + mode + ";MODE=" + mode;
        }

        @Override
        Vendor vendorOf(String url) {
            return vendor;
        }

        @Override
        DBCPService service() {
            return new DisguisedPool(pool, product);
        }
    }
}
