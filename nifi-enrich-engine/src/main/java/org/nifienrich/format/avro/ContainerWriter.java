package org.nifienrich.format.avro;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;
import org.nifienrich.avro.Container;
import org.nifienrich.format.bytes.OutputBuffer;

/**
 * Writes a container file with its input's codec and metadata. Records are encoded straight into its block, whereas Avro's own
 * writer copies each one three times and takes a lock for it.
 */
final class ContainerWriter {
    private final Container input;
    private final Schema schema;
    private final Supplier<OutputStream> target;
    private final OutputBuffer block = new OutputBuffer();
    private @Nullable BinaryEncoder file;
    private long inBlock;
    private long count;

    ContainerWriter(Container input, Schema schema, Supplier<OutputStream> target) {
        this.input = input;
        this.schema = schema;
        this.target = target;
    }

    OutputBuffer block() {
        return block;
    }

    /** Says that one more whole record is in the block. */
    void endRecord() throws IOException {
        inBlock++;
        count++;
        if (block.size() >= DataFileConstants.DEFAULT_SYNC_INTERVAL
                || inBlock == DataFileConstants.DEFAULT_SYNC_INTERVAL) {
            flush();
        }
    }

    long count() {
        return count;
    }

    void flush() throws IOException {
        BinaryEncoder encoder = file == null ? begin() : file;
        file = encoder;
        if (inBlock > 0) {
            ByteBuffer packed = input.codec().pack(ByteBuffer.wrap(block.reserve(0), 0, block.size()));
            encoder.writeLong(inBlock);
            encoder.writeBytes(packed.array(), packed.arrayOffset() + packed.position(), packed.remaining());
            encoder.writeFixed(input.sync());
            block.setSize(0);
            inBlock = 0;
        }
        encoder.flush();
    }

    private BinaryEncoder begin() throws IOException {
        Map<String, byte[]> metadata = new LinkedHashMap<>(input.metadata());
        metadata.keySet().removeIf(DataFileWriter::isReservedMeta);
        metadata.put(DataFileConstants.SCHEMA, schema.toString().getBytes(StandardCharsets.UTF_8));
        metadata.put(DataFileConstants.CODEC, input.codec().toString().getBytes(StandardCharsets.UTF_8));
        BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(target.get(), null);
        encoder.writeFixed(DataFileConstants.MAGIC);
        encoder.setItemCount(metadata.size());
        for (Map.Entry<String, byte[]> entry : metadata.entrySet()) {
            encoder.writeString(entry.getKey());
            encoder.writeBytes(entry.getValue());
        }
        encoder.writeMapEnd();
        encoder.writeFixed(input.sync());
        return encoder;
    }
}
