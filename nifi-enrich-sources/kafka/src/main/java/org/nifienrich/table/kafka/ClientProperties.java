package org.nifienrich.table.kafka;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.apache.kafka.common.config.ConfigException;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.value.Names;

/** The dynamic properties: any setting of Kafka's consumer but those that the table's guarantees rest on. */
final class ClientProperties {
    /** With these the table sees only committed messages, skips none unnoticed, and changes nothing on the broker. */
    static final Map<String, String> FIXED = Map.of(
            "isolation.level", "read_committed",
            "auto.offset.reset", "none",
            "enable.auto.commit", "false",
            "allow.auto.create.topics", "false",
            "group.protocol", "classic");

    private static final Map<String, String> REPLACED = Map.of(
            "bootstrap.servers", "Bootstrap Servers",
            "group.id", "Group ID",
            "key.deserializer", "Data Key",
            "value.deserializer", "Record Reader",
            "ssl.engine.factory.class", "SSL Context Service");
    private static final Set<String> UNSUPPORTED =
            Set.of("interceptor.classes", "config.providers", "group.instance.id");
    private static final Map<String, ConfigKey> KNOWN =
            KafkaClients.withOwnClassLoader(() -> ConsumerConfig.configDef().configKeys());

    private ClientProperties() {}

    static PropertyDescriptor describe(String name) {
        boolean secret = isSecret(name);
        return new PropertyDescriptor.Builder()
                .name(name)
                .description("The Kafka consumer setting " + name + ".")
                .dynamic(true)
                .sensitive(secret)
                .expressionLanguageSupported(
                        secret ? ExpressionLanguageScope.NONE : ExpressionLanguageScope.ENVIRONMENT)
                .addValidator(Checks.parsedBy(value -> check(name, value)))
                .build();
    }

    /** Whether Kafka hides this setting when it logs its configuration. */
    static boolean isSecret(String name) {
        ConfigKey known = KNOWN.get(name);
        return known != null && known.type == ConfigDef.Type.PASSWORD;
    }

    static Map<String, String> values(Collection<PropertyDescriptor> properties, PropertyContext context) {
        Map<String, String> values = new HashMap<>();
        for (PropertyDescriptor property : properties) {
            if (property.isDynamic() && context.getProperty(property).isSet()) {
                values.put(
                        property.getName(),
                        isSecret(property.getName())
                                ? context.getProperty(property).getValue()
                                : Descriptors.evaluated(context, property));
            }
        }
        return values;
    }

    private static void check(String name, String value) {
        if (FIXED.containsKey(name)) {
            if (!FIXED.get(name).equalsIgnoreCase(value.strip())) {
                throw new IllegalArgumentException("the table needs it to be " + FIXED.get(name) + ". Remove it");
            }
            return;
        }
        if (REPLACED.containsKey(name)) {
            throw new IllegalArgumentException("the property " + REPLACED.get(name) + " takes its place");
        }
        if (UNSUPPORTED.contains(name)) {
            throw new IllegalArgumentException("the table does not support it. Remove it");
        }
        ConfigKey known = KNOWN.get(name);
        if (known == null) {
            throw new IllegalArgumentException(
                    "Kafka's consumer has no such setting. The nearest are " + Names.nearest(KNOWN.keySet(), name, 3));
        }
        try {
            Object parsed = KafkaClients.withOwnClassLoader(() -> ConfigDef.parseType(name, value, known.type));
            if (known.validator != null) {
                known.validator.ensureValid(name, parsed);
            }
        } catch (ConfigException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
