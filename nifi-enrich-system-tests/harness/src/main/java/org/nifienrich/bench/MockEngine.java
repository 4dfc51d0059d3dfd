package org.nifienrich.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.lookup.CSVRecordLookupService;
import org.apache.nifi.lookup.RestLookupService;
import org.apache.nifi.lookup.db.DatabaseRecordLookupService;
import org.apache.nifi.processor.Processor;
import org.apache.nifi.processors.standard.ConvertRecord;
import org.apache.nifi.processors.standard.LookupRecord;
import org.apache.nifi.util.MockFlowFile;
import org.nifienrich.testing.MockFlow;
import org.nifienrich.testing.TestPool;

/** nifi-mock, in this JVM. */
final class MockEngine implements Engine {
    @Override
    public String name() {
        return "nifi-mock";
    }

    @Override
    public Duration runLength() {
        return Duration.ofSeconds(1);
    }

    @Override
    public Running start(Setup processor, int tasks) {
        return new Mocked(processor, tasks);
    }

    private static <T> T create(Class<T> kind, String simpleName) {
        return kind.cast(
                switch (simpleName) {
                    case "LookupRecord" -> new LookupRecord();
                    case "ConvertRecord" -> new ConvertRecord();
                    case "RestLookupService" -> new RestLookupService();
                    case "CSVRecordLookupService" -> new CSVRecordLookupService();
                    case "DatabaseRecordLookupService" -> new DatabaseRecordLookupService();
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
            } catch (java.util.ServiceConfigurationError | LinkageError unloadable) {
                continue;
            }
        }
    }

    private static final class Mocked implements Running {
        private final MockFlow flow;
        private final List<TestPool> pools = new ArrayList<>();
        private final int tasks;

        Mocked(Setup processor, int tasks) {
            this.tasks = tasks;
            flow = new MockFlow(create(Processor.class, processor.type()));
            flow.runner().setValidateExpressionUsage(false);
            processor.resolve(this::enable).forEach(flow::set);
        }

        private String enable(Setup service) {
            if (service.type().equals(Setup.POOL)) {
                pools.add(new TestPool(service.properties().get(Setup.POOL_URL).toString()));
                return flow.enable(pools.getLast(), Map.of());
            }
            return flow.enable(create(ControllerService.class, service.type()), service.resolve(this::enable));
        }

        @Override
        public Duration run(List<byte[]> flowFiles) {
            flow.runner().clearTransferState();
            flow.runner().clearProvenanceEvents();
            flowFiles.forEach(flow.runner()::enqueue);
            Duration taken = flow.drainTimed(tasks);
            if (!flow.flowFiles("failure").isEmpty()) {
                throw new IllegalStateException("Records failed: " + flow.errors()
                        + flow.runner()
                                .getLogger()
                                .getErrorMessages()
                                .getFirst()
                                .getThrowable());
            }
            return taken;
        }

        @Override
        public List<byte[]> output(String relationship) {
            return flow.flowFiles(relationship).stream()
                    .map(MockFlowFile::toByteArray)
                    .toList();
        }

        @Override
        public void close() {
            flow.close();
            pools.forEach(TestPool::close);
        }
    }
}
