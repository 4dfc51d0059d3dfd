package org.nifienrich.source;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.nifienrich.api.Row;
import org.nifienrich.value.Values;

/** Sorts a round trip's rows by key, within the limits on rows for a key and on heap for a round trip. */
public final class RowCollector {
    private static final long MAX_WEIGHT = Runtime.getRuntime().maxMemory() / 12;

    private final List<List<Row>> rows;
    private final int[] counts;
    private long weight;

    public RowCollector(int keys) {
        rows = Stream.<List<Row>>generate(ArrayList::new).limit(keys).toList();
        counts = new int[keys];
    }

    /** Blames the keys when their rows would crowd the heap, so that the batch is split. */
    public void add(int key, Row row) throws LookupException {
        List<Row> kept = rows.get(key);
        if (++counts[key] > Answer.MAX_ROWS) {
            weight -= kept.stream().mapToLong(Values::weight).sum();
            kept.clear();
            return;
        }
        kept.add(row);
        weight += Values.weight(row);
        if (weight > MAX_WEIGHT) {
            throw new LookupException(
                    LookupException.Kind.KEY,
                    "The matching rows need more than " + (MAX_WEIGHT >> 20)
                            + " MB, a twelfth of NiFi's heap. Select fewer rows or columns");
        }
    }

    public List<Answer> answers() {
        return IntStream.range(0, counts.length)
                .mapToObj(key -> counts[key] > Answer.MAX_ROWS ? Answer.TOO_MANY_ROWS : Answer.of(rows.get(key)))
                .toList();
    }
}
