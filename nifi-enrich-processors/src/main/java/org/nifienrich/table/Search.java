package org.nifienrich.table;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.LocalLookup;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.criteria.Match;
import org.nifienrich.table.criteria.Match.Wanted;
import org.nifienrich.table.criteria.Operand;
import org.nifienrich.table.index.Finder;
import org.nifienrich.table.index.Index;
import org.nifienrich.table.index.IndexShape;
import org.nifienrich.table.index.RowOrder;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Names;

/** Answers the records of one FlowFile from one snapshot. */
final class Search implements LocalLookup, Finder.Visitor {
    /** A smaller table stays in the processor's cache. */
    private static final int ROWS_WORTH_PREFETCHING = 20_000;

    private final Snapshot snapshot;
    private final Plan plan;
    private final List<Index> indexes;
    private final boolean stale;
    private final Warnings warnings;
    private final Wanted wanted;
    /** The equalities with text such as 007, until a number has been compared with them. */
    private final List<Criterion> zeroPadded = new ArrayList<>();

    private final List<Hit> hits = new ArrayList<>();
    private Probe probe;
    private @Nullable Prefetch prefetch;
    private int segment;
    private int narrowest;

    private record Hit(Row row, int breadth, int segment, int position) {}

    Search(Snapshot snapshot, Match match, boolean stale, Warnings warnings) throws LookupException {
        Snapshot.Indexed indexed = snapshot.indexFor(match);
        this.snapshot = snapshot;
        this.plan = indexed.plan();
        this.indexes = indexed.indexes();
        this.stale = stale;
        this.warnings = warnings;
        this.probe = new Probe(plan);
        this.wanted = match.wanted();
        if (rowType().open() && !indexes.isEmpty()) {
            warnOfAbsentColumns();
        }
        for (Index index : indexes) {
            index.flaw().ifPresent(flaw -> warnings.warn("A row of the table never matches: " + flaw));
            for (Criterion criterion : plan.criteria()) {
                if (!index.zeroPaddedColumns().isEmpty()
                        && index.zeroPaddedColumns().contains(criterion.column())) {
                    zeroPadded.add(criterion);
                }
            }
        }
    }

    @Override
    public FieldType.Struct rowType() {
        return snapshot.rowType();
    }

    @Override
    public boolean isStale() {
        return stale;
    }

    @Override
    public boolean hasStableOrder() {
        // A live table's rows are in the order of their arrival.
        return !plan.match().order().isEmpty() || rowType().open() || !mayFindSeveral();
    }

    /** Whether a record could find several rows of a loaded table, before the filters. */
    boolean mayFindSeveral() {
        List<Criterion> span = plan.span();
        boolean aroundOneValue = span.stream()
                        .map(end -> plan.match().nameOf(end.operand()))
                        .distinct()
                        .count()
                <= 1;
        boolean endsIncluded = span.stream()
                .allMatch(end -> end instanceof Criterion.Compared compared
                        && compared.comparison().holds(0));
        return !aroundOneValue
                || indexes.stream().anyMatch(index -> index.finder().hasOverlaps(endsIncluded));
    }

    @Override
    public int lookAhead() {
        return indexes.size() == 1 && snapshot.segments().getFirst().rows().size() >= ROWS_WORTH_PREFETCHING
                ? Prefetch.KEYS
                : 0;
    }

    @Override
    public void expect(List<List<@Nullable Object>> upcoming) {
        if (prefetch == null) {
            prefetch = new Prefetch(
                    plan,
                    indexes.getFirst().finder(),
                    snapshot.segments().getFirst().rows());
        }
        prefetch.run(upcoming);
    }

    @Override
    public Answer find(List<@Nullable Object> values) throws InvalidValueException {
        if (prefetch != null) {
            probe = prefetch.nextProbe();
        }
        if (!probe.fill(values)) {
            return Answer.MISSING;
        }
        if (!zeroPadded.isEmpty()) {
            warnOfLostZeros(values);
        }
        hits.clear();
        narrowest = Integer.MAX_VALUE;
        for (segment = 0; segment < indexes.size(); segment++) {
            probe.search(indexes.get(segment).finder(), this);
        }
        return hits.isEmpty() ? Answer.MISSING : answer();
    }

