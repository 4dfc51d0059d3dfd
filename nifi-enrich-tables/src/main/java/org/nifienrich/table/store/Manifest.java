package org.nifienrich.table.store;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.table.row.Packing;

/**
 * The small file that makes a bundle's parts count. It is written after them and moved into place, so a crash leaves
 * either all of a bundle or none. Its bytes are {@link #FORMAT}, a CRC32C, and the rest as one packed row.
 */
record Manifest(List<Part> parts, Map<String, ?> facts) {
    /** It must grow whenever the bytes of a row, an index or a fact change, or the key that a cell has. */
    private static final int FORMAT = 1;

    private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES;

    record Part(String file, long length, long checksum) {}

    /** Empty when the file is absent, damaged or of another format. */
    static Optional<Manifest> read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        byte[] bytes = Files.readAllBytes(file);
        ByteBuffer header = ByteBuffer.wrap(bytes);
        if (bytes.length < HEADER_BYTES || header.getInt() != FORMAT) {
            return Optional.empty();
        }
        byte[] packed = Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length);
        if (header.getLong() != checksumOf(packed)) {
            return Optional.empty();
        }
        @Nullable Object[] cells = Packing.unpack(packed);
        List<Part> parts = ((List<?>) Objects.requireNonNull(cells[0]))
                .stream()
                        .map(part -> (List<?>) part)
                        .map(part -> new Part((String) part.get(0), (Long) part.get(1), (Long) part.get(2)))
                        .toList();
        @SuppressWarnings("unchecked") // Plain values have text keys.
        Map<String, ?> facts = (Map<String, ?>) Objects.requireNonNull(cells[1]);
        return Optional.of(new Manifest(parts, facts));
    }

    byte[] bytes() {
        byte[] packed = Packing.pack(new Object[] {
            parts.stream()
                    .map(part -> List.of(part.file(), part.length(), part.checksum()))
                    .toList(),
            facts
        });
        return ByteBuffer.allocate(HEADER_BYTES + packed.length)
                .putInt(FORMAT)
                .putLong(checksumOf(packed))
                .put(packed)
                .array();
    }

    private static long checksumOf(byte[] bytes) {
        return Hashing.crc32c().hashBytes(bytes).padToLong();
    }
}
