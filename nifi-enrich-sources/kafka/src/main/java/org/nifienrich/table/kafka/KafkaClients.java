package org.nifienrich.table.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.Secrets;
import org.nifienrich.template.Lists;

/** Creates the clients for one topic, and puts their failures in the user's terms. */
final class KafkaClients {
    private static final String API_TIMEOUT = "default.api.timeout.ms";
    private static final Map<String, String> DEFAULTS = Map.of(
            API_TIMEOUT,
            "15000",
            // A partition that is newly needed waits for the fetch in flight.
            "fetch.max.wait.ms",
            "100",
            // Fetched messages are heap that Max Table Size does not count.
            "fetch.max.bytes",
            "8388608",
            // A poll unpacks this many messages at once, and each may be far larger than its compressed form.
            "max.poll.records",
            "50",
            "enable.metrics.push",
            "false");

    private final String servers;
    private final String topic;
    private final Map<String, Object> settings = new HashMap<>(DEFAULTS);
    private final List<String> secrets;

    KafkaClients(String servers, String topic, String name, KafkaSecurity security) throws LookupException {
        this.servers = servers;
        this.topic = topic;
        secrets = security.secrets();
        settings.put("client.id", name);
        settings.putAll(security.properties());
        settings.putAll(security.settings());
        settings.putAll(ClientProperties.FIXED);
        settings.put("bootstrap.servers", Lists.split(servers));
    }

    /** Kafka finds its own classes through the thread's class loader, which outside NiFi's calls is not the NAR's. */
    static <T> T withOwnClassLoader(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(KafkaClients.class.getClassLoader());
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** Closes at once, as there is no group to leave and no offset to commit. An interrupt is kept for the caller. */
    static void close(Consumer<?, ?> consumer) {
        boolean interrupted = Thread.interrupted();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    boolean logsInUnencrypted() {
        return "SASL_PLAINTEXT".equals(settings.get("security.protocol"));
    }

    String topic() {
        return topic;
    }

    /** How long the broker may take over one request. */
    Duration timeout() {
        return Duration.ofMillis(
                Integer.parseInt(String.valueOf(settings.get(API_TIMEOUT)).strip()));
    }

    Consumer<byte[], byte[]> consumer() {
        return withOwnClassLoader(
                () -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    Admin admin() {
        Map<String, Object> own = new HashMap<>(settings);
        // Each request carries the timeout; as a setting, the admin client refuses one below request.timeout.ms.
        own.remove(API_TIMEOUT);
        // In an outage its own return to the bootstrap servers spins, logging each turn. TopicProbe replaces it
        // instead.
        own.put("metadata.recovery.strategy", "none");
        return withOwnClassLoader(() -> Admin.create(own));
    }

    String hideSecrets(String message) {
        return Secrets.hide(message, secrets);
    }

    /** The result has no cause, since NiFi would log that with no secret hidden. */
    LookupException explain(Throwable failure) {
        for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
            String refusal = switch (cause) {
                case UnknownTopicOrPartitionException e -> "The topic " + topic + " does not exist. Check Topic";
                case SaslAuthenticationException e ->
                    "Kafka refused the credentials (" + e.getMessage() + "). Check Credentials and sasl.mechanism";
                case UnsupportedSaslMechanismException e -> e.getMessage() + ". Set sasl.mechanism";
                case SslAuthenticationException e ->
                    "TLS with Kafka failed (" + ExceptionUtils.getRootCause(e).getMessage()
                            + "). Check SSL Context Service";
                case AuthorizationException e ->
                    "Kafka does not let this account read the topic " + topic + ". Grant it Read";
                default -> null;
            };
            if (refusal != null) {
                return LookupException.rejected(hideSecrets(refusal));
            }
        }
        String message = ExceptionUtils.indexOfType(failure, TimeoutException.class) >= 0
                ? "Kafka at %s did not answer for the topic %s. Check Bootstrap Servers, and whether that port needs"
                                .formatted(servers, topic)
                        + " Credentials or an SSL Context Service"
                : "Cannot read the topic %s at %s: %s"
                        .formatted(topic, servers, ExceptionUtils.getRootCauseMessage(failure));
        return new LookupException(Kind.UNAVAILABLE, hideSecrets(message));
    }
}
