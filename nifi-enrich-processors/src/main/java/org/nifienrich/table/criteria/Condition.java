package org.nifienrich.table.criteria;

/** One of the conditions that AND joins. */
public sealed interface Condition {
    ColumnPath column();

    Operand operand();

    record Compared(ColumnPath column, Fold columnFold, Comparison comparison, Operand operand) implements Condition {}

    record InNetwork(ColumnPath column, Operand operand) implements Condition {}

    default boolean isEquality() {
        return this instanceof Compared compared && compared.comparison() == Comparison.EQUAL;
    }

    /** Whether the column is an end of a range around a value of the record. */
    default boolean isRangeEnd() {
        return this instanceof Compared compared && compared.comparison().isBound() && usesInput();
    }

    default boolean usesInput() {
        return operand() instanceof Operand.Input;
    }

    /** Whether an index can find the rows for a record by this condition. */
    default boolean isIndexable() {
        return usesInput() && (isEquality() || isRangeEnd() || this instanceof InNetwork);
    }
}
