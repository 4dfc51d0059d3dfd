package org.nifienrich.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.lookup.CSVRecordLookupService;
import org.apache.nifi.lookup.RestLookupService;
import org.apache.nifi.lookup.db.DatabaseRecordLookupService;
import org.apache.nifi.lookup.db.SimpleDatabaseLookupService;
import org.apache.nifi.processor.Processor;
import org.apache.nifi.processors.standard.ConvertRecord;
import org.apache.nifi.processors.standard.LookupAttribute;
import org.apache.nifi.processors.standard.LookupRecord;
import org.nifienrich.harness.QueuedFile;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.TestPool;

/** nifi-mock, in this JVM. The processors of a flow run one after the other. */
final class MockEngine implements Engine {
    @Override
    public String name() {
        return "nifi-mock";
    }

    @Override
    public Duration shortestRun() {
        return Duration.ofMillis(150);
    }

    @Override
    public Contender.Running start(Contender.Flow flow) {
        return new Mocked(flow);
    }

    private static <T> T create(Class<T> kind, String simpleName) {
        return kind.cast(
                switch (simpleName) {
                    case "LookupRecord" -> new LookupRecord();
                    case "LookupAttribute" -> new LookupAttribute();
                    case "ConvertRecord" -> new ConvertRecord();
                    case "RestLookupService" -> new RestLookupService();
                    case "CSVRecordLookupService" -> new CSVRecordLookupService();
                    case "DatabaseRecordLookupService" -> new DatabaseRecordLookupService();
                    case "SimpleDatabaseLookupService" -> new SimpleDatabaseLookupService();
                    default -> find(kind, simpleName);
                });
    }

    /** The stock jars also list components whose libraries are not on this class path. */
    private static <T> T find(Class<T> kind, String simpleName) {
        Iterator<ServiceLoader.Provider<T>> providers =
                ServiceLoader.load(kind).stream().iterator();
        while (true) {
            try {
                ServiceLoader.Provider<T> provider = providers.next();
                if (provider.type().getSimpleName().equals(simpleName)) {
                    return provider.get();
                }
            } catch (ServiceConfigurationError | LinkageError unloadable) {
                continue;
            }
        }
    }

    private static final class Mocked implements Contender.Running {
        private final List<MockFlow> stages = new ArrayList<>();
        private final List<TestPool> pools = new ArrayList<>();
        private final int tasks;

        Mocked(Contender.Flow flow) {
            tasks = flow.tasks();
            for (Setup processor : flow.processors()) {
                MockFlow stage = new MockFlow(create(Processor.class, processor.type()));
                stages.add(stage);
                // LookupAttribute would take MockFlow's Record Reader for an attribute to look up.
                stage.runner().clearProperties();
                stage.runner().setValidateExpressionUsage(false);
                processor.resolve(service -> enable(stage, service)).forEach(stage::set);
            }
        }

        private String enable(MockFlow stage, Setup service) {
            Map<String, String> properties = service.resolve(inner -> enable(stage, inner));
            if (service.type().equals(Setup.POOL)) {
                pools.add(new TestPool(properties.get(Setup.POOL_URL)));
                return stage.enable(pools.getLast(), Map.of());
            }
            return stage.enable(create(ControllerService.class, service.type()), properties);
        }

        @Override
        public Duration run(List<QueuedFile> flowFiles) {
            Duration taken = run(stages.getFirst(), flowFiles);
            for (int index = 1; index < stages.size(); index++) {
                taken = taken.plus(run(stages.get(index), sent(stages.get(index - 1), "matched", "success")));
            }
            return taken;
        }

        private Duration run(MockFlow stage, List<QueuedFile> flowFiles) {
            stage.runner().clearTransferState();
            stage.runner().clearProvenanceEvents();
            flowFiles.forEach(flowFile -> stage.runner().enqueue(flowFile.bytes(), flowFile.attributes()));
            Duration taken = stage.drainTimed(tasks);
            if (!stage.flowFiles("failure").isEmpty() || !stage.runner().isQueueEmpty()) {
                throw new IllegalStateException("Records failed: " + stage.everythingShown());
            }
            return taken;
        }

        @Override
        public Contender.Output process(List<QueuedFile> flowFiles) {
            run(flowFiles);
            return new Contender.Output(
                    sent(stages.getLast(), "matched", "success"), sent(stages.getLast(), "unmatched"));
        }

        private static List<QueuedFile> sent(MockFlow stage, String... relationships) {
            return Stream.of(relationships)
                    .flatMap(relationship -> stage.flowFiles(relationship).stream())
                    .map(flowFile -> new QueuedFile(flowFile.getAttributes(), flowFile.toByteArray()))
                    .toList();
        }

        @Override
        public void close() {
            stages.forEach(MockFlow::close);
            pools.forEach(TestPool::close);
        }
    }
}
