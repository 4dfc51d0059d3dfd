package org.nifienrich.table.content;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.IOConsumer;

/** The content as a file that nobody else changes, for a library that opens or maps files itself. */
public final class PrivateCopy implements Closeable {
    private final Path path;

    public PrivateCopy(TableContent content) throws IOException {
        this(file -> content.open().transferTo(file));
    }

    public PrivateCopy(IOConsumer<OutputStream> source) throws IOException {
        path = Files.createTempFile("nifi-enrich", ".table");
        try (OutputStream file = Files.newOutputStream(path)) {
            source.accept(file);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    public Path path() {
        return path;
    }

    /** Windows cannot delete a file while it is mapped, which lasts until the next garbage collection. */
    @Override
    public void close() {
        if (!path.toFile().delete()) {
            path.toFile().deleteOnExit();
        }
    }
}
