package org.nifienrich.jdbc;

import java.util.HexFormat;

/** Bytes that equal others of the same content, as a key's must. */
record Bytes(String hex) {
    static Bytes of(byte[] bytes) {
        return new Bytes(HexFormat.of().formatHex(bytes));
    }

    byte[] array() {
        return HexFormat.of().parseHex(hex);
    }
}
