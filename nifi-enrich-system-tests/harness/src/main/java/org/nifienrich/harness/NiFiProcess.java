package org.nifienrich.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.nifienrich.testing.ServerProcess;

/** NiFi's JVM, which can start again on the same repositories and ports. */
record NiFiProcess(ServerProcess server, List<String> command, Path log) {
    private static final String STARTED = "Started Application in";
    private static final Pattern OUTCOME = Pattern.compile(STARTED + "|Start(ing NiFi| Server) failed");

    void start() {
        int earlier = outcomes().size();
        server.start(command, () -> outcomes().get(earlier));
        if (!outcomes().getLast().equals(STARTED)) {
            server.kill();
            throw new IllegalStateException("NiFi did not start: see " + log);
        }
    }

    private List<String> outcomes() {
        return OUTCOME.matcher(NiFi.read(log))
                .results()
                .map(result -> result.group())
                .toList();
    }
}
