package org.nifienrich.http;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.processor.ProcessContext;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;

/** A processor's properties, read alike for validation, for a run and for Verify. */
public record Configuration(PropertyContext context, Map<PropertyDescriptor, String> properties) {
    public static Configuration of(ProcessContext context) {
        return new Configuration(context, context.getProperties());
    }

    public static Configuration of(ValidationContext context) {
        return new Configuration(context, context.getProperties());
    }

    /** Expression Language is given no FlowFile, so no attribute can become part of a template. */
    public @Nullable String text(PropertyDescriptor property) {
        return property.isExpressionLanguageSupported()
                ? context.getProperty(property).evaluateAttributeExpressions().getValue()
                : context.getProperty(property).getValue();
    }

    public String required(PropertyDescriptor property) {
        return Objects.requireNonNull(text(property), property.getName());
    }

    /** The templates of the dynamic properties, by name. */
    public Map<String, String> inputs() {
        Map<String, String> inputs = new TreeMap<>();
        inputProperties().forEach(property -> inputs.put(property.getName(), required(property)));
        return inputs;
    }

    public boolean hasCredentials() {
        return context.getProperty(HttpProperties.CREDENTIALS).isSet()
                || context.getProperty(HttpProperties.OAUTH).isSet()
                || schemeProperties().findAny().isPresent()
                || inputProperties().anyMatch(property -> property.isSensitive() || isCredentialHeader(property));
    }

    /** The fixed text of the sensitive dynamic properties. */
    public List<String> secrets() {
        return inputProperties()
                .filter(PropertyDescriptor::isSensitive)
                .flatMap(property -> secretsOf(property, required(property)))
                .toList();
    }

    private static Stream<String> secretsOf(PropertyDescriptor property, String value) {
        Stream<String> literals = Template.parse(value).parts().stream()
                .filter(Part.Literal.class::isInstance)
                .map(part -> ((Part.Literal) part).text());
        return property.getName().startsWith(Header.PREFIX) ? literals.flatMap(Header::secretParts) : literals;
    }

    Stream<PropertyDescriptor> schemeProperties() {
        return dynamicProperties().filter(property -> property.getControllerServiceDefinition() != null);
    }

    Stream<PropertyDescriptor> inputProperties() {
        return dynamicProperties().filter(property -> property.getControllerServiceDefinition() == null);
    }

    static boolean isCredentialHeader(PropertyDescriptor property) {
        return property.getName().startsWith(Header.PREFIX)
                && Header.carriesCredentials(property.getName().substring(Header.PREFIX.length()));
    }

    private Stream<PropertyDescriptor> dynamicProperties() {
        return properties.keySet().stream()
                .filter(property -> property.isDynamic() && properties.get(property) != null);
    }
}
