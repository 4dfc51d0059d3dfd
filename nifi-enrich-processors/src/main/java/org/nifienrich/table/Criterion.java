package org.nifienrich.table;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.table.criteria.Comparison;
import org.nifienrich.table.criteria.Operand;
import org.nifienrich.table.index.KeyColumn;
import org.nifienrich.table.index.Keys;
import org.nifienrich.table.index.Network;
import org.nifienrich.value.InvalidValueException;

/** A condition, applied to the column of one table. */
sealed interface Criterion {
    KeyColumn column();

    Operand operand();

    /** The operand's value in the form that {@link #accepts} takes; null when no row can match. */
    @Nullable
    Object keyOf(Object value) throws InvalidValueException;

    boolean accepts(Row row, Object key) throws InvalidValueException;

    /**
     * A comparison of the column with the operand.
     *
     * @param nullIsOpen whether a null cell is the open end of a range, and so passes
     */
    record Compared(KeyColumn column, Comparison comparison, Operand operand, boolean nullIsOpen) implements Criterion {
        @Override
        public @Nullable Object keyOf(Object value) throws InvalidValueException {
            return column.keyOfOperand(value);
        }

        @Override
        public boolean accepts(Row row, Object key) throws InvalidValueException {
            Object cell = column.cellOf(row);
            if (cell instanceof List<?> elements && !comparison.isBound()) {
                return holdsKey(elements, key) == (comparison == Comparison.EQUAL);
            }
            Object own = column.keyOfCell(cell);
            if (own == null) {
                return nullIsOpen;
            }
            return comparison == Comparison.EQUAL ? own.equals(key) : comparison.holds(Keys.compare(own, key));
        }

        private boolean holdsKey(List<?> elements, Object key) throws InvalidValueException {
            for (Object element : elements) {
                if (key.equals(column.keyOfCell(element))) {
                    return true;
                }
            }
            return false;
        }
    }

    record InNetwork(KeyColumn column, Operand operand) implements Criterion {
        @Override
        public @Nullable Object keyOf(Object value) throws InvalidValueException {
            return value instanceof String text && text.isBlank() ? null : Network.ofAddress(value);
        }

        @Override
        public boolean accepts(Row row, Object key) {
            return ((Network) key).isInAny(row, column);
        }
    }
}
