package org.nifienrich.avro;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CodecTest {
    private static final OperatingSystemMXBean PROCESS =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    /** A block this small makes little garbage, so the collector seldom comes to free what a codec has left. */
    @ParameterizedTest
    @EnumSource(names = {"DEFLATE", "SNAPPY", "ZSTANDARD"})
    void aNativeCodecFreesItsMemoryAfterEachBlock(Codec codec) throws IOException {
        byte[] block = "one small record".getBytes(StandardCharsets.UTF_8);
        long before = PROCESS.getCommittedVirtualMemorySize();
        long peak = before;
        for (int count = 0; count < 5000; count++) {
            ByteBuffer packed = codec.pack(ByteBuffer.wrap(block));
            assertThat(codec.unpack(Arrays.copyOfRange(packed.array(), packed.position(), packed.limit())))
                    .isEqualTo(block);
            peak = Math.max(peak, PROCESS.getCommittedVirtualMemorySize());
        }
        // A new thread of the JVM may also reserve memory meanwhile. A codec that leaks gains about 1,000 MB.
        assertThat((peak - before) >> 20).as("megabytes gained").isLessThan(600);
    }
}
