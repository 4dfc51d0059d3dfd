package org.nifienrich.bench;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A processor or service by its simple class name. A property's value is text, the setup of a service, or a supplier of
 * text, so that a server starts only when a line needs it.
 */
record Setup(String type, Map<String, Object> properties) {
    static final String POOL = "HikariCPConnectionPool";
    static final String POOL_URL = "Database Connection URL";

    static Setup of(String type, Object... namesAndValues) {
        return new Setup(type, Map.of()).with(namesAndValues);
    }

    static Setup pool(Supplier<String> url) {
        return of(POOL, POOL_URL, url);
    }

    Setup with(Object... namesAndValues) {
        Map<String, Object> more = new LinkedHashMap<>(properties);
        for (int index = 0; index < namesAndValues.length; index += 2) {
            more.put((String) namesAndValues[index], namesAndValues[index + 1]);
        }
        return new Setup(type, more);
    }

    /** The properties as text, with each service replaced by what the engine calls it. */
    Map<String, String> resolve(Function<Setup, String> services) {
        Map<String, String> resolved = new LinkedHashMap<>();
        properties.forEach((name, value) -> resolved.put(
                name,
                switch (value) {
                    case Setup service -> services.apply(service);
                    case Supplier<?> supplier -> supplier.get().toString();
                    default -> value.toString();
                }));
        return resolved;
    }
}
