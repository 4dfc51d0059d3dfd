package org.nifienrich.table.flat;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Bytes of a fixed length, in the heap or in a mapped file, which serve as an array of longs or of ints. A buffer holds
 * at most 2 GB, so they are in chunks of one size. Only whoever builds it writes to it, before others see it.
 */
public final class Flat {
    /** The chunks of a mapped file, and of an array whose length is known beforehand, have 1 GB. */
    private static final int LARGE_CHUNK_BITS = 30;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final ByteBuffer[] chunks;

    /** The chunks' arrays, which are read in half the time of their buffers; null for a file. */
    private final byte @Nullable [][] arrays;

    /** The only array, where there is just one. */
    private final byte @Nullable [] whole;

    private final int chunkBits;
    private final int mask;
    private final long length;

    @FunctionalInterface
    public interface Chunks<E extends Exception> {
        ByteBuffer at(long start, int length) throws E;
    }

    Flat(List<ByteBuffer> chunks, int chunkBits, long length) {
        this.chunks = chunks.toArray(ByteBuffer[]::new);
        this.chunkBits = chunkBits;
        this.mask = (1 << chunkBits) - 1;
        this.length = length;
        arrays = chunks.stream().allMatch(ByteBuffer::hasArray)
                ? chunks.stream().map(ByteBuffer::array).toArray(byte[][]::new)
                : null;
        whole = arrays != null && arrays.length == 1 ? arrays[0] : null;
    }

    public static <E extends Exception> Flat of(long length, Chunks<E> source) throws E {
        List<ByteBuffer> chunks = new ArrayList<>();
        for (long start = 0; start < length; start += 1L << LARGE_CHUNK_BITS) {
            chunks.add(source.at(start, (int) Math.min(length - start, 1L << LARGE_CHUNK_BITS))
                    .order(ByteOrder.LITTLE_ENDIAN));
        }
        return new Flat(chunks, LARGE_CHUNK_BITS, length);
    }

    /** In bytes. */
    public long length() {
        return length;
    }

    public boolean isEmpty() {
        return length == 0;
    }

    public long longCount() {
        return length / Long.BYTES;
    }

    public int intCount() {
        return (int) (length / Integer.BYTES);
    }

    public long longAt(long index) {
        long at = index * Long.BYTES;
        if (whole != null) {
            return (long) LONGS.get(whole, (int) at);
        }
        return arrays != null
                ? (long) LONGS.get(arrays[(int) (at >>> chunkBits)], placeInChunk(at))
                : chunkOf(at).getLong(placeInChunk(at));
    }

    public void setLong(long index, long value) {
        long at = index * Long.BYTES;
        chunkOf(at).putLong(placeInChunk(at), value);
    }

    public int intAt(long index) {
        long at = index * Integer.BYTES;
        return whole != null ? (int) INTS.get(whole, (int) at) : chunkOf(at).getInt(placeInChunk(at));
    }

    public void setInt(long index, int value) {
        long at = index * Integer.BYTES;
        chunkOf(at).putInt(placeInChunk(at), value);
    }

    public long[] toLongs() {
        return LongStream.range(0, longCount()).map(this::longAt).toArray();
    }

    /** CRC32C. */
    public long checksum() {
        CRC32C sum = new CRC32C();
        for (ByteBuffer chunk : chunks) {
            sum.update(chunk.duplicate());
        }
        return sum.getValue();
    }

    /** Brings the bytes at these places into the CPU's cache. The shorter a loop is, the more of its waits overlap. */
    void touch(long[] places) {
        long last = length - 1;
        int sum = 0;
        if (whole != null) {
            for (long place : places) {
                sum += whole[Math.min((int) place, whole.length - 1)];
            }
        } else if (arrays != null) {
            for (long place : places) {
                long at = Math.min(place, last);
                sum += arrays[(int) (at >>> chunkBits)][placeInChunk(at)];
            }
        } else {
            for (long place : places) {
                long at = Math.min(place, last);
                sum += chunkOf(at).get(placeInChunk(at));
            }
        }
        if (sum == Integer.MIN_VALUE) {
            // This never happens, but the compiler cannot know that, and so keeps the reads.
            throw new AssertionError();
        }
    }

    /** Null unless all the bytes are in one array. */
    byte @Nullable [] whole() {
        return whole;
    }

    /** The array that has this byte; null for a file. */
    byte @Nullable [] arrayOf(long at) {
        return whole != null || arrays == null ? whole : arrays[(int) (at >>> chunkBits)];
    }

    private ByteBuffer chunkOf(long at) {
        return chunks[(int) (at >>> chunkBits)];
    }

    int placeInChunk(long at) {
        return (int) at & mask;
    }

    byte[] copy(long start, int count) {
        byte[] copy = new byte[count];
        copy(start, count, copy, 0);
        return copy;
    }

    void copy(long start, int count, byte[] target, int from) {
        for (int done = 0; done < count; ) {
            int place = placeInChunk(start + done);
            int piece = Math.min(count - done, mask + 1 - place);
            chunkOf(start + done).get(place, target, from + done, piece);
            done += piece;
        }
    }

    /** Lets go of the chunks that end by this place, which must not be read again. */
    void forget(long from, long to) {
        for (int chunk = (int) (from >>> chunkBits); arrays != null && chunk < to >>> chunkBits; chunk++) {
            arrays[chunk] = new byte[0];
            chunks[chunk] = ByteBuffer.wrap(arrays[chunk]);
        }
    }
}
