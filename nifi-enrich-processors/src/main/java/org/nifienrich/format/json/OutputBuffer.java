package org.nifienrich.format.json;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Bytes that can still be changed. ByteArrayOutputStream's locks cost a tenth of a whole record's time. */
final class OutputBuffer extends OutputStream {
    private byte[] bytes = new byte[256];
    private int size;

    @Override
    public void write(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
    }

    int size() {
        return size;
    }

    void set(int position, char character) {
        bytes[position] = (byte) character;
    }

    void moveTo(OutputStream target) throws IOException {
        target.write(bytes, 0, size);
        size = 0;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
        }
    }
}
