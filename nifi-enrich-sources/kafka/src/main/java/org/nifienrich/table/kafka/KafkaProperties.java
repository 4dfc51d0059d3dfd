package org.nifienrich.table.kafka;

import java.util.Collection;
import java.util.List;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.components.Validator;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.ssl.SSLContextProvider;
import org.nifienrich.api.Credentials;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.PropertyText;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.SizeLimit;
import org.nifienrich.template.Lists;

/** KafkaLookupTable's properties. */
final class KafkaProperties {
    private static final String PARTITIONED = "Partitioned";

    static final PropertyDescriptor BOOTSTRAP_SERVERS = text("Bootstrap Servers")
            .description("Brokers to find the cluster through, such as kafka1:9092, kafka2:9092.")
            .required(true)
            .addValidator(Checks.parsedBy(KafkaProperties::checkServers))
            .build();
    static final PropertyDescriptor TOPIC = text("Topic")
            .description("The topic to follow from its beginning. It should be compacted.")
            .required(true)
            .addValidator(Checks.parsedBy(KafkaProperties::checkTopic))
            .addValidator(KafkaProperties::refuseChanging)
            .build();
    static final PropertyDescriptor GROUP_ID = text("Group ID")
            .description("The name that the broker knows the table by, as its client.id. The table joins no consumer"
                    + " group and commits no offsets, so nodes and tables may share a name.")
            .defaultValue("nifi-enrich")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();
    static final PropertyDescriptor RECORD_READER = Descriptors.service(
                    "Record Reader", "Reads the value of each message.", RecordReaderFactory.class)
            .required(true)
            .build();
    static final PropertyDescriptor KEY_FORMAT = new PropertyDescriptor.Builder()
            .name("Key Format")
            .description("How the key of each message is written. It becomes the column named key.")
            .required(true)
            .allowableValues(KeyFormat.class)
            .defaultValue(KeyFormat.TEXT)
            .build();

    static final PropertyDescriptor KEY_READER = Descriptors.service(
                    "Key Record Reader",
                    "Reads the key of each message. Empty uses Record Reader, which suits one that finds each schema in a registry.",
                    RecordReaderFactory.class)
            .dependsOn(KEY_FORMAT, KeyFormat.RECORD_READER)
            .build();

    static final PropertyDescriptor DATA_KEY = text("Data Key")
            .description("The fields that identify a row, such as: tenant, customer.id. The latest message for each key"
                    + " wins. Empty uses the message key, which becomes the column named key.")
            .addValidator(Checks.parsedBy(value -> MessageLayout.parse(value, null, false, null)))
            .build();
    static final PropertyDescriptor DATA_MAP = text("Data Map")
            .description("The path of the record or map in a message that holds the result fields, such as"
                    + " payload.after. Empty makes the whole message the result. Match Criteria always sees all of it.")
            .addValidator(Checks.parsedBy(value -> MessageLayout.parse(null, value, false, null)))
            .build();
    static final PropertyDescriptor PARTITION_TYPE = new PropertyDescriptor.Builder()
            .name("Partition Type")
            .description(
                    "Replicated holds every partition on every node. Partitioned loads a partition on a node when a"
                            + " lookup first needs it, and drops it when idle.")
            .required(true)
            .allowableValues("Replicated", PARTITIONED)
            .defaultValue("Replicated")
            .build();
    static final PropertyDescriptor DATA_PARTITION_KEY = text("Data Partition Key")
            .description("The field whose text is the message key. Match Criteria must equate it with a value, which"
                    + " chooses the partition. Empty is the only Data Key field or, with no Data Key, the column key.")
            .dependsOn(PARTITION_TYPE, PARTITIONED)
            .addValidator(Checks.parsedBy(MessageLayout::column))
            .build();
    static final PropertyDescriptor CREDENTIALS = Descriptors.service(
                    "Credentials",
                    "A UsernamePasswordCredentials for SASL. The mechanism is PLAIN unless the dynamic property"
                            + " sasl.mechanism says SCRAM-SHA-256 or SCRAM-SHA-512.",
                    Credentials.class)
            .build();
    static final PropertyDescriptor SSL_CONTEXT = Descriptors.service(
                    "SSL Context Service",
                    "Turns TLS on, with the certificates to trust and any to present to the broker.",
                    SSLContextProvider.class)
            .build();

