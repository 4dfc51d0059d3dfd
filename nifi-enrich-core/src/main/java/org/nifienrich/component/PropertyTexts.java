package org.nifienrich.component;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.nifienrich.source.LookupException;

/** The texts that a source is built from. An expression such as {@code ${now()}} changes them from FlowFile to FlowFile. */
public final class PropertyTexts {
    private final Map<String, PropertyText> byName = new TreeMap<>();
    private final Map<String, PropertyText> changing;
    private final Map<String, String> first;

    /** Leaves out the properties that are not set. */
    public PropertyTexts(PropertyContext context, Collection<PropertyDescriptor> properties) {
        properties.stream()
                .filter(property -> context.getProperty(property).isSet())
                .forEach(property -> byName.put(property.getName(), new PropertyText(context.getProperty(property))));
        changing = new TreeMap<>(Maps.filterValues(byName, PropertyText::changes));
        first = evaluated();
    }

    public boolean changes() {
        return !changing.isEmpty();
    }

    /** Each property's present text, by its name. */
    public Map<String, String> now() {
        return changes() ? evaluated() : first;
    }

    /** The fault of a FlowFile for which the expressions gave a text that the source refuses. */
    public LookupException refused(IllegalArgumentException reason) {
        return LookupException.rejected(
                "With the present value of " + String.join(" and ", changing.keySet()) + ": " + reason.getMessage());
    }

    private Map<String, String> evaluated() {
        return ImmutableMap.copyOf(Maps.transformValues(byName, PropertyText::now));
    }
}
