package org.nifienrich.lookup;

import org.nifienrich.api.FieldType;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.source.Lookup;
import org.nifienrich.source.LookupException;

/** Where the records of one FlowFile ask. */
public interface Channel {
    Lookup lookup();

    /** Asks for each record that asks. The caller releases each of their answers. */
    Answers ask(KeyBlock keys);

    boolean gaveStaleAnswer();

    /** Says that its FlowFile has ended. It may be said again. */
    default void release() {}

    /** For a source that cannot be opened, and whose columns are therefore unknown. */
    static Channel failingWith(LookupException fault) {
        Ticket failed = new Ticket();
        failed.settle(fault);
        return new TicketChannel(() -> FieldType.Struct.FREE_FORM, (values, asker) -> failed);
    }
}
