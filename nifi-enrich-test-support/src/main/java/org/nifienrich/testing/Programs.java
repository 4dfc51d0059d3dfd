package org.nifienrich.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the programs that tests run. */
public final class Programs {
    private Programs() {}

    /** Looks in the given folders, on the PATH and in /usr/sbin. */
    public static Path require(String name, String installLine, Path... folders) {
        Stream<Path> path = Stream.of(
                        (System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                .map(Path::of);
        return requireIn(
                name, installLine, Stream.concat(Stream.of(folders), path).toArray(Path[]::new));
    }

    /** A missing program skips the test and says how to install it, except under CI, where it fails the test. */
    static Path requireIn(String name, String installLine, Path... folders) {
        return Stream.of(folders)
                .map(folder -> folder.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> {
                    String message = name + " is not installed: " + installLine;
                    System.err.println(message);
                    return System.getenv("CI") == null
                            ? new TestAbortedException(message)
                            : new IllegalStateException(message);
                });
    }

    /** The programs of a conda environment: the one that the variable names, or else the one that .ci/run makes. */
    static Path condaFolder(String variable, String name) {
        String cached = System.getProperty("user.home") + "/.cache/nifi-enrich/" + name;
        return Path.of(System.getenv().getOrDefault(variable, cached), "bin");
    }
}
