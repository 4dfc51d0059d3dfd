package org.nifienrich.processor;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;
import org.nifienrich.pipeline.Backlog;
import org.nifienrich.pipeline.Content;

/** Takes FlowFiles from a session, one by one, until there are enough to share batches. */
final class SessionBacklog implements Backlog {
    static final int ENOUGH_FLOWFILES = 1000;
    private static final long ENOUGH_BYTES = 4L << 20;

    private final ProcessSession session;
    private final int maxFlowFiles;
    private final boolean readsContent;
    private final Function<Map<String, String>, String> nameOfSource;
    private final List<SessionContent> taken = new ArrayList<>();
    private final CopyLimit copyLimit = new CopyLimit();
    private long bytes;

    SessionBacklog(
            ProcessSession session,
            int maxFlowFiles,
            boolean readsContent,
            Function<Map<String, String>, String> nameOfSource) {
        this.session = session;
        this.maxFlowFiles = maxFlowFiles;
        this.readsContent = readsContent;
        this.nameOfSource = nameOfSource;
    }

    @Override
    public @Nullable Content next() {
        FlowFile flowFile = taken.size() < maxFlowFiles && bytes < ENOUGH_BYTES ? session.get() : null;
        if (flowFile == null) {
            return null;
        }
        bytes += readsContent ? flowFile.getSize() : 0;
        taken.add(new SessionContent(session, flowFile, nameOfSource, copyLimit));
        return taken.getLast();
    }

    CopyLimit copyLimit() {
        return copyLimit;
    }

    List<SessionContent> taken() {
        return taken;
    }
}
