package org.nifienrich.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.CRC32;
import org.apache.avro.file.BZip2Codec;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.XZCodec;
import org.apache.avro.file.ZstandardCodec;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.nifienrich.value.ContentException;
import org.nifienrich.value.RecordWeight;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.Snappy;

/** How a file's blocks are compressed. Avro's own codecs unpack a block whatever its size, so only packing uses them. */
public enum Codec {
    NULL,
    DEFLATE,
    SNAPPY,
    BZIP2,
    XZ,
    ZSTANDARD;

    /** Enough for xz's highest level. */
    private static final int XZ_MEMORY_KILOBYTES = 66 * 1024;
    /** The usual level takes 94 MB of heap for each block, and gains nothing on blocks as small as Avro's. */
    private static final int XZ_LEVEL = 1;

    static Codec named(String name) throws ContentException {
        return Arrays.stream(values())
                .filter(codec -> codec.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new ContentException("Its Avro codec is none of " + Arrays.toString(values())));
    }

    public ByteBuffer pack(ByteBuffer block) throws IOException {
        return switch (this) {
            case NULL -> block;
            case DEFLATE -> deflate(block);
            case SNAPPY -> packSnappy(block);
            case BZIP2 -> new BZip2Codec().compress(block);
            case XZ -> new XZCodec(XZ_LEVEL).compress(block);
            case ZSTANDARD -> new ZstandardCodec(CodecFactory.DEFAULT_ZSTANDARD_LEVEL, false, false).compress(block);
        };
    }

    byte[] unpack(byte[] packed) throws IOException {
        InputStream bytes = new ByteArrayInputStream(packed);
        return switch (this) {
            case NULL -> packed;
            case DEFLATE -> readAll(new DeflateCompressorInputStream(bytes, withoutHeader()));
            case SNAPPY -> unpackSnappy(packed);
            case BZIP2 -> readAll(new BZip2CompressorInputStream(bytes));
            case XZ -> readAll(new XZInputStream(bytes, XZ_MEMORY_KILOBYTES));
            case ZSTANDARD -> readAll(new ZstdInputStreamNoFinalizer(bytes));
        };
    }

    static void requireFits(long blockBytes) throws ContentException {
        if (blockBytes > RecordWeight.MAX_BYTES) {
            throw RecordWeight.tooLarge("one Avro block", RecordWeight.MAX_BYTES);
        }
    }

    /** Avro's own codec leaves its native memory to the garbage collector, which does not know how much that is. */
    private static ByteBuffer deflate(ByteBuffer block) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream packing = new DeflateCompressorOutputStream(packed, withoutHeader())) {
            packing.write(block.array(), block.arrayOffset() + block.position(), block.remaining());
        }
        return ByteBuffer.wrap(packed.toByteArray());
    }

    private static DeflateParameters withoutHeader() {
        DeflateParameters parameters = new DeflateParameters();
        parameters.setWithZlibHeader(false);
        return parameters;
    }

    private static byte[] readAll(InputStream unpacking) throws IOException {
        try (unpacking) {
            byte[] block = unpacking.readNBytes(RecordWeight.MAX_BYTES + 1);
            requireFits(block.length);
            return block;
        }
    }

    /** Avro puts a checksum after the compressed bytes. Its own codec for this is not public. */
    private static ByteBuffer packSnappy(ByteBuffer block) throws IOException {
        byte[] packed = new byte[Snappy.maxCompressedLength(block.remaining()) + Integer.BYTES];
        int length =
                Snappy.compress(block.array(), block.arrayOffset() + block.position(), block.remaining(), packed, 0);
        return ByteBuffer.wrap(packed, 0, length + Integer.BYTES).putInt(length, checksumOf(block));
    }

    private static int checksumOf(ByteBuffer block) {
        CRC32 checksum = new CRC32();
        checksum.update(block);
        return (int) checksum.getValue();
    }

    private static byte[] unpackSnappy(byte[] packed) throws IOException {
        int length = packed.length - Integer.BYTES;
        if (length < 1) {
            throw new IOException("The block has no checksum");
        }
        int size = Snappy.uncompressedLength(packed, 0, length);
        requireFits(Integer.toUnsignedLong(size));
        byte[] block = new byte[size];
        Snappy.uncompress(packed, 0, length, block, 0);
        if (checksumOf(ByteBuffer.wrap(block)) != ByteBuffer.wrap(packed).getInt(length)) {
            throw new IOException("The checksum is wrong");
        }
        return block;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
