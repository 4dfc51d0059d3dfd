package org.nifienrich.redis;

import com.google.auto.service.AutoService;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.ssl.SSLContextProvider;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Credentials;
import org.nifienrich.api.RedisService;
import org.nifienrich.component.AbstractConnection;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.redis.RedisUrl.Login;
import redis.clients.jedis.Protocol;

@AutoService(ControllerService.class)
@Tags({"enrich", "redis", "valkey", "database", "nosql", "connection"})
@CapabilityDescription(
        "Connections to a Redis server, to the primary that sentinels name, or to a cluster, for EnrichFromDatabase.")
public final class RedisConnection extends AbstractConnection<RedisServers> implements RedisService {

    private static final PropertyDescriptor CONNECTION_STRING = Descriptors.parsed(
                    "Connection String",
                    "redis://host:6379, or rediss:// for TLS, with /2 for another database than 0. Sentinels, or nodes of a cluster, are separated by commas.",
                    text -> RedisUrl.parse(text, Protocol.DEFAULT_PORT))
            .required(true)
            .sensitive(true)
            .build();

    private static final PropertyDescriptor MODE = new PropertyDescriptor.Builder()
            .name("Mode")
            .description("What the hosts of Connection String are.")
            .required(true)
            .allowableValues(RedisMode.class)
            .defaultValue(RedisMode.STANDALONE)
            .build();

    private static final PropertyDescriptor SENTINEL_MASTER = Descriptors.text(
                    "Sentinel Master",
                    "The name under which the sentinels watch the primary. It may be empty where they watch only one.")
            .dependsOn(MODE, RedisMode.SENTINEL)
            .build();

    private static final PropertyDescriptor SENTINEL_CREDENTIALS = Descriptors.service(
                    "Sentinel Credentials",
                    "Only for sentinels that want another login than the primary does.",
                    Credentials.class)
            .dependsOn(MODE, RedisMode.SENTINEL)
            .build();

    private static final PropertyDescriptor CREDENTIALS = Descriptors.service(
                    "Credentials",
                    "A UsernamePasswordCredentials, or an ApiKeyCredentials for a password alone. It takes the place of any login in Connection String.",
                    Credentials.class)
            .build();

    private static final PropertyDescriptor SSL_CONTEXT_SERVICE = Descriptors.service(
                    "SSL Context Service",
                    "Turns TLS on, with this service's trust store and client certificate.",
                    SSLContextProvider.class)
            .build();

    public RedisConnection() {
        super(
                "Connection",
                CONNECTION_STRING,
                MODE,
                SENTINEL_MASTER,
                SENTINEL_CREDENTIALS,
                CREDENTIALS,
                SSL_CONTEXT_SERVICE);
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return Checks.problemOf(CONNECTION_STRING.getName(), () -> urlOf(context)).stream()
                .toList();
    }

    private static RedisMode modeOf(PropertyContext context) {
        return context.getProperty(MODE).asAllowableValue(RedisMode.class);
    }

    private static RedisUrl urlOf(PropertyContext context) {
        RedisMode mode = modeOf(context);
        RedisUrl url = RedisUrl.parse(
                Objects.toString(context.getProperty(CONNECTION_STRING).getValue(), ""),
                mode == RedisMode.SENTINEL ? Protocol.DEFAULT_SENTINEL_PORT : Protocol.DEFAULT_PORT);
        if (mode == RedisMode.STANDALONE && url.hosts().size() > 1) {
            throw new IllegalArgumentException("It names several hosts. Set Mode to Sentinel or Cluster");
        }
        if (mode == RedisMode.CLUSTER && url.database() != 0) {
            throw new IllegalArgumentException("A cluster has only the database 0");
        }
        return url;
    }

    @Override
    protected RedisServers open(PropertyContext context) {
        RedisUrl url = urlOf(context);
        RedisMode mode = modeOf(context);
        Login login = loginOf(context, CREDENTIALS).orElse(url.login());
        List<Node> nodes = url.hosts().stream()
                .map(host -> new Node(host, login, url.database()))
                .toList();
        // Sentinels commonly want no login, or else the primary's.
        List<Login> sentinelLogins = mode != RedisMode.SENTINEL
                ? List.of()
                : loginOf(context, SENTINEL_CREDENTIALS).map(List::of).orElse(List.of(Login.NONE, login));
        String master = mode == RedisMode.SENTINEL ? Descriptors.evaluated(context, SENTINEL_MASTER) : "";
        List<Node> sentinels = sentinelLogins.stream()
                .distinct()
                .flatMap(each -> url.hosts().stream().map(host -> new Node(host, each, 0)))
                .toList();
        return new RedisServers(
                StringUtils.join(url.hosts(), ","),
                Arrays.asList(url.hosts(), master, url.database(), login.user(), login.password())
                        .toString(),
                mode,
                new Topology(mode, mode == RedisMode.SENTINEL ? sentinels : nodes, master, nodes.getFirst()),
                new NodePool(tlsOf(context, url)),
                Stream.concat(Stream.of(login, url.login()), sentinelLogins.stream())
                        .flatMap(each -> Stream.ofNullable(each.password()))
                        .toList());
    }

    private static Optional<Login> loginOf(PropertyContext context, PropertyDescriptor property) {
        return Optional.ofNullable(context.getProperty(property).asControllerService(Credentials.class))
                .map(Login::of);
    }

    private static @Nullable SSLSocketFactory tlsOf(PropertyContext context, RedisUrl url) {
        SSLContextProvider service =
                context.getProperty(SSL_CONTEXT_SERVICE).asControllerService(SSLContextProvider.class);
        if (service != null) {
            return service.createContext().getSocketFactory();
        }
        return url.tls() ? (SSLSocketFactory) SSLSocketFactory.getDefault() : null;
    }
}
