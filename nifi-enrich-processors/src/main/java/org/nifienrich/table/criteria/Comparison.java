package org.nifienrich.table.criteria;

/** How a column, on the left, must compare with a value. */
public enum Comparison {
    EQUAL,
    NOT_EQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST;

    /** Whether it holds, given the sign of column minus value. */
    public boolean holds(int sign) {
        return switch (this) {
            case EQUAL -> sign == 0;
            case NOT_EQUAL -> sign != 0;
            case LESS -> sign < 0;
            case AT_MOST -> sign <= 0;
            case GREATER -> sign > 0;
            case AT_LEAST -> sign >= 0;
        };
    }

    /** The column is where a range starts. */
    public boolean isLowerBound() {
        return this == LESS || this == AT_MOST;
    }

    /** The column is where a range ends. */
    public boolean isUpperBound() {
        return this == GREATER || this == AT_LEAST;
    }

    public boolean isBound() {
        return isLowerBound() || isUpperBound();
    }

    /** The same comparison with its sides swapped. */
    Comparison mirrored() {
        return switch (this) {
            case EQUAL, NOT_EQUAL -> this;
            case LESS -> GREATER;
            case AT_MOST -> AT_LEAST;
            case GREATER -> LESS;
            case AT_LEAST -> AT_MOST;
        };
    }
}
