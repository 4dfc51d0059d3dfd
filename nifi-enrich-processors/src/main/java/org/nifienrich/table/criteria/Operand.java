package org.nifienrich.table.criteria;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a column is compared with. */
public sealed interface Operand {
    /** A value of the record or an attribute, at this position of {@link Match#inputs()}. */
    record Input(int position, Fold fold) implements Operand {}

    record Constant(Object value, Fold fold) implements Operand {}

    Fold fold();

    /** The value for one record, folded if it is text. */
    default @Nullable Object valueIn(List<@Nullable Object> inputs) {
        Object value = this instanceof Input input ? inputs.get(input.position()) : ((Constant) this).value();
        return value instanceof String text ? fold().apply(text) : value;
    }
}
