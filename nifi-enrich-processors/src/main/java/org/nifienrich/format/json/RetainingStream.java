package org.nifienrich.format.json;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Keeps the bytes that a parser has read, from the end of the last record on, so that a record can be cut out as written. */
final class RetainingStream extends InputStream {
    private static final int MAX_RECORD_MEGABYTES = 64;
    private static final int USUAL_CAPACITY = 64 * 1024;

    private final InputStream source;
    private byte[] buffer;
    /** The position in the content of the buffer's first byte. */
    private long base;

    private int needed;
    private int length;
    private int lastByte;

    RetainingStream(InputStream source, long size) {
        this.source = source;
        buffer = new byte[Math.clamp(size, 1, USUAL_CAPACITY)];
    }

    /** The bytes between two positions in the content. Nothing before the end can be taken afterwards. */
    byte[] take(long start, long end) {
        needed = (int) (end - base);
        return Arrays.copyOfRange(buffer, (int) (start - base), needed);
    }

    boolean endsWithLineBreak() {
        return lastByte == '\n';
    }

    @Override
    public int read(byte[] target, int offset, int most) throws IOException {
        int count = source.read(target, offset, most);
        if (count > 0) {
            makeRoom(count);
            System.arraycopy(target, offset, buffer, length, count);
            length += count;
            lastByte = target[offset + count - 1];
        }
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

    private void makeRoom(int count) throws IOException {
        if (length + count <= buffer.length) {
            return;
        }
        int kept = length - needed;
        int limit = MAX_RECORD_MEGABYTES << 20;
        if (kept > limit) {
            throw new IOException("It is larger than " + MAX_RECORD_MEGABYTES + " MB, the limit for one JSON record");
        }
        byte[] room = kept + count <= buffer.length
                ? buffer
                : new byte[Math.max(kept + count, Math.min(2 * buffer.length, limit + USUAL_CAPACITY))];
        System.arraycopy(buffer, needed, room, 0, kept);
        buffer = room;
        base += needed;
        length = kept;
        needed = 0;
    }
}
