package org.nifienrich.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.nifienrich.testing.MongoServer;
import org.nifienrich.testing.Slapd;

/**
 * One source, as we reach it and as LookupRecord does. Where NiFi has no service for the source, it gets its nearest.
 *
 * @param inFlight how many lookups we have in flight by default
 */
record Contest(String name, Supplier<Setup> ours, Supplier<Setup> stockService, int inFlight) {
    private static final String KEYED = "SELECT name, tier FROM customers WHERE cid = @data.cid";
    /** No key table or lateral join can run this. */
    private static final String ANY_SHAPE =
            "WITH near AS (SELECT * FROM customers WHERE cid = @data.cid OR cid = @data.cid + 1000000) SELECT name, tier FROM near ORDER BY name LIMIT 1";

    static final Contest POSTGRES = database("PostgreSQL on loopback", Servers.POSTGRES, KEYED);
    static final Contest FAR_POSTGRES = database("PostgreSQL 1 ms away", Servers.FAR_POSTGRES, KEYED);
    static final Contest FAR_POSTGRES_ANY_SHAPE =
            database("PostgreSQL 1 ms away, any query shape", Servers.FAR_POSTGRES, ANY_SHAPE);
    static final Contest MARIADB = database("MariaDB on loopback", Servers.MARIADB, KEYED);
    static final Contest FAR_MARIADB = database("MariaDB 1 ms away", Servers.FAR_MARIADB, KEYED);
    static final Contest FAR_MARIADB_ANY_SHAPE =
            database("MariaDB 1 ms away, any query shape", Servers.FAR_MARIADB, ANY_SHAPE);
    static final Contest MONGO = new Contest(
            "MongoDB (stock: PostgreSQL)",
            () -> Setup.of(
                    "EnrichFromDatabase",
                    "Database Type",
                    "MongoDB",
                    "MongoDB Connection",
                    Setup.of(
                            "MongoDBConnection",
                            "Connection String",
                            MongoServer.real().url(),
                            "Database Name",
                            Servers.MONGO_DATABASE.get()),
                    "Table Name",
                    Servers.TABLE,
                    "Match Criteria",
                    "event.cid = table.cid",
                    "Result Fields",
                    "name, tier"),
            POSTGRES.stockService(),
            4);
    static final Contest OPENAPI =
            rest("OpenAPI, 10 ms a call", () -> openApi("getCustomer").with("path.id", "@data.cid"));
    static final Contest OPENAPI_BATCH = rest(
            "OpenAPI, 10 ms a call, Batch Input",
            () -> openApi("findCustomers")
                    .with(
                            "query.ids",
                            "@data.cid",
                            "Batch Input",
                            "query.ids",
                            "Batch Key Field",
                            "cid",
                            "Result Fields",
                            "name, tier"));
    static final Contest HTTP = rest(
            "HTTP, 10 ms a call",
            () -> Setup.of(
                    "EnrichFromHTTP", "URL", Servers.API.get() + "/customers/@data.cid", "Response Format", "JSON"));
    static final Contest CSV =
            table("CSV table", "cid", () -> Setup.of("CsvLookupTable", "CSV Source", Servers.CSV.get()));
    static final Contest DATABASE_TABLE = table(
            "Database table (stock: CSV)",
            "cid",
            () -> Setup.of(
                    "DatabaseLookupTable",
                    "Database Connection Pooling Service",
                    pool(Servers.POSTGRES),
                    "Query",
                    "SELECT * FROM customers"));
    static final Contest KAFKA = table(
                    "Kafka table (stock: CSV)",
                    "cid",
                    () -> Setup.of(
                            "KafkaLookupTable",
                            "Bootstrap Servers",
                            Servers.KAFKA.get(),
                            "Topic",
                            Servers.TABLE,
                            "Record Reader",
                            Setup.of("JsonTreeReader"),
                            "Data Key",
                            "cid"))
            .withOurs("", "Result Fields", "name, tier");
    static final Contest LDAP = table(
                    "LDAP table (stock: CSV)",
                    "uid",
                    () -> Setup.of(
                            "LdapLookupTable",
                            "LDAP URL",
                            Servers.LDAP.get(),
                            "Credentials",
                            Setup.of(
                                    "UsernamePasswordCredentials",
                                    "Username",
                                    Slapd.READER,
                                    "Password",
                                    Slapd.PASSWORD),
                            "Base DN",
                            Slapd.BASE,
                            "Search Filter",
                            "(uid=*)",
                            "Attributes",
                            "uid, cn, sn"))
            .withOurs("", "Result Fields", "cn AS name, sn AS tier");

    Contest withOurs(String suffix, Object... namesAndValues) {
        return new Contest(name + suffix, () -> ours.get().with(namesAndValues), stockService, inFlight);
    }

    boolean isRemote() {
        return inFlight > 1;
    }

    private static Contest database(String name, Supplier<String> url, String query) {
        return new Contest(
                name,
                () -> Setup.of("EnrichFromDatabase", "Database Connection Pooling Service", pool(url), "Query", query),
                () -> Setup.of(
                        "DatabaseRecordLookupService",
                        "Database Connection Pooling Service",
                        pool(url),
                        "Table Name",
                        Servers.TABLE,
                        "Lookup Key Column",
                        "cid",
                        "Lookup Value Columns",
                        "name, tier"),
                4);
    }

    private static Contest rest(String name, Supplier<Setup> ours) {
        return new Contest(
                name,
                ours,
                () -> Setup.of(
                        "RestLookupService",
                        "URL",
                        Servers.API.get() + "/customers/${key}",
                        "Record Reader",
                        Setup.of("JsonTreeReader")),
                16);
    }

    private static Contest table(String name, String column, Supplier<Setup> service) {
        return new Contest(
                name,
                () -> Setup.of(
                        "LookupEnrich",
                        "Lookup Service",
                        service.get(),
                        "Match Criteria",
                        "event.cid = table." + column),
                () -> Setup.of("CSVRecordLookupService", "CSV File", Servers.CSV.get(), "Lookup Key Column", "cid"),
                1);
    }

    private static Setup pool(Supplier<String> url) {
        return Setup.of(Setup.POOL, Setup.POOL_URL, url.get());
    }

    private static Setup openApi(String operation) {
        try {
            return Setup.of(
                    "EnrichFromOpenAPI",
                    "OpenAPI Document",
                    IOUtils.resourceToString("/bench/customers.yaml", StandardCharsets.UTF_8),
                    "Server URL",
                    Servers.API.get(),
                    "Operation",
                    operation);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
