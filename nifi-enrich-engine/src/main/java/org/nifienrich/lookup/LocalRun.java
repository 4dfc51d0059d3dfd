package org.nifienrich.lookup;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.nifienrich.api.FieldType;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.LocalSource;
import org.nifienrich.source.LookupException;

/** The lookups of a source that needs no network. */
public record LocalRun(LocalSource source) implements SourceRun {
    @Override
    public boolean isReady() {
        try {
            source.open(Map.of()).release();
            return true;
        } catch (LookupException e) {
            return e.kind() != LookupException.Kind.NOT_READY;
        }
    }

    @Override
    public LookupSession begin(Trigger trigger) {
        return new LookupSession() {
            // Only those whose FlowFiles have not ended, since a lookup holds its last block of keys and rows.
            private final List<LocalChannel> channels = new ArrayList<>();

            private final IdentityHashMap<FieldType.Struct, Trigger.Trimmer> trimmers = new IdentityHashMap<>(2);
            private long asked;

            @Override
            public Channel open(Map<String, String> attributes) throws LookupException {
                LocalLookup lookup = source.open(attributes);
                channels.add(new LocalChannel(
                        lookup,
                        trimmers.computeIfAbsent(lookup.rowType(), trigger.trimmers()),
                        trigger,
                        this::release));
                return channels.getLast();
            }

            @Override
            public Map<String, Long> counters() {
                return Map.of("Lookups", asked);
            }

            @Override
            public void close() {
                List.copyOf(channels).forEach(this::release);
            }

            private void release(LocalChannel channel) {
                if (channels.remove(channel)) {
                    asked += channel.asked();
                    channel.lookup().release();
                }
            }
        };
    }

    @Override
    public void close() {
        source.close();
    }
}
