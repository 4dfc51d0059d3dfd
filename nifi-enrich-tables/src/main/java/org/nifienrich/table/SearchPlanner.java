package org.nifienrich.table;

import com.google.common.net.InetAddresses;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.Row;
import org.nifienrich.condition.Condition;
import org.nifienrich.condition.Filter;
import org.nifienrich.condition.Fold;
import org.nifienrich.condition.Operand;
import org.nifienrich.condition.Term;
import org.nifienrich.condition.Terms;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.criteria.ColumnCondition;
import org.nifienrich.table.criteria.ColumnCondition.Bound.Kind;
import org.nifienrich.table.criteria.ColumnPath;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.table.criteria.TableMatch.Wanted;
import org.nifienrich.table.index.Collation;
import org.nifienrich.table.index.IndexShape;
import org.nifienrich.table.index.KeyColumn;
import org.nifienrich.table.index.RowOrder;
import org.nifienrich.value.InvalidValueException;

/** Makes the {@link SearchPlan} of one match on one table. The order of the conditions never decides its speed. */
final class SearchPlanner {
    private static final Comparator<Criterion> BY_NAME =
            Comparator.comparing(criterion -> criterion.column().path() + " " + criterion.operand());

    private final TableMatch match;
    private final Columns columns;
    private final List<Segment> segments;
    private final Set<KeyColumn> resolved = new LinkedHashSet<>();

    SearchPlanner(TableMatch match, Columns columns, List<Segment> segments) {
        this.match = match;
        this.columns = columns;
        this.segments = segments;
    }

    SearchPlan plan() throws LookupException {
        try {
            return resolveAll();
        } catch (IllegalArgumentException e) {
            throw LookupException.rejected(String.valueOf(e.getMessage()));
        }
    }

    private SearchPlan resolveAll() throws LookupException {
        List<Criterion> equalities = new ArrayList<>();
        List<Criterion> others = new ArrayList<>();
        List<RowOrder.Key> keys = new ArrayList<>();
        List<Condition> filters = new ArrayList<>(match.filters());
        for (ColumnCondition condition : match.conditions()) {
            if (condition instanceof ColumnCondition.Bound bound && isFilterOfText(bound)) {
                filters.add(bound.asFilter());
                continue;
            }
            Criterion criterion = criterionOf(condition);
            requireUsableConstants(criterion);
            (criterion instanceof Criterion.Equal ? equalities : others).add(criterion);
            if (condition instanceof ColumnCondition.Bound bound && bound.kind() == Kind.AS_OF) {
                keys.add(new RowOrder.Key(criterion.column(), true, false));
            }
        }
        RowOrder latest = new RowOrder(keys);
        match.order()
                .forEach(key -> keys.add(
                        new RowOrder.Key(column(key.column(), Fold.NONE, true), key.descending(), key.nullsFirst())));
        RowOrder order = new RowOrder(keys);
        // Two things do follow the written order, since they are part of the answer: which list is outermost, and which
        // scope ranks.
        Criterion ranking = others.stream()
                .filter(Criterion.Covering.class::isInstance)
                .findFirst()
                .orElse(null);
        if (equalities.stream().filter(Criterion::isListed).count() < 2) {
            equalities.sort(BY_NAME);
        }
        others.sort(BY_NAME);

        boolean endsEarly = match.wanted() == Wanted.FIRST || !latest.keys().isEmpty();
        SpanChooser chooser = new SpanChooser(others, order, endsEarly && ranking == null);
        List<Criterion> span = chooser.choose(segments);
        others.removeAll(span);
        List<Criterion> criteria =
                Stream.of(equalities, span, others).flatMap(List::stream).toList();
        return new SearchPlan(
                match,
                match.keys(),
                criteria,
                span.size(),
                ranking == null ? -1 : criteria.indexOf(ranking),
                latest,
                filters.isEmpty() ? null : filter(filters.stream()),
                filter(match.filters().stream()
                        .filter(part -> part.leaves().noneMatch(Operand.Column.class::isInstance))),
                new IndexShape(equalities.stream().map(Criterion::column).toList(), chooser.shapeOf(span), order),
                List.copyOf(resolved));
    }

    private Filter filter(Stream<Condition> conditions) {
        List<Condition> parts =
                conditions.sorted(Comparator.comparing(Condition::toString)).toList();
        return Filter.of(new Condition.And(parts), new Terms(this::termOf, match.unit()));
    }

