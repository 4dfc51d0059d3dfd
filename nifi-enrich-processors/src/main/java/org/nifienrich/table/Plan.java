package org.nifienrich.table;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.criteria.Condition;
import org.nifienrich.table.criteria.Fold;
import org.nifienrich.table.criteria.Match;
import org.nifienrich.table.criteria.Operand;
import org.nifienrich.table.criteria.Ordering;
import org.nifienrich.table.index.IndexShape;
import org.nifienrich.table.index.KeyColumn;
import org.nifienrich.table.index.RowOrder;
import org.nifienrich.value.InvalidValueException;

/**
 * A match, resolved against one table: the index that it needs, and the criteria that candidates must pass.
 *
 * @param criteria first the equalities, then those of the index's span, then the filters
 * @param spanning how many criteria the span has
 */
record Plan(Match match, List<Criterion> criteria, int spanning, IndexShape shape) {
    static Plan of(Match match, Columns columns, List<Segment> segments) throws LookupException {
        List<RowOrder.Key> order = new ArrayList<>();
        for (Ordering key : match.order()) {
            order.add(new RowOrder.Key(
                    columns.resolve(key.column(), Fold.NONE, true, segments), key.descending(), key.nullsFirst()));
        }
        List<Criterion> equalities = new ArrayList<>();
        List<Criterion> others = new ArrayList<>();
        List<Criterion> networks = new ArrayList<>();
        List<Criterion.Compared> ends = new ArrayList<>();
        for (Condition condition : match.conditions()) {
            Criterion criterion = resolve(condition, match, columns, segments);
            requireUsableConstant(criterion);
            (condition.isEquality() ? equalities : others).add(criterion);
            if (condition.isRangeEnd()) {
                ends.add((Criterion.Compared) criterion);
            } else if (criterion instanceof Criterion.InNetwork) {
                networks.add(criterion);
            }
        }
        List<Criterion> span = networks.isEmpty() ? rangeAmong(ends, order) : networks.subList(0, 1);
        others.removeAll(span);
        IndexShape shape =
                new IndexShape(equalities.stream().map(Criterion::column).toList(), shapeOf(span), new RowOrder(order));
        return new Plan(
                match, Stream.of(equalities, span, others).flatMap(List::stream).toList(), span.size(), shape);
    }

    List<Criterion> span() {
        return criteria.subList(shape.equalities().size(), shape.equalities().size() + spanning);
    }

    private static Criterion resolve(Condition condition, Match match, Columns columns, List<Segment> segments)
            throws LookupException {
        if (!(condition instanceof Condition.Compared compared)) {
            return new Criterion.InNetwork(
                    columns.resolve(condition.column(), Fold.NONE, false, segments), condition.operand());
        }
        // Spreadsheets write TRUE, which the constant true is meant to find.
        boolean flag = compared.operand() instanceof Operand.Constant constant && constant.value() instanceof Boolean;
        Fold fold = flag ? compared.columnFold().in(Fold.LetterCase.LOWER) : compared.columnFold();
        KeyColumn column =
                columns.resolve(compared.column(), fold, compared.comparison().isBound(), segments);
        if (compared.comparison().isBound()) {
            columns.requireRangeType(column);
        }
        return new Criterion.Compared(column, compared.comparison(), compared.operand(), isBoundOfRow(compared, match));
    }

    /** A column that is limited from both sides is a point in the record's range, and a null point is nowhere. */
    private static boolean isBoundOfRow(Condition.Compared end, Match match) {
        return end.isRangeEnd()
                && match.conditions().stream()
                        .noneMatch(other -> other.isRangeEnd()
                                && other instanceof Condition.Compared compared
                                && compared.column().isSameAs(end.column())
                                && compared.comparison().isLowerBound()
                                        != end.comparison().isLowerBound());
    }

    private static void requireUsableConstant(Criterion criterion) throws LookupException {
        try {
            if (criterion.operand() instanceof Operand.Constant constant) {
                criterion.keyOf(constant.value());
            }
        } catch (InvalidValueException e) {
            throw new LookupException(
                    LookupException.Kind.REJECTED,
                    "Match Criteria compares the column %s with a constant, but %s"
                            .formatted(criterion.column().path(), e.getMessage()));
        }
    }

    /** The leading end is the one that Order By wants the nearest of, if any; the other is the next that faces it. */
    private static List<Criterion> rangeAmong(List<Criterion.Compared> ends, List<RowOrder.Key> order) {
        if (ends.isEmpty()) {
            return List.of();
        }
        Criterion.Compared leading = ends.stream()
                .filter(end -> !order.isEmpty()
                        && order.getFirst()
                                .column()
                                .path()
                                .isSameAs(end.column().path())
                        && order.getFirst().descending() == end.comparison().isLowerBound())
                .findFirst()
                .orElse(ends.getFirst());
        Stream<Criterion.Compared> facing = ends.stream()
                .filter(end ->
                        end.comparison().isLowerBound() != leading.comparison().isLowerBound());
        return Stream.<Criterion>concat(Stream.of(leading), facing.limit(1)).toList();
    }

    private static IndexShape.Span shapeOf(List<Criterion> span) {
        if (span.isEmpty()) {
            return new IndexShape.Exact();
        }
        if (span.getFirst() instanceof Criterion.Compared leading) {
            KeyColumn opposite = span.size() > 1 ? span.getLast().column() : null;
            return new IndexShape.Range(leading.column(), leading.comparison().isLowerBound(), opposite);
        }
        return new IndexShape.Networks(span.getFirst().column());
    }
}
