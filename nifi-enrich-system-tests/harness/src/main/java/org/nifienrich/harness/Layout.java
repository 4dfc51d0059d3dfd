package org.nifienrich.harness;

import java.net.URISyntaxException;
import java.nio.file.Path;

/** Where the build has put things. */
public final class Layout {
    private Layout() {}

    /** This module's build folder. */
    public static Path target() {
        try {
            return Path.of(Layout.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .getParent();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Path examples() {
        return target().resolve("../../../examples").normalize();
    }

    public static Path productNar() {
        return target().resolve("nifi/product/nifi-enrich.nar");
    }

    static Path log(int port) {
        return target().resolve("nifi-logs/" + port + ".log");
    }

    static Path libraries() {
        return target().resolve("nifi/lib");
    }

    /** A program of the JDK that runs this code. */
    static String jdkProgram(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
