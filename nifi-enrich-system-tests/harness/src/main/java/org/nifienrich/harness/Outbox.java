package org.nifienrich.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder that a PutFile fills from a queue. Each file is named by its FlowFile's {@code filename}. */
public record Outbox(Path folder, FlowProcessor writer, FlowQueue queue) {
    /** The files that are whole. */
    public List<Path> files() {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> !file.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<Path> awaitFiles(int count) {
        return Wait.until(count + " files in " + folder, this::files, files -> files.size() >= count);
    }
}
