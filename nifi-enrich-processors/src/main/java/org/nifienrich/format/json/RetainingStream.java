package org.nifienrich.format.json;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Keeps the bytes that a parser has read, from the end of the last record on, so that a record can be cut out as written. */
final class RetainingStream extends InputStream {
    private static final int MAX_RECORD_MEGABYTES = 64;
    private static final int USUAL_CAPACITY = 128 * 1024;

    private final InputStream source;
    private byte[] buffer;
    /** The position in the content of the buffer's first byte. */
    private long base;

    private int needed;
    private int served;
    private int length;
    private int lastByte;

    RetainingStream(InputStream source, long size) {
        this.source = source;
        buffer = new byte[Math.clamp(size + 1, 1, USUAL_CAPACITY)];
    }

    /** The bytes between two positions in the content. Nothing before the end can be taken afterwards. */
    byte[] take(long start, long end) {
        needed = (int) (end - base);
        return Arrays.copyOfRange(buffer, (int) (start - base), needed);
    }

    boolean endsWithLineBreak() {
        return lastByte == '\n';
    }

    /** A parser asks for little at a time, and each read of NiFi's content is a call to the operating system. */
    @Override
    public int read(byte[] target, int offset, int most) throws IOException {
        if (served == length) {
            makeRoom();
            int count = source.read(buffer, length, buffer.length - length);
            if (count <= 0) {
                return count;
            }
            length += count;
            lastByte = buffer[length - 1];
        }
        int count = Math.min(most, length - served);
        System.arraycopy(buffer, served, target, offset, count);
        served += count;
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private void makeRoom() throws IOException {
        if (length < buffer.length) {
            return;
        }
        int kept = length - needed;
        int limit = MAX_RECORD_MEGABYTES << 20;
        if (kept > limit) {
            throw new IOException("It is larger than " + MAX_RECORD_MEGABYTES + " MB, the limit for one JSON record");
        }
        int capacity = Math.clamp(2L * kept, buffer.length, limit + USUAL_CAPACITY);
        byte[] room = capacity == buffer.length ? buffer : new byte[capacity];
        System.arraycopy(buffer, needed, room, 0, kept);
        buffer = room;
        base += needed;
        length = kept;
        served = kept;
        needed = 0;
    }
}
