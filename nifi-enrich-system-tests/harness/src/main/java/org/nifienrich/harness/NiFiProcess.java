package org.nifienrich.harness;

import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.nifienrich.testing.ServerProcess;

/** NiFi's JVM, which can start again on the same repositories and ports. */
record NiFiProcess(ServerProcess server, List<String> command, Path log) {
    void start() {
        int earlier = starts();
        try {
            server.start(command, () -> Validate.validState(starts() > earlier));
        } catch (IllegalStateException e) {
            server.kill();
            throw new IllegalStateException("NiFi did not start: see " + log, e);
        }
    }

    private int starts() {
        return StringUtils.countMatches(NiFi.read(log), "Started Application in");
    }
}
