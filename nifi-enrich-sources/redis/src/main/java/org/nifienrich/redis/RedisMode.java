package org.nifienrich.redis;

import org.nifienrich.component.Described;

/** The property Mode. */
enum RedisMode implements Described {
    STANDALONE("Standalone", "One server, or one address that a proxy or a cloud service stands behind."),
    SENTINEL("Sentinel", "Connection String names sentinels, which say where the primary is."),
    CLUSTER("Cluster", "Connection String names some nodes of a cluster, which say where each key is.");

    private final Label label;

    RedisMode(String shown, String description) {
        label = new Label(shown, description);
    }

    @Override
    public Label label() {
        return label;
    }
}
