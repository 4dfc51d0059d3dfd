package org.nifienrich.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.harness.FlowBuilder;
import org.nifienrich.harness.FlowProcessor;
import org.nifienrich.harness.FlowQueue;
import org.nifienrich.harness.FlowService;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.Inbox;
import org.nifienrich.harness.NiFi;
import org.nifienrich.harness.QueuedFile;

/** A real NiFi with the JVM's default collector and compilers. */
final class RealEngine implements Engine {
    private static final Duration POLL = Duration.ofMillis(25);
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final NiFi nifi = NiFi.launch()
            .heap("4g")
            .jvmFlags(System.getProperty("bench.nifi.flags", "-Xms4g").split(" "))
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
    public Duration runLength() {
        return Duration.ofMillis(1500);
    }

    @Override
    public Running start(Setup processor, int tasks) {
        return new OnCanvas(nifi.root().createGroup("bench"), processor, tasks);
    }

    @Override
    public void close() {
        nifi.close();
    }

    private static final class OnCanvas implements Running {
        private final Group group;
        private final FlowBuilder builder;
        private final Inbox inbox;
        private final Map<String, FlowQueue> queues = new HashMap<>();
        private final FlowQueue first;

        OnCanvas(Group group, Setup setup, int tasks) {
            this.group = group;
            builder = group.build();
            FlowProcessor processor = builder.processor(setup.type(), setup.resolve(this::add))
                    .concurrentTasks(tasks)
                    .runDuration(Duration.ofMillis(25));
            List<String> relationships = setup.type().equals("ConvertRecord")
                    ? List.of("success", "failure")
                    : List.of("matched", "unmatched", "failure");
            relationships.forEach(relationship -> queues.put(relationship, builder.queue(processor, relationship)));
            first = queues.get(relationships.getFirst());
            inbox = builder.inbox(processor);
            // All files of a run then reach the queue in one commit.
            inbox.reader().set(Map.of("Batch Size", 1_000_000));
            group.enableServices();
            processor.start();
        }

        private String add(Setup service) {
            if (service.type().equals(Setup.POOL)) {
                String url = service.properties().get(Setup.POOL_URL).toString();
                FlowService pool = builder.pool(Setup.POOL, url, StringUtils.substringAfter(url, "user="), "");
                return pool.id();
            }
            return builder.service(service.type(), service.resolve(this::add)).id();
        }

        @Override
        public Duration run(List<byte[]> flowFiles) {
            queues.values().stream().filter(queue -> queue.size() > 0).forEach(FlowQueue::clear);
            for (int index = 0; index < flowFiles.size(); index++) {
                byte[] content = flowFiles.get(index);
                inbox.add("in" + index, file -> file.write(content));
            }
            inbox.reader().start();
            long start = pollUntil(() -> inbox.queue().size() > 0
                    || first.size() > 0
                    || queues.get("failure").size() > 0);
            long end = pollUntil(() -> inbox.queue().size() == 0);
            inbox.reader().stop();
            if (queues.get("failure").size() > 0) {
                throw new IllegalStateException("Records failed: " + group.bulletins());
            }
            return Duration.ofNanos(end - start);
        }

        /** The moment midway between the last look that said no and the first that said yes. */
        private static long pollUntil(BooleanSupplier condition) {
            long began = System.nanoTime();
            long before = began;
            while (!condition.getAsBoolean()) {
                before = System.nanoTime();
                if (before - began > PATIENCE.toNanos()) {
                    throw new IllegalStateException("The queue did not move");
                }
                Uninterruptibles.sleepUninterruptibly(POLL);
            }
            return (before + System.nanoTime()) / 2;
        }

        @Override
        public List<byte[]> output(String relationship) {
            return queues.get(relationship).flowFiles().stream()
                    .map(QueuedFile::bytes)
                    .toList();
        }

        @Override
        public void close() {
            group.close();
        }
    }
}
