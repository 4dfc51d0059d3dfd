package org.nifienrich.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.nifi.processor.ProcessContext;
import org.junit.jupiter.api.Test;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.LocalSource;
import org.nifienrich.source.Source;
import org.nifienrich.source.Warnings;
import org.nifienrich.template.Template;
import org.nifienrich.testing.MockFlow;

/** A table's lookup holds its last block of keys and rows, which nobody counts, and a trigger can take 1,000 FlowFiles. */
class LocalLookupsTest {
    private final List<WeakReference<LocalLookup>> opened = new ArrayList<>();
    private long heldAtLast = -1;
    private int released;

    @Test
    void aLookupIsLetGoWhenItsFlowFileEnds() {
        AbstractEnrichProcessor processor = new AbstractEnrichProcessor(List.of(), List.of()) {
            @Override
            protected Source createSource(ProcessContext context, Warnings warnings) {
                return new WatchedSource();
            }
        };
        try (MockFlow flow = new MockFlow(processor).set("Record Format", "JSON")) {
            flow.runner().enqueue("{\"id\":1}{\"id\":2}");
            flow.runner().enqueue("not JSON");
            flow.run("{\"id\":3}", Map.of("last", "true"));

            assertThat(heldAtLast).isZero();
            assertThat(released).isEqualTo(opened.size());
            assertThat(flow.runner().getCounterValue("Lookups")).isEqualTo(3);
        }
    }

    private final class WatchedSource implements LocalSource {
        @Override
        public List<Template> inputs() {
            return List.of(Template.parse("@data.id"));
        }

        @Override
        public LocalLookup open(Map<String, String> attributes) {
            if (attributes.containsKey("last")) {
                System.gc();
                heldAtLast =
                        opened.stream().filter(lookup -> lookup.get() != null).count();
            }
            LocalLookup lookup = new LocalLookup() {
                @Override
                public Struct rowType() {
                    return ScriptedProcessor.struct("name", Scalar.TEXT);
                }

                @Override
                public Answer find(List<Object> values) {
                    return Answer.MISSING;
                }

                @Override
                public void release() {
                    released++;
                }
            };
            opened.add(new WeakReference<>(lookup));
            return lookup;
        }
    }
}
