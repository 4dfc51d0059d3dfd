package org.nifienrich.component;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.nifi.components.AllowableValue;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.util.StandardValidators;

/** The kinds of property that several components have, each with its validation. */
public final class Descriptors {
    private Descriptors() {}

    /** Text that is not blank, and may use the environment's Expression Language. */
    public static PropertyDescriptor.Builder text(String name, String description) {
        return named(name, description)
                .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
                .addValidator(StandardValidators.NON_BLANK_VALIDATOR);
    }

    /** Text that is valid unless the parser throws IllegalArgumentException. */
    public static PropertyDescriptor.Builder parsed(String name, String description, Consumer<String> parser) {
        return named(name, description).addValidator(Checks.parsedBy(parser));
    }

    public static PropertyDescriptor.Builder flag(String name, String description, boolean usual) {
        return named(name, description)
                .required(true)
                .allowableValues("true", "false")
                .defaultValue(Boolean.toString(usual));
    }

    public static PropertyDescriptor.Builder service(
            String name, String description, Class<? extends ControllerService> type) {
        return named(name, description).identifiesControllerService(type);
    }

    public static PropertyDescriptor.Builder number(String name, String description, int least, int most) {
        return named(name, description).addValidator(StandardValidators.createLongValidator(least, most, true));
    }

    public static PropertyDescriptor.Builder period(String name, String description, long leastMillis) {
        return named(name, description)
                .addValidator(StandardValidators.createTimePeriodValidator(
                        leastMillis, TimeUnit.MILLISECONDS, 3650, TimeUnit.DAYS));
    }

    /** The same property, shown only while the other is set: to one of these values, if any are given. */
    public static PropertyDescriptor shownWith(
            PropertyDescriptor property, PropertyDescriptor other, String... values) {
        AllowableValue[] allowed = Stream.of(values).map(AllowableValue::new).toArray(AllowableValue[]::new);
        return new PropertyDescriptor.Builder()
                .fromPropertyDescriptor(property)
                .dependsOn(other, allowed)
                .build();
    }

    /** A property's text after the environment's Expression Language, or null where it is not set. */
    public static String evaluated(PropertyContext context, PropertyDescriptor property) {
        return context.getProperty(property).evaluateAttributeExpressions().getValue();
    }

    private static PropertyDescriptor.Builder named(String name, String description) {
        return new PropertyDescriptor.Builder().name(name).description(description);
    }
}
