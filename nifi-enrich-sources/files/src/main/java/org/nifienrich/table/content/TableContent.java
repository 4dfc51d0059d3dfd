package org.nifienrich.table.content;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;

/** The whole of a table's bytes, outside the heap. They can be read any number of times, by one stream at a time. */
public final class TableContent implements Closeable {
    private static final byte[] OLD_WORKBOOK = {(byte) 0xd0, (byte) 0xcf, 0x11, (byte) 0xe0};
    private static final byte[] PARQUET = {'P', 'A', 'R', '1'};

    private final SeekableByteChannel bytes;
    private final boolean pasted;

    TableContent(SeekableByteChannel bytes, boolean pasted) {
        this.bytes = bytes;
        this.pasted = pasted;
    }

    /**
     * Copies a stream to its end, into a temporary file that lasts until the content is closed.
     *
     * @param excess how a refusal begins, such as "it unpacks to more than"
     */
    static TableContent copyOf(InputStream source, CopyRoom room, String excess) throws IOException, ContentFault {
        SeekableByteChannel file = Files.newByteChannel(
                room.newFile(), StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        try {
            IOUtils.copyLarge(source, Channels.newOutputStream(file), 0, room.bytes());
            if (source.read() >= 0) {
                throw room.tooLarge(excess);
            }
            return new TableContent(file, false);
        } catch (IOException | ContentFault | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** A stream from the first byte. It can be reset to a mark however far it has read, as NiFi's readers expect. */
    public InputStream open() throws IOException {
        return new Rewindable(bytes.position(0));
    }

    public long size() throws IOException {
        return bytes.size();
    }

    /** Pasted text is in UTF-8, whatever character set the user has named for files. */
    public boolean isPasted() {
        return pasted;
    }

    /** Any other zip has been unpacked by now. */
    public boolean isWorkbook() throws IOException {
        return startsWith(Archives.ZIP) || isOldWorkbook();
    }

    /** An .xls, or an .xlsx with a password, which is stored the same way. */
    public boolean isOldWorkbook() throws IOException {
        return startsWith(OLD_WORKBOOK);
    }

    public boolean isParquet() throws IOException {
        return startsWith(PARQUET);
    }

    boolean startsWith(byte[] signature) throws IOException {
        return Arrays.equals(open().readNBytes(signature.length), signature);
    }

    SeekableByteChannel channel() {
        return bytes;
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }

    /** Returns to a mark by seeking, where its superclass would keep all the bytes since the mark in the heap. */
    private static final class Rewindable extends BufferedInputStream {
        private final SeekableByteChannel channel;
        private long marked;

        Rewindable(SeekableByteChannel channel) {
            super(Channels.newInputStream(channel));
            this.channel = channel;
        }

        @Override
        public synchronized void mark(int readLimit) {
            try {
                marked = channel.position() - (count - pos);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public synchronized void reset() throws IOException {
            channel.position(marked);
            pos = 0;
            count = 0;
        }

        /** The channel stays open for the next stream. */
        @Override
        public void close() {}
    }
}
