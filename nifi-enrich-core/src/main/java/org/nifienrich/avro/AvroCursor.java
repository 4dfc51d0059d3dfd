package org.nifienrich.avro;

import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.avro.Schema;

/**
 * A position in Avro's binary encoding. Unlike Avro's own decoder, it tells where each value ends, and checks what it
 * passes over, since those bytes go out as they are. It throws UncheckedIOException at bytes that the schema forbids.
 */
public final class AvroCursor {
    private static final int BITS_PER_BYTE = 7;

    private final byte[] bytes;
    private int position;

    public AvroCursor(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int position() {
        return position;
    }

    boolean isAtEnd() {
        return position == bytes.length;
    }

    /** Lengths and the indexes of unions mostly take one byte. */
    public long readLong() {
        if (position < bytes.length && bytes[position] >= 0) {
            long zigzag = bytes[position++];
            return (zigzag >>> 1) ^ -(zigzag & 1);
        }
        return readLongerNumber();
    }

    private long readLongerNumber() {
        long zigzag = 0;
        int at = position;
        for (int shift = 0; shift < Long.SIZE && at < bytes.length; shift += BITS_PER_BYTE) {
            byte next = bytes[at++];
            zigzag |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                position = at;
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw mismatch();
    }

    public String readString() {
        int start = advance(readLong());
        return new String(bytes, start, position - start, StandardCharsets.UTF_8);
    }

    /** The branch that a union takes here. Any other schema is its own. */
    public Schema readBranch(Schema schema) {
        if (schema.getType() != Schema.Type.UNION) {
            return schema;
        }
        List<Schema> branches = schema.getTypes();
        return branches.get(readIndex(branches.size()));
    }

    int readIndex(int choices) {
        long index = readLong();
        if (index < 0 || index >= choices) {
            throw mismatch();
        }
        return (int) index;
    }

    /** Has the reader take each item of the array or map that starts here. */
    public void forEachItem(Runnable reader) {
        for (long count = readItemCount(); count > 0; count = readItemCount()) {
            for (; count > 0; count--) {
                reader.run();
            }
        }
    }

    /** How many items of an array or a map come next; 0 at its end. */
    private long readItemCount() {
        long count = readLong();
        if (count < 0) {
            // Their size in bytes follows, for a reader that trusts it.
            readLong();
        }
        if (count == Long.MIN_VALUE) {
            throw mismatch();
        }
        return Math.abs(count);
    }

    void moveTo(int other) {
        position = other;
    }

    public void skip(Schema declared) {
        Schema schema = readBranch(declared);
        switch (schema.getType()) {
            case STRING, BYTES -> advance(readLong());
            case LONG -> readLong();
            case INT -> {
                long number = readLong();
                if (number != (int) number) {
                    throw mismatch();
                }
            }
            case DOUBLE -> advance(Double.BYTES);
            case FLOAT -> advance(Float.BYTES);
            case BOOLEAN -> {
                // Readers disagree on what any other byte means.
                if ((bytes[advance(1)] & ~1) != 0) {
                    throw mismatch();
                }
            }
            case FIXED -> advance(schema.getFixedSize());
            case ENUM -> readIndex(schema.getEnumSymbols().size());
            case RECORD -> {
                for (Schema.Field field : schema.getFields()) {
                    skip(field.schema());
                }
            }
            case ARRAY -> skipItems(schema.getElementType(), false);
            case MAP -> skipItems(schema.getValueType(), true);
            case NULL, UNION -> {}
        }
    }

    private void skipItems(Schema item, boolean named) {
        for (long count = readItemCount(); count > 0; count = readItemCount()) {
            // Items that take no bytes can be claimed in any number, and passing over one passes over all.
            for (int before = -1; count > 0 && position > before; count--) {
                before = position;
                if (named) {
                    advance(readLong());
                }
                skip(item);
            }
        }
    }

    /** Passes over some bytes, and returns where they start. */
    int advance(long length) {
        if (length < 0 || length > bytes.length - position) {
            throw mismatch();
        }
        int start = position;
        position += (int) length;
        return start;
    }

    private static UncheckedIOException mismatch() {
        return new UncheckedIOException(Container.corrupt("a record does not fit the schema"));
    }
}
