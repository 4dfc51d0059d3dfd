package org.nifienrich.table.csv;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What changes when a file does.
 *
 * @param identity tells a file from another that was moved into its place
 */
record FileStamp(long size, Instant modified, @Nullable Object identity) {
    static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private static final Duration QUIET = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(50);

    static FileStamp of(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return new FileStamp(attributes.size(), attributes.lastModifiedTime().toInstant(), attributes.fileKey());
    }

    /** Waits until the file has been left alone for two seconds, which a file of some age already has. */
    static FileStamp whenSettled(Path file, Instant deadline) throws IOException, CsvFault, InterruptedException {
        FileStamp stamp = of(file);
        Instant changed = Collections.min(List.of(stamp.modified(), Instant.now()));
        while (Instant.now().isBefore(deadline)) {
            if (Instant.now().isAfter(changed.plus(QUIET))) {
                return stamp;
            }
            Thread.sleep(POLL);
            FileStamp latest = of(file);
            if (!latest.equals(stamp)) {
                stamp = latest;
                changed = Instant.now();
            }
        }
        throw new CsvFault("it is still being written after five minutes. Write it elsewhere and move it into place");
    }
}
