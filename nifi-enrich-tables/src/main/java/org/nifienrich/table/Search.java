package org.nifienrich.table;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.source.Answer;
import org.nifienrich.source.KeyBlock;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.table.flat.FlatRows;
import org.nifienrich.table.index.Collation;
import org.nifienrich.table.index.Finder;
import org.nifienrich.table.index.Index;
import org.nifienrich.table.index.IndexShape;
import org.nifienrich.table.index.OrderedLookup;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/** Answers the records of one FlowFile from one snapshot. */
final class Search implements OrderedLookup, Finder.Visitor {
    private final Snapshot snapshot;
    private final SearchPlan plan;
    private final List<Index> indexes;
    private final Lease lease;
    private final SearchWarnings warnings;
    private final Hits hits;
    private final boolean rankedByIndex;

    /** Whether one search of one index gives all of a record's candidates, and those are the rows of the answer. */
    private final boolean searchesOnce;

    private final Probe probe;
    private @Nullable SearchBlock block;
    private int segment;
    private int turn;

    /** Whether the search of one index for one key has met a row that matches. */
    private boolean matchedInIndex;

    Search(Snapshot snapshot, TableMatch match, Lease lease, Warnings warnings) throws LookupException {
        Snapshot.Indexed indexed = snapshot.indexFor(match);
        this.snapshot = snapshot;
        this.plan = indexed.plan();
        this.indexes = indexed.indexes();
        this.lease = lease;
        this.warnings = new SearchWarnings(snapshot, indexed, warnings);
        this.probe = new Probe(plan);
        this.searchesOnce = snapshot.isAsLoaded() && !plan.isListed();
        this.hits = new Hits(plan);
        this.rankedByIndex = plan.isRankedByIndex();
    }

    @Override
    public FieldType.Struct rowType() {
        return snapshot.rowType();
    }

    @Override
    public boolean isStale() {
        return lease.isStale();
    }

    @Override
    public Optional<Duration> age() {
        return lease.age();
    }

    @Override
    public void release() {
        lease.release();
    }

    @Override
    public boolean hasStableOrder() {
        // A live table's rows are in the order of their arrival.
        return !plan.shape().order().keys().isEmpty() || rowType().open() || !mayFindSeveral();
    }

    /** Whether one key of a record could find several equally good rows of a loaded table, before the filters. */
    boolean mayFindSeveral() {
        List<Criterion> span = plan.span();
        boolean aroundOneValue = span.size() < 2
                || span.getFirst().operand().equals(span.getLast().operand());
        boolean endsIncluded = span.stream()
                .allMatch(end -> end instanceof Criterion.Bound bound
                        && bound.comparison().holds(0));
        return !aroundOneValue
                || indexes.stream().anyMatch(index -> endsIncluded ? index.overlapsOrTouches() : index.overlaps());
    }

    @Override
    public @Nullable Object sortKeyOf(Row row, int key) {
        return plan.shape()
                .order()
                .keys()
                .get(plan.latest().keys().size() + key)
                .of(row);
    }

    @Override
    public List<Collation> collations() {
        return snapshot.collations();
    }

    /** Of a live table it reads ahead only in the first segment, which holds most of the rows. */
    @Override
    public @Nullable RowBlock expect(KeyBlock upcoming) {
        boolean ranked = plan.shape().span() instanceof IndexShape.Range range && range.ranked();
        if (ranked || indexes.isEmpty()) {
            return null;
        }
        List<? extends Row> rows = snapshot.segments().getFirst().rows();
        block = new SearchBlock(plan, probe, upcoming, searchesOnce);
        block.findCandidates(indexes.getFirst().finder());
        if (searchesOnce && rows instanceof FlatRows flat) {
            return block.settle(flat, warnings);
        }
        block.touch(rows);
        return null;
    }

    @Override
    public Answer find(List<@Nullable Object> values) throws InvalidValueException {
        Answer known = block == null ? null : block.answerOf(values);
        if (known != null) {
            return known;
        }
        boolean resumed = block != null && block.resume(values);
        if (!resumed && !probe.fill(values)) {
            return Answer.MISSING;
        }
        warnings.check(values);
        return searchAll();
    }

    private Answer searchAll() throws InvalidValueException {
        hits.clear();
        turn = 0;
        int subject = 0;
        do {
            if (probe.subject() != subject) {
                subject = probe.subject();
                hits.settle();
            }
            for (segment = 0; segment < indexes.size(); segment++) {
                matchedInIndex = false;
                probe.search(indexes.get(segment).finder(), this);
            }
            turn++;
        } while (probe.advance());
        Answer answer = hits.answer();
        // A search lives as long as its trigger, and must not keep its last record's rows so long.
        hits.clear();
        return answer;
    }

    @Override
    public boolean visit(int position, int indexedScopeSize) throws InvalidValueException {
        if (rankedByIndex && hits.excludes(indexedScopeSize)) {
            return false;
        }
        Row row = snapshot.segments().get(segment).rows().get(position);
        int scopeSize = snapshot.holds(row, position) ? probe.scopeSizeOf(row, indexedScopeSize) : Probe.NO_MATCH;
        if (scopeSize == Probe.NO_MATCH || hits.excludes(scopeSize)) {
            return true;
        }
        matchedInIndex = true;
        return hits.add(new Hits.Hit(row, scopeSize, turn, (long) segment << Integer.SIZE | position))
                || !rankedByIndex;
    }

    @Override
    public boolean wantsFarther() {
        return !matchedInIndex || !plan.meetsLatestFirst();
    }
}
