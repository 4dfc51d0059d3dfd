package org.nifienrich.table;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.HeapSize;
import org.nifienrich.source.LookupException;

/** Max Table Size: counts the heap that one table's rows and first index take. */
public final class SizeLimit {
    public static final PropertyDescriptor PROPERTY = Descriptors.parsed(
                    "Max Table Size",
                    "The most heap that the rows and their indexes may take: a share of NiFi's heap, such as 25%,"
                            + " or a size, such as 2 GB. A larger table is refused.",
                    SizeLimit::parse)
            .required(true)
            .defaultValue("25%")
            .build();

    /** What the largest kind of index takes for each key of a row. */
    static final int INDEX_BYTES_PER_ROW = 44;

    private final String setting;
    private final long bytes;
    private final AtomicLong used = new AtomicLong();

    private SizeLimit(String setting, long bytes) {
        this.setting = setting;
        this.bytes = bytes;
    }

    /** A new count, which starts from nothing. */
    public static SizeLimit of(PropertyContext context) {
        return parse(context.getProperty(PROPERTY).getValue());
    }

    static SizeLimit parse(String written) {
        return new SizeLimit(written.strip(), HeapSize.parse(written));
    }

    /** Counts more bytes, or else throws and counts none. */
    public void reserve(long more) throws LookupException {
        if (used.addAndGet(more) > bytes) {
            release(more);
            throw tooLarge();
        }
    }

    public void release(long fewer) {
        used.addAndGet(-fewer);
    }

    public long room() {
        return bytes - used.get();
    }

    public LookupException tooLarge() {
        return LookupException.rejected(
                ("The table and its indexes need more than %s. Load fewer rows or columns, or raise Max Table Size and,"
                                + " if need be, NiFi's heap")
                        .formatted(this));
    }

    @Override
    public String toString() {
        return "Max Table Size, %s (%,d bytes)".formatted(setting, bytes);
    }
}
