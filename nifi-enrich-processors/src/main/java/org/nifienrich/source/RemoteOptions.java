package org.nifienrich.source;

import java.time.Duration;
import java.util.OptionalInt;
import org.nifienrich.value.EpochUnit;

/**
 * The shared properties that a remote source itself must honour.
 *
 * @param batchSize empty where the user left Batch Size to the source
 */
public record RemoteOptions(
        OptionalInt batchSize, int maxConcurrentLookups, Duration requestTimeout, EpochUnit epochUnit) {}
