package org.nifienrich.avro;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.ContentException;
import org.nifienrich.value.RecordWeight;

/**
 * Reads the header and the blocks of a container file. Avro's own reader takes a file that is cut short for a complete
 * one, and allocates whatever size a block claims.
 */
public final class Container implements Closeable {
    private static final byte[] NO_BYTES = {};
    private static final int BUFFER_BYTES = 64 * 1024;
    /** Records with no fields take no bytes, so a block's size alone cannot bound their number. */
    private static final int MAX_EMPTY_RECORDS = 1 << 20;
    /** Heap for one entry of the metadata, beside its bytes. */
    private static final int ENTRY_BYTES = 100;

    private final long size;
    private final Map<String, byte[]> metadata = new LinkedHashMap<>();
    private final byte[] sync;
    private final Codec codec;
    private final InputStream content;
    private final BinaryDecoder decoder;
    private AvroCursor block = new AvroCursor(NO_BYTES, 0);
    private long leftInBlock;

    /** The bytes of some records, unpacked. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Block(long records, byte[] bytes) {}

    public Container(InputStream source, long size) throws IOException {
        this.size = size;
        content = new BufferedInputStream(source, Math.clamp(size, 1, BUFFER_BYTES));
        decoder = DecoderFactory.get().directBinaryDecoder(content, null);
        if (!Arrays.equals(content.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
            throw new ContentException("It is not an Avro container file. Avro without an embedded schema needs a"
                    + " Record Reader, as under Reader and Writer");
        }
        readMetadata();
        sync = readExactly(DataFileConstants.SYNC_SIZE);
        byte[] name = metadata.get(DataFileConstants.CODEC);
        codec = name == null ? Codec.NULL : Codec.named(new String(name, StandardCharsets.UTF_8));
    }

    static ContentException corrupt(String what) {
        return new ContentException("The Avro file is corrupt: " + what);
    }

    public Map<String, byte[]> metadata() {
        return metadata;
    }

    public Codec codec() {
        return codec;
    }

    public byte[] sync() {
        return sync;
    }

    /** The schema as it is written. */
    public byte[] schemaText() throws ContentException {
        byte[] text = metadata.get(DataFileConstants.SCHEMA);
        if (text == null) {
            throw corrupt("its header has no schema");
        }
        return text;
    }

    /** A cursor at the next record, which the caller must pass over. It is null after the last one. */
    public @Nullable AvroCursor nextRecord() throws IOException {
        while (leftInBlock == 0) {
            if (!block.isAtEnd()) {
                throw corrupt("a block has more bytes than its records");
            }
            block = new AvroCursor(NO_BYTES, 0);
            Block next = nextBlock();
            if (next == null) {
                return null;
            }
            block = new AvroCursor(next.bytes(), 0);
            leftInBlock = next.records();
        }
        leftInBlock--;
        return block;
    }

    private @Nullable Block nextBlock() throws IOException {
        content.mark(1);
        if (content.read() < 0) {
            return null;
        }
        content.reset();
        long records = readLong();
        byte[] packed = readExactly(readLong());
        if (!Arrays.equals(readExactly(sync.length), sync)) {
            throw corrupt("a block does not end with the file's marker");
        }
        byte[] bytes = unpack(packed);
        if (records < 0 || records > Math.max(bytes.length, MAX_EMPTY_RECORDS)) {
            throw corrupt("a block claims " + records + " records in " + bytes.length + " bytes");
        }
        return new Block(records, bytes);
    }

    private byte[] unpack(byte[] packed) throws ContentException {
        try {
            return codec.unpack(packed);
        } catch (ContentException tooLarge) {
            throw tooLarge;
        } catch (IOException e) {
            throw corrupt("a block cannot be unpacked with " + codec + " (" + e.getMessage() + ")");
        }
    }

    private void readMetadata() throws IOException {
        long held = 0;
        for (long count = readLong(); count != 0; count = readLong()) {
            if (count < 0) {
                // The entries' size in bytes follows, for a reader that skips them.
                readLong();
            }
            for (long left = Math.abs(count); left > 0; left--) {
                byte[] name = readExactly(readLong());
                byte[] value = readExactly(readLong());
                held += ENTRY_BYTES + name.length + value.length;
                if (held > RecordWeight.MAX_BYTES / 4) {
                    throw RecordWeight.tooLarge("an Avro file's header", RecordWeight.MAX_BYTES / 4);
                }
                metadata.put(new String(name, StandardCharsets.UTF_8), value);
            }
        }
    }

    private long readLong() throws IOException {
        try {
            return decoder.readLong();
        } catch (EOFException e) {
            throw cutShort();
        } catch (InvalidNumberEncodingException e) {
            throw corrupt("a length is not a number");
        }
    }

    private byte[] readExactly(long length) throws IOException {
        if (length < 0 || length > size) {
            throw new ContentException("The Avro file is cut short or corrupt: a part of it claims " + length
                    + " bytes, and the whole has " + size);
        }
        Codec.requireFits(length);
        byte[] bytes = new byte[(int) length];
        if (content.readNBytes(bytes, 0, bytes.length) < length) {
            throw cutShort();
        }
        return bytes;
    }

    private static ContentException cutShort() {
        return new ContentException("The Avro file is cut short");
    }

    @Override
    public void close() throws IOException {
        content.close();
    }
}
