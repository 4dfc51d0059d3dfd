package org.nifienrich.heap;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The temporary files of one trigger, which any thread may use. None is made until something is written. A file goes when
 * its last piece is discarded, when this is closed, or when the process ends.
 */
public final class Overflow implements AutoCloseable {
    /** Files of this size keep both the disk in use and the number of open files small. */
    private static final long FILE_BYTES = 64 << 20;

    private final Path folder;
    private final Set<OpenFile> files = new HashSet<>();
    private @Nullable OpenFile current;
    private boolean closed;

    private static final class OpenFile {
        /** An interrupt of one worker would close an ordinary FileChannel for all. */
        private final AsynchronousFileChannel channel;

        private long size;
        private int pieces;

        OpenFile(Path folder) throws IOException {
            channel = AsynchronousFileChannel.open(
                    Files.createTempFile(folder, "nifi-enrich", ".overflow"),
                    Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE),
                    MoreExecutors.newDirectExecutorService());
        }
    }

    /** Some bytes in a file. */
    public final class Piece {
        private final OpenFile file;
        private final long start;
        private final int length;

        private Piece(OpenFile file, int length) {
            this.file = file;
            this.length = length;
            start = file.size;
            file.size += length;
            file.pieces++;
        }

        public byte[] read() throws IOException {
            byte[] bytes = new byte[length];
            transfer(bytes, file.channel::read);
            return bytes;
        }

        /** Called once at most. */
        public void discard() {
            synchronized (Overflow.this) {
                if (--file.pieces == 0) {
                    delete(file);
                }
            }
        }

        private void transfer(byte[] bytes, BiFunction<ByteBuffer, Long, Future<Integer>> transfer) throws IOException {
            try {
                for (int done = 0; done < length; ) {
                    // The JDK keeps a native buffer for each thread, as large as its largest transfer.
                    ByteBuffer part = ByteBuffer.wrap(bytes, done, Math.min(length - done, 64 * 1024));
                    int moved = Uninterruptibles.getUninterruptibly(transfer.apply(part, start + done));
                    if (moved < 0) {
                        throw new EOFException();
                    }
                    done += moved;
                }
            } catch (ExecutionException e) {
                throw new IOException(e.getCause());
            }
        }
    }

    public Overflow(Path folder) {
        this.folder = folder;
    }

    public Piece write(byte[] bytes) throws IOException {
        Piece piece = allot(bytes.length);
        try {
            piece.transfer(bytes, piece.file.channel::write);
        } catch (IOException e) {
            piece.discard();
            throw e;
        }
        return piece;
    }

    private synchronized Piece allot(int length) throws IOException {
        if (closed) {
            throw new ClosedChannelException();
        }
        if (current == null || current.size >= FILE_BYTES || !files.contains(current)) {
            current = new OpenFile(folder);
            files.add(current);
        }
        return new Piece(current, length);
    }

    private void delete(OpenFile file) {
        files.remove(file);
        IOUtils.closeQuietly(file.channel);
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(files).forEach(this::delete);
    }
}
