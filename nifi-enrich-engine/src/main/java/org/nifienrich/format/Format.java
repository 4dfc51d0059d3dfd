package org.nifienrich.format;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.Joiner;
import org.nifienrich.join.Match;
import org.nifienrich.join.Node;
import org.nifienrich.join.Run;
import org.nifienrich.value.InvalidValueException;

/** A Record Format. One thread uses an instance for several FlowFiles, so that it can reuse its plans. */
public interface Format {
    /** Each stream that the supplier gives starts at the beginning. */
    Input read(Supplier<InputStream> content, long size, Map<String, String> attributes) throws IOException;

    /** Whether the type of every result field must be known before the first record is written. */
    boolean needsTypes();

    /** The records of one FlowFile. They and the outputs stay usable after it is closed. */
    interface Input extends Closeable {
        @Nullable
        Node next() throws IOException;

        /** For records that go out as they came in. */
        Output unchanged(Supplier<OutputStream> target) throws IOException;

        /** Fails at once when the join cannot be written. */
        Output joined(Joiner joiner, Supplier<OutputStream> target) throws IOException, InvalidValueException;
    }

    /** Asks for its stream only once there is something to write, and leaves closing it to the caller. */
    interface Output {
        /**
         * Writes what one input record becomes.
         *
         * @param matches those of each child; an unchanged output ignores them
         * @throws InvalidValueException when this record cannot be written, of which nothing then has been
         */
        void write(Node record, List<List<Match>> matches) throws IOException, InvalidValueException;

        /** Writes records of a run as {@link #write} would, for as long as it can do so more quickly. Returns where it stopped. */
        default int append(Run run, int from, int to) throws IOException {
            return from;
        }

        boolean isEmpty();

        /** Completes the content and returns its attributes. */
        Map<String, String> finish() throws IOException;

        /** Releases the writer after a failure. It does nothing once the content is finished. */
        default void close() {}
    }
}
