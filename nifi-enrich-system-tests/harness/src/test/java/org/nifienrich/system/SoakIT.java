package org.nifienrich.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowService;
import org.nifienrich.harness.NiFi;
import org.nifienrich.harness.Wait;
import org.nifienrich.testing.PostgresServer;
import org.nifienrich.testing.ServerProcess;
import org.nifienrich.testing.WebReply;

/** Rounds of faults under load in each format, then a crash of NiFi. The system property soak.records makes it longer. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It counts sockets in /proc")
class SoakIT {
    private static final int RECORDS = Integer.getInteger("soak.records", 150_000);
    private static final int ROUNDS = Math.max(3, RECORDS / 250_000);
    private static final int FEEDS_IN_A_ROUND = 10;
    private static final Map<String, List<Stage>> STAGES_BY_FORMAT = Map.of(
            "JSON", List.of(Stage.CSV, Stage.DATABASE_TABLE, Stage.DATABASE, Stage.HTTP, Stage.OPENAPI),
            "CSV", List.of(Stage.CSV, Stage.DATABASE, Stage.PAGED),
            "Avro", List.of(Stage.CSV, Stage.DATABASE, Stage.PAGED));
    private static final int FILES_IN_A_FEED =
            Math.ceilDiv(RECORDS, STAGES_BY_FORMAT.size() * ROUNDS * FEEDS_IN_A_ROUND * 1000);
    private static final WebReply STALL = WebReply.status(504).after(Duration.ofSeconds(20));

    /** Three processors with four tasks each, and a table, share these. */
    private static final int DATABASE_CONNECTIONS = 3;

    /** Those that the test itself may have open to NiFi's REST API. */
    private static final int OWN_SOCKETS = 4;

    private static final Pattern OUR_THREADS = Pattern.compile("(?i)enrich|idle-connection-evictor");
    /** Max Concurrent Lookups of each remote processor, two for each HTTP client, one for each table, and the Shared Cache's. */
    private static final int OUR_THREADS_AT_MOST = 3 * 4 + 4 * 16 + 4 * 2 + 4 + 3 * (16 + 4);

    private Sources sources;
    private final Map<String, Chain> chains = new TreeMap<>();

    private record Usage(long heapMegabytes, int ourThreads, int otherThreads, int databaseConnections) {}

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void losesNothingAndLeaksNothing(@TempDir Path folder) throws Exception {
        try (PostgresServer database = PostgresServer.startPrivate();
                Sources opened = new Sources(database, folder);
                NiFi nifi = NiFi.launch().keptOnLoopback().heap("512m").start()) {
            sources = opened;
            nifi.setThreadPoolSize(48);
            sources.sharePool(nifi.root().build(), DATABASE_CONNECTIONS);
            nifi.root().enableServices();
            STAGES_BY_FORMAT.forEach((format, stages) ->
                    chains.put(format, new Chain(nifi.root().createGroup(format), sources, format, stages)));
            enrichers(Stage.values()).forEach(enricher -> enricher.concurrentTasks(4));
            setUpToBeLeftRunning(nifi, folder);
            eachChain(chain -> chain.group().start());

            long socketsAtStart = sockets(nifi);
            List<Usage> usage = new ArrayList<>();
            for (int round = 1; round <= ROUNDS; round++) {
                sources.publishCsv(round);
                restartUnderLoad(database);
                throttleAndStall();
                terminateBlockedTasks();
                stopAndStartUnderLoad();
                eachChain(Chain::awaitAll);
                usage.add(measure(nifi));
                System.out.println("Soak round " + round + " of " + ROUNDS + ": " + usage.getLast());
            }
            // An HTTP pool closes its connections once they have been idle for half a minute.
            Wait.until("the pools to drain", () -> sockets(nifi), open -> open <= socketsAtStart + OWN_SOCKETS);
            crash(nifi);
            eachChain(Chain::finish);

            chains.forEach((format, chain) -> System.out.println("Soak records in " + format + ": " + chain.tally()));
            assertThat(chains.values().stream()
                            .flatMap(chain -> chain.tally().values().stream())
                            .mapToInt(Integer::intValue)
                            .sum())
                    .isGreaterThanOrEqualTo(RECORDS);
            assertThat(failures(Stage.CSV) + failures(Stage.DATABASE_TABLE)).isZero();
            eachChain(chain -> assertThat(chain.editions()).hasSizeGreaterThanOrEqualTo(ROUNDS));
            assertFlat(usage.getFirst(), usage.getLast());
        }
    }

    private void setUpToBeLeftRunning(NiFi nifi, Path folder) {
        int port = ServerProcess.freePort();
        nifi.root().build().mapCacheServer(port).enable();
        FlowService cache = nifi.root().build().mapCacheClient(port);
        cache.enable();
        // Entries expire quickly, so that the API's faults are still met.
        enrichers(Stage.OPENAPI, Stage.PAGED)
                .forEach(enricher ->
                        enricher.set(Map.of("Cache Size", 100, "Cache Expiration", "2 secs", "Shared Cache", cache)));
        enrichers(Stage.PAGED)
                .forEach(enricher -> enricher.set(Map.of("On Error", "Continue", "Error Field", Chain.ERROR_FIELD)));
        for (String format : List.of("CSV", "Avro")) {
            chains.get(format)
                    .group()
                    .service("CsvLookupTable")
                    .set(Map.of("Storage Directory", folder.resolve("tables")));
        }
    }

    /** One feed. */
    private void restartUnderLoad(PostgresServer database) throws SQLException {
        int before = failures(Stage.DATABASE);
        try (Connection lock = blockTheDatabase()) {
            database.kill();
        }
        Wait.until("the outage to show", () -> failures(Stage.DATABASE), failures -> failures > before);
        database.start();
    }

    /** Two feeds. */
    private void throttleAndStall() {
        spoilCalls(8, WebReply.status(429).withHeader("Retry-After", "1"));
        spoilCalls(4, STALL);
        eachChain(Chain::awaitAll);
    }

    /** Two feeds. */
    private void terminateBlockedTasks() throws SQLException {
        try (Connection lock = blockTheDatabase()) {
            enrichers(Stage.DATABASE).forEach(FlowProcessor::terminate);
        }
        enrichers(Stage.DATABASE).forEach(FlowProcessor::start);
        spoilCalls(4, STALL);
        for (FlowProcessor enricher : enrichers(Stage.HTTP, Stage.OPENAPI, Stage.PAGED)) {
            enricher.terminate();
            enricher.start();
        }
    }

    /** Five feeds. */
    private void stopAndStartUnderLoad() {
        eachChain(chain -> chain.feed(5 * FILES_IN_A_FEED));
        for (Consumer<FlowProcessor> stop : List.<Consumer<FlowProcessor>>of(
                FlowProcessor::terminate, FlowProcessor::stop, FlowProcessor::terminate)) {
            for (FlowProcessor enricher : enrichers(Stage.values())) {
                stop.accept(enricher);
                enricher.start();
            }
        }
    }

    /** GetFile and PutFile may repeat a file after a crash, so they are stopped first; the enrichers are at work. */
    private void crash(NiFi nifi) throws SQLException {
        eachChain(chain -> chain.writers().forEach(FlowProcessor::stop));
        spoilCalls(4, STALL);
        try (Connection lock = blockTheDatabase()) {
            // An idle GetFile looks only once a second, so the faults above may have been met by other chains alone.
            eachChain(chain -> Wait.until("a queued FlowFile", chain.group()::queuedFlowFiles, queued -> queued > 0));
            eachChain(chain -> chain.inbox().reader().stop());
            nifi.kill();
        }
        nifi.start();
        assertThat(nifi.logLinesWith("Failed to enable")).isEmpty();
        eachChain(chain -> assertThat(chain.group().queuedFlowFiles()).isPositive());
        eachChain(chain -> chain.group().start());
    }

    private void eachChain(Consumer<Chain> action) {
        chains.values().forEach(action);
    }

    private List<FlowProcessor> enrichers(Stage... wanted) {
        return chains.values().stream()
                .flatMap(chain -> chain.stages().stream()
                        .filter(List.of(wanted)::contains)
                        .map(chain::enricher))
                .toList();
    }

    private int failures(Stage stage) {
        return chains.values().stream()
                .mapToInt(chain -> chain.audit().failures(stage))
                .sum();
    }

    /** Feeds, and returns when a lookup is waiting for the lock that the connection holds. */
    private Connection blockTheDatabase() throws SQLException {
        Connection lock = Sql.holding(sources.databaseUrl(), "LOCK TABLE database");
        eachChain(chain -> chain.feed(FILES_IN_A_FEED));
        Sql.awaitBlockedQuery(sources.databaseUrl());
        return lock;
    }

    /** Feeds, and returns when that many calls have met the fault. */
    private void spoilCalls(int calls, WebReply fault) {
        AtomicInteger left = new AtomicInteger(calls);
        sources.api().answer(call -> left.getAndDecrement() > 0 ? fault : Sources.answer(call));
        eachChain(chain -> chain.feed(FILES_IN_A_FEED));
        Wait.until("the API's fault to be met", left::get, remaining -> remaining <= 0);
    }

    private Usage measure(NiFi nifi) {
        Wait.until("the terminated tasks to end", () -> terminatedTasks(nifi), List::isEmpty);
        // NiFi adds a pool thread for each task that it terminates, and keeps it.
        List<String> threads = nifi.threads().stream()
                .map(thread -> StringUtils.substringBetween(thread, "\""))
                .filter(name -> !name.startsWith("Timer-Driven Process Thread-"))
                .toList();
        int ours = (int) threads.stream().filter(OUR_THREADS.asPredicate()).count();

        List<String> connections = Sql.column(
                sources.databaseUrl(), "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend'");
        return new Usage(nifi.liveHeap() >> 20, ours, threads.size() - ours, connections.size());
    }

    /** NiFi may leave the mark in a thread's name after its task has ended, so the stack decides. */
    private static List<String> terminatedTasks(NiFi nifi) {
        return nifi.threads().stream()
                .filter(thread -> thread.contains("<Terminated Task>") && thread.contains("at org.nifienrich."))
                .toList();
    }

    private static long sockets(NiFi nifi) {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + nifi.processId() + "/fd"))) {
            return descriptors.filter(SoakIT::isSocket).count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    /** Pools fill at their own pace, which the margins allow for. */
    private static void assertFlat(Usage first, Usage last) {
        assertThat(last.heapMegabytes()).isLessThan(first.heapMegabytes() + 48);
        assertThat(last.ourThreads()).isBetween(1, OUR_THREADS_AT_MOST);
        assertThat(last.otherThreads()).isLessThan(first.otherThreads() + 12);

        assertThat(last.databaseConnections()).isLessThanOrEqualTo(DATABASE_CONNECTIONS + 2);
    }
}
