package org.nifienrich.pipeline;

public enum Route {
    MATCHED,
    UNMATCHED,
    FAILURE
}
