package org.nifienrich.processor;

import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.FlowFileFilter;

/** Takes FlowFiles for one trigger until there are enough to share batches. It turns none back, which could reorder them. */
final class SmallOnesTogether implements FlowFileFilter {
    private static final int ENOUGH_FLOWFILES = 1000;
    private static final long ENOUGH_BYTES = 4L << 20;

    private int flowFiles;
    private long bytes;

    @Override
    public FlowFileFilterResult filter(FlowFile flowFile) {
        flowFiles++;
        bytes += flowFile.getSize();
        return flowFiles < ENOUGH_FLOWFILES && bytes < ENOUGH_BYTES
                ? FlowFileFilterResult.ACCEPT_AND_CONTINUE
                : FlowFileFilterResult.ACCEPT_AND_TERMINATE;
    }
}