    private Term termOf(Operand.Column written, boolean ordered) {
        ColumnPath path = new ColumnPath(written.names());
        KeyColumn column = ordered ? ordered(path, Fold.NONE) : column(path, Fold.NONE, false);
        return column.termOf(written, (row, values) -> column.cellOf(row), ordered);
    }

    private Criterion criterionOf(ColumnCondition condition) throws LookupException {
        List<Term> terms = match.termsOf(condition);
        return switch (condition) {
            case ColumnCondition.Equal equal ->
                new Criterion.Equal(column(equal.column(), equal.fold(), false), terms, equal.listed());
            case ColumnCondition.Bound bound ->
                new Criterion.Bound(
                        rangeEnd(bound.column(), bound.fold()), terms, bound.comparison(), isBoundOfRow(bound));
            case ColumnCondition.Covering covering ->
                new Criterion.Covering(column(covering.column(), covering.fold(), false), terms, covering.cover());
        };
    }

    private KeyColumn column(ColumnPath path, Fold fold, boolean ordered) {
        KeyColumn column = columns.resolve(path, fold, ordered, match.unit(), segments);
        resolved.add(column);
        return column;
    }

    /** Text that holds addresses is ordered as they are. A column with no values may be text only for want of them. */
    private KeyColumn ordered(ColumnPath path, Fold fold) {
        KeyColumn column = column(path, fold, true);
        if (column.type() != Scalar.TEXT) {
            return column;
        }
        if (segments.stream()
                .allMatch(segment -> segment.rows().stream().allMatch(row -> column.cellOf(row) == null))) {
            return new KeyColumn(column.path(), column.position(), Scalar.ANY, fold, Collation.EXACT, column.unit());
        }
        return InetAddresses.isInetAddress(firstTextOf(column))
                ? new KeyColumn(column.path(), column.position(), column.type(), fold, Collation.ADDRESS, column.unit())
                : column;
    }

    /**
     * Words are compared by a filter, where another condition finds the rows. Text that starts with a digit is a range
     * whose column lacks its type, and which text's order would get wrong. So may blank text be.
     */
    private boolean isFilterOfText(ColumnCondition.Bound bound) {
        KeyColumn column = ordered(bound.column(), bound.fold());
        return bound.kind() != Kind.AS_OF
                && column.type() == Scalar.TEXT
                && column.collation() != Collation.ADDRESS
                && !firstTextOf(column).matches("(?s)|[-+.]*\\d.*")
                && match.conditions().stream()
                        .anyMatch(other -> other.usesInput()
                                && (!(other instanceof ColumnCondition.Bound)
                                        || column(other.column(), Fold.NONE, true)
                                                        .type()
                                                != Scalar.TEXT));
    }

    /** Refuses values that have no useful order: as text, 10 comes before 9. */
    private KeyColumn rangeEnd(ColumnPath path, Fold fold) {
        KeyColumn column = ordered(path, fold);
        if (column.collation() != Collation.ADDRESS
                && Set.<FieldType>of(Scalar.TEXT, Scalar.BOOLEAN, Scalar.BYTES).contains(column.type())) {
            throw new IllegalArgumentException(
                    ("A range needs numbers, times or IP addresses, but the column %1$s is %2$s. Give it a type: in a CSV table's"
                                    + " Column Types (%1$s DECIMAL, %1$s DATE or %1$s IP), by a CAST in a query, or in a Record Reader's schema or Date Format")
                            .formatted(column.path(), column.type()));
        }
        return column;
    }

    private String firstTextOf(KeyColumn column) {
        for (Segment segment : segments) {
            for (Row row : segment.rows()) {
                if (column.cellOf(row) instanceof String text && !text.isBlank()) {
                    return text.strip();
                }
            }
        }
        return "";
    }

    /** A column that is limited from both sides is a point in the record's range, and a null point is nowhere. */
    private boolean isBoundOfRow(ColumnCondition.Bound end) {
        return end.kind() != Kind.NEGATED
                && match.conditions().stream()
                        .noneMatch(condition -> condition instanceof ColumnCondition.Bound other
                                && other.column().isSameAs(end.column())
                                && other.comparison().isLowerBound()
                                        != end.comparison().isLowerBound());
    }

    private static void requireUsableConstants(Criterion criterion) {
        try {
            for (Term term : criterion.terms()) {
                Object constant = term.operand().isConstant() ? term.valueIn(Term.NO_ROW, List.of()) : null;
                if (constant != null) {
                    criterion.keyOf(constant);
                }
            }
        } catch (InvalidValueException e) {
            throw new IllegalArgumentException("The column %s is compared with a constant, but %s"
                    .formatted(criterion.column().path(), e.getMessage()));
        }
    }
}
