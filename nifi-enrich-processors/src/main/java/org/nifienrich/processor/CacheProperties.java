package org.nifienrich.processor;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.PropertyValue;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.distributed.cache.client.DistributedMapCacheClient;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.util.StandardValidators;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Credentials;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.HeapSize;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.lookup.CacheSettings;
import org.nifienrich.lookup.Eviction;
import org.nifienrich.lookup.SharedCache;
import org.nifienrich.source.Warnings;
import org.nifienrich.value.Json;

/** The properties of the cache in memory, and of the Shared Cache behind it. */
final class CacheProperties {
    private static final Choices<Eviction> EVICTION = new Choices<Eviction>()
            .add(Eviction.ADAPTIVE, "Adaptive", "Keeps the keys that are used most often and most recently.")
            .add(Eviction.LEAST_RECENTLY_USED, "Least Recently Used", "Drops the key that has gone unused longest.")
            .add(Eviction.FIRST_IN_FIRST_OUT, "First In First Out", "Drops the key that was loaded first.");

    private static final PropertyDescriptor SIZE = Descriptors.number(
                    "Cache Size",
                    "How many keys' answers each node keeps in memory, such as 10000. Stopping the processor empties this cache. Set it to 0 to use only a Shared Cache. Without a cache, equal keys in flight together are still looked up once.",
                    0,
                    Integer.MAX_VALUE)
            .build();

    private static final PropertyDescriptor EXPIRATION = Descriptors.period(
                    "Cache Expiration", "How long an answer is used after the source gave it.", 0)
            .required(true)
            .defaultValue("5 mins")
            .dependsOn(SIZE)
            .build();

    private static final PropertyDescriptor MISS_EXPIRATION = Descriptors.period(
                    "Cache Miss Expiration",
                    "How long to remember that a key matched nothing. Empty uses Cache Expiration; 0 secs always asks again.",
                    0)
            .dependsOn(SIZE)
            .build();

    private static final PropertyDescriptor STALE_IF_ERROR = Descriptors.period(
                    "Stale If Error",
                    "How long past its expiry an answer may still be used while the source is down. Such output has enrich.stale=true.",
                    0)
            .required(true)
            .defaultValue("0 secs")
            .dependsOn(SIZE)
            .build();

    private static final PropertyDescriptor MEMORY = Descriptors.parsed(
                    "Cache Memory",
                    "The most heap that the cache may take, as a share of NiFi's heap or a size such as 200 MB.",
                    HeapSize::parse)
            .required(true)
            .defaultValue("10%")
            .dependsOn(SIZE)
            .build();

    private static final PropertyDescriptor CACHE_EVICTION = EVICTION.property(
                    "Cache Eviction", "Which key a full cache drops.")
            .dependsOn(SIZE)
            .build();

    private static final PropertyDescriptor SHARED = Descriptors.service(
                    "Shared Cache",
                    "A map cache, such as Redis, Hazelcast or MapCacheServer, that keeps answers and misses for all nodes and across restarts. Whoever can read it can read the answers. When it is down, the source is asked.",
                    DistributedMapCacheClient.class)
            .dependsOn(SIZE)
            .build();

    private static final PropertyDescriptor PREFIX = new PropertyDescriptor.Builder()
            .name("Shared Cache Prefix")
            .description("The start of every key in the Shared Cache. Change it to start afresh.")
            .required(true)
            .defaultValue("nifi-enrich")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .dependsOn(SHARED)
            .build();

    static final List<PropertyDescriptor> ALL =
            List.of(SIZE, EXPIRATION, MISS_EXPIRATION, STALE_IF_ERROR, MEMORY, CACHE_EVICTION, SHARED, PREFIX);

    /** These properties of a source say how it is reached, and never change what it answers. */
    private static final Set<String> OF_TRANSPORT =
            Set.of("Batch Size", "Max Requests Per Second", "Max Response Size", "Proxy Configuration Service");

    private CacheProperties() {}

    static CacheSettings settings(PropertyContext context) {
        if (!context.getProperty(SIZE).isSet()) {
            return CacheSettings.OFF;
        }
        return new CacheSettings(
                context.getProperty(SIZE).asInteger(),
                HeapSize.parse(context.getProperty(MEMORY).getValue()),
                EVICTION.chosen(context, CACHE_EVICTION),
                context.getProperty(EXPIRATION).asDuration(),
                context.getProperty(context.getProperty(MISS_EXPIRATION).isSet() ? MISS_EXPIRATION : EXPIRATION)
                        .asDuration(),
                context.getProperty(STALE_IF_ERROR).asDuration());
    }

    /** Null where none is set. */
    static @Nullable SharedCache shared(
            ProcessContext context,
            List<PropertyDescriptor> ofSource,
            int concurrency,
            HeapBudget heap,
            Warnings warnings) {
        if (!context.getProperty(SIZE).isSet() || !context.getProperty(SHARED).isSet()) {
            return null;
        }
        return new SharedCache(
                context.getProperty(SHARED).asControllerService(DistributedMapCacheClient.class),
                context.getProperty(PREFIX).getValue(),
                questionOf(context, ofSource),
                concurrency,
                heap,
                warnings);
    }

    static List<ValidationResult> validate(ValidationContext context) {
        boolean hasNoCache = context.getProperty(SIZE).isSet()
                && context.getProperty(SIZE).asInteger() == 0
                && !context.getProperty(SHARED).isSet();
        return hasNoCache && !context.getProperty(STALE_IF_ERROR).asDuration().isZero()
                ? List.of(
                        Checks.invalid(
                                STALE_IF_ERROR.getName(),
                                "stale answers come from the cache. Set a Cache Size above 0 or a Shared Cache, or set this to 0 secs"))
                : List.of();
    }

    /** All that the properties contribute to an answer. One that is not known to be harmless counts. */
    private static String questionOf(ProcessContext context, List<PropertyDescriptor> ofSource) {
        Map<String, Object> question = new TreeMap<>(JoinProperties.thatShapeAnswers(context));
        context.getProperties().forEach((property, text) -> {
            if (text != null
                    && (property.isDynamic() || ofSource.contains(property))
                    && !OF_TRANSPORT.contains(property.getName())) {
                boolean isLogin = Credentials.class.equals(property.getControllerServiceDefinition());
                question.put(property.getName(), isLogin ? loginOf(context.getProperty(property)) : text);
            }
        });
        return Json.write(question);
    }

    private static List<String> loginOf(PropertyValue value) {
        Credentials credentials = value.asControllerService(Credentials.class);
        return List.of(credentials.username().orElse(""), credentials.secret());
    }
}
