package org.nifienrich.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the programs that tests run. */
public final class Programs {
    private Programs() {}

    /**
     * Looks on the PATH, in /usr/sbin and in the given folders. A missing program skips the test and says how to install
     * it, except under CI, where it fails the test.
     */
    public static Path require(String name, String installLine, Path... folders) {
        Stream<Path> path = Stream.of(
                        (System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                .map(Path::of);
        return Stream.concat(Stream.of(folders), path)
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
}
