package org.nifienrich.harness;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** A folder that a GetFile empties into a queue. */
public record Inbox(Path folder, FlowProcessor reader, FlowQueue queue) {
    /** Writes a file's content. */
    public interface Content {
        void writeTo(OutputStream file) throws IOException;
    }

    public void add(String content) {
        add(UUID.randomUUID().toString(), file -> file.write(content.getBytes(StandardCharsets.UTF_8)));
    }

    /** GetFile sees the file only when it is whole. The name becomes the attribute {@code filename}. */
    public void add(String name, Content content) {
        Path hidden = folder.resolve("." + name);
        try {
            try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(hidden))) {
                content.writeTo(file);
            }
            Files.move(hidden, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
