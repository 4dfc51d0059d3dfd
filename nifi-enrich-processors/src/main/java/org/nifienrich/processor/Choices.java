package org.nifienrich.processor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.nifi.components.AllowableValue;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;

/** A property that picks a constant of an enum. A flow stores the words that the canvas shows, and the first is the default. */
final class Choices<E extends Enum<E>> {
    private final Map<String, E> constants = new HashMap<>();
    private final List<AllowableValue> values = new ArrayList<>();

    Choices<E> add(E constant, String shown, String description) {
        constants.put(shown, constant);
        values.add(new AllowableValue(shown, shown, description));
        return this;
    }

    PropertyDescriptor.Builder property(String name, String description) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .description(description)
                .required(true)
                .allowableValues(values.toArray(AllowableValue[]::new))
                .defaultValue(values.getFirst().getValue());
    }

    E chosen(PropertyContext context, PropertyDescriptor property) {
        return Objects.requireNonNull(
                constants.get(context.getProperty(property).getValue()));
    }
}
