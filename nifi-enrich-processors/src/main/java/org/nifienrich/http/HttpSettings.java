package org.nifienrich.http;

import com.google.common.primitives.Doubles;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.processor.DataUnit;
import org.apache.nifi.proxy.ProxyConfiguration;
import org.apache.nifi.proxy.ProxyConfigurationService;
import org.apache.nifi.ssl.SSLContextProvider;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.RemoteOptions;
import org.nifienrich.template.Lists;
import org.nifienrich.value.EpochUnit;

/**
 * The values of the shared properties.
 *
 * @param requestInterval zero where the rate is unlimited
 */
record HttpSettings(
        RemoteOptions options,
        @Nullable SSLContext tls,
        ProxyConfiguration proxy,
        Set<Integer> noMatchStatuses,
        Duration requestInterval,
        int maxResponseBytes,
        boolean treatAsReadOnly,
        AllowedHosts allowedHosts,
        List<String> secrets) {
    private static final double SLOWEST_RATE = 0.0001;

    static HttpSettings from(Configuration configuration, RemoteOptions options) {
        PropertyContext context = configuration.context();
        SSLContextProvider tls = context.getProperty(HttpProperties.SSL).asControllerService(SSLContextProvider.class);
        ProxyConfiguration proxy = proxyOf(context);
        return new HttpSettings(
                options,
                tls == null ? null : tls.createContext(),
                proxy,
                statuses(configuration.text(HttpProperties.NO_MATCH_CODES)),
                interval(configuration.text(HttpProperties.RATE)),
                context.getProperty(HttpProperties.MAX_RESPONSE_SIZE)
                        .asDataSize(DataUnit.B)
                        .intValue(),
                context.getProperty(HttpProperties.READ_ONLY).asBoolean(),
                AllowedHosts.parse(configuration.text(HttpProperties.ALLOWED_HOSTS)),
                Stream.concat(configuration.secrets().stream(), proxySecrets(proxy))
                        .toList());
    }

    /** For fetching one file through the same TLS and proxy. */
    HttpSettings forDownload(int maxBytes) {
        return new HttpSettings(options, tls, proxy, Set.of(), Duration.ZERO, maxBytes, false, allowedHosts, secrets);
    }

    static HttpSettings forDownload(@Nullable SSLContext tls, Duration timeout) {
        RemoteOptions options = new RemoteOptions(OptionalInt.empty(), 1, timeout, EpochUnit.DETECT);
        return new HttpSettings(
                options,
                tls,
                ProxyConfiguration.DIRECT_CONFIGURATION,
                Set.of(),
                Duration.ZERO,
                0,
                false,
                AllowedHosts.parse(null),
                List.of());
    }

    static ProxyConfiguration proxyOf(PropertyContext context) {
        ProxyConfigurationService service =
                context.getProperty(HttpProperties.PROXY).asControllerService(ProxyConfigurationService.class);
        return service == null ? ProxyConfiguration.DIRECT_CONFIGURATION : service.getConfiguration();
    }

    private static Stream<String> proxySecrets(ProxyConfiguration proxy) {
        return Stream.ofNullable(proxy.getProxyUserPassword())
                .flatMap(password -> Stream.of(password, proxy.getProxyUserName() + ":" + password));
    }

    static Set<Integer> statuses(@Nullable String text) {
        Set<Integer> statuses = new HashSet<>();
        for (String status : Lists.split(text)) {
            if (!status.matches("[2-5]\\d\\d") || status.equals("401")) {
                throw new IllegalArgumentException(
                        "'" + status + "' is not a status that can mean a miss, such as 404 or 410");
            }
            statuses.add(Integer.valueOf(status));
        }
        return statuses;
    }

    static Duration interval(@Nullable String perSecond) {
        if (perSecond == null || perSecond.isBlank() || perSecond.strip().equalsIgnoreCase("unlimited")) {
            return Duration.ZERO;
        }
        Double rate = Doubles.tryParse(perSecond.strip());
        if (rate == null || rate.isNaN() || rate < SLOWEST_RATE) {
            throw new IllegalArgumentException(
                    "it must be a positive number, such as 50 or 0.5, or empty for no limit");
        }
        return Duration.ofNanos((long) Math.ceil(1e9 / rate));
    }

    @Override
    public String toString() {
        return "HTTP settings";
    }
}
