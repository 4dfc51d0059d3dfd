package org.nifienrich.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.util.FlowFilePackager;
import org.apache.nifi.util.FlowFilePackagerV3;
import org.nifienrich.harness.FlowBuilder;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Inbox;
import org.nifienrich.harness.NiFi;
import org.nifienrich.harness.QueuedFile;
import org.nifienrich.testing.ServerProcess;

/** A real NiFi with the JVM's default collector and compilers. */
final class RealEngine implements Engine {
    private static final Duration POLL = Duration.ofMillis(25);
    private static final String PACKAGE = "package";

    /** Stock needs more than 4 GB for a table of ten million rows. */
    private final NiFi nifi = NiFi.launch()
            .keptOnLoopback()
            .heap("8g")
            .jvmFlags(System.getProperty("bench.nifi.flags", "-Xms4g -XX:+AlwaysPreTouch")
                    .split(" "))
            .property("nifi.queue.swap.threshold", 1_000_000)
            .start();

    RealEngine() {
        nifi.setThreadPoolSize(32);
    }

    @Override
    public String name() {
        return "real NiFi";
    }

    @Override
    public Duration shortestRun() {
        return Duration.ofMillis(500);
    }

    @Override
    public Contender.Running start(Contender.Flow flow) {
        return new OnCanvas(nifi.root().createGroup("bench"), flow);
    }

    /** Returns its port. */
    int startMapCacheServer() {
        int port = ServerProcess.freePort();
        Group group = nifi.root().createGroup("cache server");
        group.build().mapCacheServer(port);
        group.enableServices();
        return port;
    }

    @Override
    public void close() {
        nifi.close();
    }

    /** The first is where a processor sends what it has matched. */
    private static List<String> relationships(Setup processor) {
        if (processor.type().equals("RouteOnAttribute")) {
            return List.of("unmatched");
        }
        return processor.properties().containsValue(Stock.ROUTE_TO_SUCCESS)
                ? List.of("success", "failure")
                : List.of("matched", "unmatched", "failure");
    }

    /** A run's FlowFiles arrive in one package, so that UnpackContent queues them all in one commit. */
    private static final class OnCanvas implements Contender.Running {
        private final Group group;
        private final FlowBuilder builder;
        private final Map<Setup, String> services = new HashMap<>();
        private final Inbox inbox;
        private final List<FlowQueue> inputs = new ArrayList<>();
        private final List<FlowQueue> unmatched = new ArrayList<>();
        private final List<FlowQueue> failures = new ArrayList<>();
        private final FlowQueue matched;

        OnCanvas(Group group, Contender.Flow flow) {
            this.group = group;
            builder = group.build();
            FlowProcessor last = builder.processor("UnpackContent", Map.of("Packaging Format", "flowfile-stream-v3"))
                    .autoTerminate("original");
            failures.add(builder.queue(last, "failure"));
            inbox = builder.inbox(last);
            inbox.reader().configure(Map.of("yieldDuration", "50 millis"));
            String onward = "success";
            for (Setup setup : flow.processors()) {
                FlowProcessor processor = builder.processor(setup.type(), setup.resolve(this::add))
                        .concurrentTasks(flow.tasks())
                        .runDuration(Duration.ofMillis(25));
                inputs.add(builder.connect(last, processor, onward));
                List<String> relationships = relationships(setup);
                for (String other : relationships.subList(1, relationships.size())) {
                    (other.equals("failure") ? failures : unmatched).add(builder.queue(processor, other));
                }
                last = processor;
                onward = relationships.getFirst();
            }
            matched = builder.queue(last, onward);
            group.start();
        }

        private String add(Setup service) {
            if (!services.containsKey(service)) {
                services.put(service, create(service.type(), service.resolve(this::add)));
            }
            return services.get(service);
        }

        private String create(String type, Map<String, String> properties) {
            if (type.equals(Setup.POOL)) {
                String url = properties.get(Setup.POOL_URL);
                return builder.pool(type, url, StringUtils.substringAfter(url, "user="), "")
                        .id();
            }
            return builder.service(type, properties).id();
        }

        @Override
        public Duration run(List<QueuedFile> flowFiles) {
            FlowFilePackager packager = new FlowFilePackagerV3();
            inbox.add(PACKAGE, file -> {
                for (QueuedFile flowFile : flowFiles) {
                    packager.packageFlowFile(
                            new ByteArrayInputStream(flowFile.bytes()),
                            file,
                            flowFile.attributes(),
                            flowFile.bytes().length);
                }
            });
            // A FlowFile leaves its folder or its queue only after it has reached the next queue.
            pollUntil(() -> Files.notExists(inbox.folder().resolve(PACKAGE)));
            long start = pollUntil(() -> inbox.queue().size() == 0);
            long end = pollUntil(() -> inputs.stream().allMatch(queue -> queue.size() == 0));
            if (failures.stream().anyMatch(queue -> queue.size() > 0)) {
                throw new IllegalStateException("Records failed: " + group.bulletins());
            }
            return Duration.ofNanos(end - start);
        }

        /** The moment midway between the last look that said no and the first that said yes. */
        private static long pollUntil(BooleanSupplier condition) {
            long before = System.nanoTime();
            while (!condition.getAsBoolean()) {
                before = System.nanoTime();
                Uninterruptibles.sleepUninterruptibly(POLL);
            }
            return (before + System.nanoTime()) / 2;
        }

        @Override
        public Contender.Output process(List<QueuedFile> flowFiles) {
            group.clearQueues();
            run(flowFiles);
            return new Contender.Output(
                    matched.flowFiles(),
                    unmatched.stream()
                            .flatMap(queue -> queue.flowFiles().stream())
                            .toList());
        }

        @Override
        public void close() {
            group.close();
        }
    }
}
