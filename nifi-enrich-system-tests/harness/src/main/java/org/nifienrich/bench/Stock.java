package org.nifienrich.bench;

import java.nio.file.Path;
import java.util.function.Supplier;

/** NiFi's own processors and lookup services. */
final class Stock {
    static final String ROUTE_TO_SUCCESS = "route-to-success";

    private Stock() {}

    /** Merges the service's record for {@code cid} into the input's. */
    static Setup lookupRecord(Setup service, Encoding encoding) {
        return encoding.withServices(Setup.of("LookupRecord", "Lookup Service", service, "key", "/cid")
                .with("Routing Strategy", "route-to-matched-unmatched")
                .with("Result RecordPath", "/", "Record Result Contents", "record-fields"));
    }

    static Setup table(Supplier<Path> file, String key) {
        return Setup.of("CSVRecordLookupService", "CSV File", file, "Lookup Key Column", key);
    }

    static Setup database(Supplier<String> url) {
        return onCustomers("DatabaseRecordLookupService", url).with("Lookup Value Columns", "name, tier");
    }

    static Setup api() {
        Supplier<String> url = () -> Servers.API.get() + "/customers/${key}";
        return Setup.of("RestLookupService", "URL", url, "Record Reader", Setup.of("JsonTreeReader"));
    }

    /** Sets {@code name} alone, since it makes a lookup for each attribute. */
    static Setup lookupAttribute(Supplier<String> url) {
        Setup service = onCustomers("SimpleDatabaseLookupService", url).with("Lookup Value Column", "name");
        return Setup.of("LookupAttribute", "Lookup Service", service, "Include Empty Values", false, "name", "${cid}");
    }

    /** Stock binds a text key as text, which PostgreSQL compares with a number only under this setting. */
    static Supplier<String> acceptingText(Supplier<String> postgres) {
        return () -> postgres.get().replace("?", "?stringtype=unspecified&");
    }

    private static Setup onCustomers(String service, Supplier<String> url) {
        return Setup.of(service, "Database Connection Pooling Service", Setup.pool(url))
                .with("Table Name", Servers.TABLE, "Lookup Key Column", "cid");
    }
}
