package org.nifienrich.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A running NiFi: plain HTTP on loopback, with no login. Its folder is deleted when it is closed; its log is kept. */
public final class NiFi implements AutoCloseable {
    private final Path home;
    private final int port;
    private final @Nullable NiFiProcess process;
    private final Rest rest;

    NiFi(Path home, int port, @Nullable NiFiProcess process) {
        this.home = home;
        this.port = port;
        this.process = process;
        rest = new Rest(port);
    }

    public static Launch launch() {
        return new Launch();
    }

    /** A NiFi that another program has started in the given folder, and that closing leaves running. */
    public static NiFi attach(Path home) {
        Properties properties = new Properties();
        try (InputStream file = Files.newInputStream(home.resolve("conf/nifi.properties"))) {
            properties.load(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        int port = Integer.parseInt(properties.getProperty("nifi.web.http.port"));
        return new NiFi(home, port, null);
    }

    public Rest rest() {
        return rest;
    }

    public Path home() {
        return home;
    }

    public int port() {
        return port;
    }

    public String canvasAddress() {
        return "http://127.0.0.1:" + port + "/nifi/";
    }

    public List<String> logLinesWith(String... texts) {
        return read(Layout.log(port))
                .lines()
                .filter(line -> StringUtils.indexOfAny(line, texts) >= 0)
                .toList();
    }

    /** The top of the canvas. */
    public Group root() {
        return new Group(this, rest.get("/process-groups/root").get("id").asText());
    }

    /** The size of the pool that runs every processor's tasks; NiFi's default is 10. */
    public void setThreadPoolSize(int threads) {
        rest.put(
                "/controller/config",
                Map.of(
                        "revision", rest.revision("/controller/config"),
                        "component", Map.of("maxTimerDrivenThreadCount", threads)));
    }

    /** The bytes of heap in use after a full collection. */
    public long liveHeap() {
        jcmd("GC.run");
        JsonNode diagnostics = rest.get("/system-diagnostics");
        return diagnostics
                .at("/systemDiagnostics/aggregateSnapshot/usedHeapBytes")
                .asLong();
    }

    /** Each thread of NiFi's JVM, as its quoted name and then its stack. */
    public List<String> threads() {
        return Stream.of(jcmd("Thread.print").split("\\R\\R"))
                .filter(thread -> thread.startsWith("\""))
                .toList();
    }

    /** Runs a diagnostic command in NiFi's JVM, such as JFR.start, and returns what it prints. */
    public String jcmd(String... arguments) {
        List<String> command = new ArrayList<>(List.of(Layout.jdkProgram("jcmd"), String.valueOf(processId())));
        command.addAll(List.of(arguments));
        try {
            Process jcmd = new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(jcmd.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (jcmd.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long processId() {
        return Long.parseLong(read(home.resolve("pid")).strip());
    }

    /** Starts again after {@link #stop} or {@link #kill}, with the flow and the queues that it had. */
    public void start() {
        owned().start();
    }

    public void stop() {
        owned().server().stop();
    }

    /** Ends NiFi as a crash would. */
    public void kill() {
        owned().server().kill();
    }

    @Override
    public void close() {
        if (process != null) {
            process.server().close();
        }
    }

    static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private NiFiProcess owned() {
        return Objects.requireNonNull(process, "An attached NiFi is stopped and started by the program that owns it");
    }
}
