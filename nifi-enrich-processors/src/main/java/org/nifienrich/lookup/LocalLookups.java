package org.nifienrich.lookup;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.nifienrich.source.LocalSource;
import org.nifienrich.source.LookupException;

/** The lookups of a source that needs no network. */
public record LocalLookups(LocalSource source) implements Lookups {
    @Override
    public LookupSession begin(Redactor redactor, Runnable stopCheck) {
        return new LookupSession() {
            private final List<LocalChannel> channels = new ArrayList<>();

            @Override
            public Channel open(Map<String, String> attributes) throws LookupException {
                flush();
                channels.add(new LocalChannel(source.open(attributes), redactor));
                return channels.getLast();
            }

            @Override
            public void flush() {
                if (!channels.isEmpty()) {
                    channels.getLast().flush();
                }
            }

            @Override
            public Map<String, Long> counters() {
                return Map.of(
                        "Lookups",
                        channels.stream().mapToLong(LocalChannel::asked).sum());
            }
        };
    }

    @Override
    public void close() {
        source.close();
    }
}
