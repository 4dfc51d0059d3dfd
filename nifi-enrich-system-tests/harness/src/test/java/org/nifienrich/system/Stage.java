package org.nifienrich.system;

import java.util.Locale;
import java.util.stream.IntStream;

/** One enricher of a {@link Chain}. Its source knows 19 keys in 20, and answers with one field, named after it. */
enum Stage {
    CSV,
    DATABASE_TABLE,
    DATABASE,
    HTTP,
    OPENAPI,
    MONGODB,
    LDAP,
    KAFKA_REPLICATED,
    KAFKA_PARTITIONED,
    PAGED;

    static final int KEYS = 2000;

    /** Scattered over the whole table. */
    static int key(int record) {
        return (int) (record * 7919L % KEYS);
    }

    /** 20 keys for each thousand records, so that an API gets few calls. */
    static int hotKey(int record) {
        return (record / 1000 * 20 + record / 20 % 20) % KEYS;
    }

    String field() {
        return name().toLowerCase(Locale.ROOT);
    }

    int keyOf(int record) {
        return this == HTTP || this == OPENAPI || this == PAGED ? hotKey(record) : key(record);
    }

    boolean knows(int key) {
        return key % 20 != ordinal();
    }

    IntStream keys() {
        return IntStream.range(0, KEYS).filter(this::knows);
    }

    String value(int key) {
        return field() + "-" + key;
    }

    /** The key's row, as JSON. */
    String row(int key) {
        return "{\"%s\": \"%s\"}".formatted(field(), value(key));
    }
}