    static final List<PropertyDescriptor> ALL = List.of(
            BOOTSTRAP_SERVERS,
            TOPIC,
            GROUP_ID,
            RECORD_READER,
            KEY_FORMAT,
            KEY_READER,
            DATA_KEY,
            DATA_MAP,
            PARTITION_TYPE,
            DATA_PARTITION_KEY,
            CREDENTIALS,
            SSL_CONTEXT,
            SizeLimit.PROPERTY);

    private KafkaProperties() {}

    static MessageLayout layout(PropertyContext context) {
        return MessageLayout.parse(
                Descriptors.evaluated(context, DATA_KEY),
                Descriptors.evaluated(context, DATA_MAP),
                PARTITIONED.equals(context.getProperty(PARTITION_TYPE).getValue()),
                Descriptors.evaluated(context, DATA_PARTITION_KEY));
    }

    static KeyFormat keyFormat(PropertyContext context) {
        return context.getProperty(KEY_FORMAT).asAllowableValue(KeyFormat.class);
    }

    static MessageReader reader(PropertyContext context, MessageLayout layout, ComponentLog log) {
        RecordReaderFactory values = context.getProperty(RECORD_READER).asControllerService(RecordReaderFactory.class);
        KeyFormat format = keyFormat(context);
        RecordReaderFactory keys = format == KeyFormat.RECORD_READER
                        && context.getProperty(KEY_READER).isSet()
                ? context.getProperty(KEY_READER).asControllerService(RecordReaderFactory.class)
                : values;
        return new MessageReader(
                new RecordBytes(values, log), new KeyReader(format, new RecordBytes(keys, log)), layout);
    }

    /** One record has many spellings, so a lookup could not work out its bytes, and with them its partition. */
    static void checkKeysCanBePlaced(PropertyContext context) {
        boolean oneSpelling = keyFormat(context) == KeyFormat.TEXT || keyFormat(context) == KeyFormat.INTEGER;
        if (!oneSpelling
                && PARTITIONED.equals(context.getProperty(PARTITION_TYPE).getValue())) {
            throw new IllegalArgumentException("Partitioned needs Key Format Text or Integer");
        }
    }

    static KafkaClients clients(PropertyContext context, Collection<PropertyDescriptor> set) throws LookupException {
        KafkaSecurity security = new KafkaSecurity(
                context.getProperty(CREDENTIALS).asControllerService(Credentials.class),
                context.getProperty(SSL_CONTEXT).asControllerService(SSLContextProvider.class),
                ClientProperties.values(set, context));
        return new KafkaClients(
                Descriptors.evaluated(context, BOOTSTRAP_SERVERS),
                Descriptors.evaluated(context, TOPIC).strip(),
                Descriptors.evaluated(context, GROUP_ID),
                security);
    }

    private static PropertyDescriptor.Builder text(String name) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT);
    }

    private static void checkServers(String value) {
        List<String> servers = Lists.split(value);
        if (servers.isEmpty() || !servers.stream().allMatch(server -> server.matches("[^\\s@]+:\\d{1,5}"))) {
            throw new IllegalArgumentException("each broker needs a host and a port, as in kafka1:9092, kafka2:9092");
        }
    }

    /** The table never refreshes, so it would go on following yesterday's topic. */
    private static ValidationResult refuseChanging(String subject, String input, ValidationContext context) {
        return new PropertyText(context.newPropertyValue(input)).changes()
                ? Checks.invalid(subject, "the table follows one topic, so it cannot use an expression that changes")
                : Validator.VALID.validate(subject, input, context);
    }

    private static void checkTopic(String value) {
        if (!value.strip().matches("[A-Za-z0-9._-]{1,249}")) {
            throw new IllegalArgumentException("it must be the name of one topic: letters, digits, '.', '_' and '-'");
        }
    }
}
