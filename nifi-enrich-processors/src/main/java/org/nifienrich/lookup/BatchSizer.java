package org.nifienrich.lookup;

/**
 * Learns how many keys one round trip can take. The size drops after a timeout or an answer that is too large. It doubles
 * again only while round trips stay well below the time and the bytes at which one failed.
 */
final class BatchSizer {
    private static final int HEADROOM = 4;
    private static final int SHRINK_AFTER_TIMEOUT = 16;

    private volatile int maxKeys = Integer.MAX_VALUE;
    private long nanosAtTimeout = Long.MAX_VALUE;
    private long bytesAtOverflow = Long.MAX_VALUE;

    int maxKeys() {
        return maxKeys;
    }

    synchronized void answered(int keys, long nanos, long bytes) {
        if (nanos < nanosAtTimeout / HEADROOM && bytes <= bytesAtOverflow / HEADROOM) {
            maxKeys = Math.max(maxKeys, 2 * keys);
        }
    }

    synchronized void overflowed(int keys, long bytes) {
        bytesAtOverflow = bytes == 0 ? bytesAtOverflow : bytes;
        maxKeys = Math.clamp(keys / HEADROOM, 1, maxKeys);
    }

    synchronized void timedOut(int keys, long nanos) {
        nanosAtTimeout = nanos;
        maxKeys = Math.clamp(keys / SHRINK_AFTER_TIMEOUT, 1, maxKeys);
    }
}
