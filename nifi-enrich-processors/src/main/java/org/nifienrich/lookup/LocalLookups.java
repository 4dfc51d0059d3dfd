package org.nifienrich.lookup;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.LocalSource;
import org.nifienrich.source.Lookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;

/** Asks on the calling thread, so every ticket is settled at once. */
public record LocalLookups(LocalSource source) implements Lookups {
    @Override
    public LookupSession begin(Redactor redactor, Runnable stopCheck) {
        return new LookupSession() {
            private long asked;

            @Override
            public Channel open(Map<String, String> attributes) throws LookupException {
                LocalLookup lookup = source.open(attributes);
                return new Channel() {
                    @Override
                    public Lookup lookup() {
                        return lookup;
                    }

                    @Override
                    public Ticket ask(List<@Nullable Object> values) throws LookupException {
                        asked++;
                        try {
                            return Ticket.of(lookup.find(values), lookup.isStale());
                        } catch (InvalidValueException e) {
                            return Ticket.failed(e);
                        } catch (LookupException e) {
                            throw new LookupException(e.kind(), redactor.hide(e.reason(), List.of(values)));
                        }
                    }
                };
            }

            @Override
            public Map<String, Long> counters() {
                return Map.of("Lookups", asked);
            }
        };
    }

    @Override
    public void close() {
        source.close();
    }
}
