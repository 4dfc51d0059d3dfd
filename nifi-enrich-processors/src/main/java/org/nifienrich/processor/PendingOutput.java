package org.nifienrich.processor;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;

/** An output that stays in memory while it is small, and beyond that goes to a child of its input. */
final class PendingOutput extends ThresholdingOutputStream {
    private static final int MEMORY_BYTES = 16 * 1024;

    private final ProcessSession session;
    private final FlowFile input;
    private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
    private OutputStream target = memory;
    private @Nullable FlowFile child;

    PendingOutput(ProcessSession session, FlowFile input) {
        super(MEMORY_BYTES);
        this.session = session;
        this.input = input;
    }

    @Override
    protected OutputStream getOutputStream() {
        return target;
    }

    @Override
    protected void thresholdReached() throws IOException {
        child = session.create(input);
        target = session.write(child);
        memory.writeTo(target);
    }

    boolean isInMemory() {
        return child == null;
    }

    /** Replaces the input's content, which costs NiFi a third of the provenance events that a child does. */
    FlowFile finishInPlace() {
        return session.write(input, memory::writeTo);
    }

    FlowFile finishAsChild() throws IOException {
        if (child == null) {
            thresholdReached();
        }
        target.close();
        return Objects.requireNonNull(child);
    }

    void discard() {
        IOUtils.closeQuietly(target);
        if (child != null) {
            session.remove(child);
        }
    }
}
