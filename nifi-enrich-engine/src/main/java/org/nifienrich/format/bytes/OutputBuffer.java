package org.nifienrich.format.bytes;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.Supplier;
import org.nifienrich.value.Words;

/** Gathers small writes. ByteArrayOutputStream's locks would cost a tenth of a whole record's time. */
public final class OutputBuffer extends OutputStream {
    private static final int FULL = 64 * 1024;

    private byte[] bytes = new byte[256];
    private int size;

    @Override
    public void write(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    @Override
    public void write(byte[] source) {
        write(source, 0, source.length);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
    }

    public void write(Label label) {
        size = put(label, reserve(label.length + 2 * Long.BYTES), size);
    }

    /**
     * Writes a label, the bytes, and one more byte unless that is zero. If the bytes hold a control character, a quote or one other
     * byte, it writes nothing and returns false.
     */
    public boolean writeIfPlain(Label label, byte[] source, int start, int end, int other, int closing) {
        byte[] room = reserve(label.length + end - start + 2 * Long.BYTES);
        int shift = put(label, room, size) - start;
        if (!copyIfPlain(source, start, end, other, room, shift)) {
            return false;
        }
        room[end + shift] = (byte) closing;
        size = end + shift + (closing == 0 ? 0 : 1);
        return true;
    }

    /** Most text has at most two words, for which the setup of a loop would cost more than the work. */
    private static boolean copyIfPlain(byte[] source, int start, int end, int other, byte[] room, int shift) {
        if (end - start > 2 * Long.BYTES || start + 2 * Long.BYTES > source.length) {
            System.arraycopy(source, start, room, start + shift, end - start);
            return Words.isPlain(source, start, end, other, 0);
        }
        long first = Words.at(source, start);
        long second = Words.at(source, start + Long.BYTES);
        Words.put(room, start + shift, first);
        Words.put(room, start + shift + Long.BYTES, second);
        int plain = Words.before(Words.stops(first, other));
        return plain + (plain >>> 3) * Words.before(Words.stops(second, other)) >= end - start;
    }

    private static int put(Label label, byte[] room, int at) {
        Words.put(room, at, label.first);
        Words.put(room, at + Long.BYTES, label.second);
        if (label.length > 2 * Long.BYTES) {
            System.arraycopy(label.rest, 0, room, at + 2 * Long.BYTES, label.rest.length);
        }
        return at + label.length;
    }

    /** Writes a part of the input, and passes the bytes on once there are enough. A large part is not copied. */
    public void copy(byte[] source, int start, int end, Supplier<OutputStream> target) throws IOException {
        if (end - start < FULL) {
            write(source, start, end - start);
            drainIfFull(target);
        } else {
            drainTo(target.get());
            target.get().write(source, start, end - start);
        }
    }

    public void drainIfFull(Supplier<OutputStream> target) throws IOException {
        if (size >= FULL) {
            drainTo(target.get());
        }
    }

    public void drainTo(OutputStream target) throws IOException {
        target.write(bytes, 0, size);
        size = 0;
    }

    public int size() {
        return size;
    }

    /** Makes room for an encoder that writes into the array itself, from {@link #size} on. */
    public byte[] reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
        }
        return bytes;
    }

    /** Takes in what an encoder has written, or drops the last bytes. */
    public void setSize(int newSize) {
        size = newSize;
    }
}
