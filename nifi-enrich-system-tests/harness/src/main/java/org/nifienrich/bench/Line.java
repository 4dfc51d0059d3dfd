package org.nifienrich.bench;

import java.util.List;
import org.nifienrich.bench.Contender.Flow;

/**
 * Our processor beside a rival.
 *
 * @param goal the ratio that we aim for, or {@link #NO_GOAL}
 */
record Line(String work, Contender ours, Rival rival, double goal) {
    static final double NO_GOAL = 0;

    /**
     * Both sides get the rival's workload.
     *
     * @param extra a pattern for what it leaves in a record, and we rightly do not
     * @param ignored a pattern for what it has no counterpart of
     */
    record Rival(String name, Contender contender, Workload workload, String extra, String ignored) {
        private static final String NOTHING = "^";

        Rival(String name, Contender contender, Workload workload) {
            this(name, contender, workload, NOTHING, NOTHING);
        }

        Rival(String name, Setup processor, Workload workload) {
            this(name, new Flow(processor), workload);
        }

        static Rival lookupRecord(Setup service, Workload workload) {
            return new Rival("LookupRecord", Stock.lookupRecord(service, workload.encoding()), workload);
        }

        Rival withExtra(String pattern) {
            return new Rival(name, contender, workload, pattern, ignored);
        }

        Rival ignoring(String pattern) {
            return new Rival(name, contender, workload, extra, pattern);
        }

        /** A line on which our processor uses its own Record Format. */
        Line beside(String work, Setup ours, double goal) {
            Encoding encoding = workload.encoding();
            return new Line(
                    work + ", " + encoding.recordFormat(), new Flow(encoding.withRecordFormat(ours)), this, goal);
        }

        /** A line on which our processor uses NiFi's reader and writer. */
        Line besideServices(String work, Setup ours, double goal) {
            return new Line(
                    work + ", reader and writer", new Flow(workload.encoding().withServices(ours)), this, goal);
        }
    }

    String name() {
        return work + " | " + rival.name();
    }

    /** Throws unless both sides gave every record of the sample, and gave it alike. */
    void check(List<String> ourRecords, List<String> rivalRecords) {
        List<String> actual = comparable(ourRecords, Rival.NOTHING);
        List<String> expected = comparable(rivalRecords, rival.extra());
        int checked = rival.workload().checked();
        if (actual.size() != checked || expected.size() != checked) {
            throw new IllegalStateException(
                    "Of %d records, we gave %d and the rival %d".formatted(checked, actual.size(), expected.size()));
        }
        for (int index = 0; index < checked; index++) {
            if (!actual.get(index).equals(expected.get(index))) {
                throw new IllegalStateException("The outputs differ.%nOurs:  %.900s%nRival: %.900s"
                        .formatted(actual.get(index), expected.get(index)));
            }
        }
    }

    private List<String> comparable(List<String> records, String extra) {
        return records.stream()
                .map(record -> record.replaceAll(extra, "").replaceAll(rival.ignored(), ""))
                .sorted()
                .toList();
    }
}