    @Override
    public boolean visit(int position, int breadth) {
        if (breadth > narrowest && wanted != Wanted.ALL) {
            return false;
        }
        Row row = snapshot.segments().get(segment).rows().get(position);
        if (!snapshot.holds(row) || !probe.accepts(row)) {
            return true;
        }
        if (breadth < narrowest && wanted != Wanted.ALL) {
            hits.clear();
        }
        narrowest = breadth;
        Hit hit = new Hit(row, breadth, segment, position);
        if (wanted != Wanted.FIRST) {
            hits.add(hit);
            return hits.size() <= Answer.MAX_ROWS;
        }
        if (hits.isEmpty()) {
            hits.add(hit);
        } else if (compare(hit, hits.getFirst()) < 0) {
            hits.set(0, hit);
        }
        return !indexes.get(segment).finder().isOrdered();
    }

    private Answer answer() {
        if (hits.size() == 1 && !(hits.getFirst().row() instanceof LiveRow)) {
            return new Answer.Found(List.of(hits.getFirst().row()));
        }
        if (hits.size() > Answer.MAX_ROWS) {
            return Answer.TOO_MANY_ROWS;
        }
        hits.sort(this::compare);
        if (plan.shape().span() instanceof IndexShape.Networks) {
            // A row that lists nested networks is found once for each.
            Set<List<Integer>> seen = new HashSet<>();
            hits.removeIf(hit -> !seen.add(List.of(hit.segment(), hit.position())));
        }
        List<Row> rows = new ArrayList<>(hits.size());
        for (Hit hit : hits) {
            if (hit.row() instanceof LiveRow live && live.problem() != null) {
                return Answer.Failed.permanently(live.problem());
            }
            rows.add(hit.row() instanceof LiveRow live ? live.result() : hit.row());
        }
        return Answer.of(rows);
    }

    private int compare(Hit first, Hit second) {
        int sign = Integer.compare(first.breadth(), second.breadth());
        sign = sign == 0 ? plan.shape().order().compare(first.row(), second.row()) : sign;
        sign = sign == 0 ? Integer.compare(first.segment(), second.segment()) : sign;
        return sign == 0 ? Integer.compare(first.position(), second.position()) : sign;
    }

    /** A live table cannot refuse a name, since a field may be optional. A column with no values has no type. */
    private void warnOfAbsentColumns() {
        Stream.concat(
                        plan.criteria().stream().map(Criterion::column),
                        plan.shape().order().keys().stream().map(RowOrder.Key::column))
                .filter(column -> column.type() == Scalar.ANY)
                .forEach(column -> warnings.warn("No row of the table has the column %s. Its first row has: %s"
                        .formatted(
                                column.path(),
                                Names.nearest(
                                        snapshot.segments()
                                                .getFirst()
                                                .rows()
                                                .getFirst()
                                                .names(),
                                        column.path().toString(),
                                        Columns.NAMES_LISTED))));
    }

    private void warnOfLostZeros(List<@Nullable Object> values) {
        for (int position = zeroPadded.size() - 1; position >= 0; position--) {
            Criterion criterion = zeroPadded.get(position);
            if (criterion.operand() instanceof Operand.Input
                    && criterion.operand().valueIn(values) instanceof Number) {
                zeroPadded.remove(position);
                warnings.warn(
                        ("%s is a number, but the column %s holds text with leading zeros, which no number equals."
                                        + " If the reader's schema inference made a number of text such as 007, give the reader"
                                        + " a schema in which the field is a string. Or give the column a number type")
                                .formatted(
                                        plan.match().nameOf(criterion.operand()),
                                        criterion.column().path()));
            }
        }
    }
}
