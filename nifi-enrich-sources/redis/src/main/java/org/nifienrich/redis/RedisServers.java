package org.nifienrich.redis;

import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.nifienrich.component.AbstractConnection;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * The servers of one RedisConnection.
 *
 * @param name the hosts, with no secret
 * @param origin which of their databases answers, and to whom; it is never shown
 */
record RedisServers(String name, String origin, RedisMode mode, Topology topology, NodePool pool, List<String> secrets)
        implements AbstractConnection.Client {
    interface Work<T> {
        T run(Trip trip) throws LookupException;
    }

    <T> T call(Duration timeout, Cancellation cancellation, Work<T> work) throws LookupException {
        try (Trip trip = new Trip(pool, timeout, cancellation)) {
            try {
                T result = work.run(trip);
                trip.finish();
                return result;
            } catch (JedisException e) {
                throw afterFault(RedisFaults.of(e), trip, timeout);
            } catch (LookupException e) {
                throw afterFault(e, trip, timeout);
            }
        }
    }

    @Override
    public void verify(Duration timeout, Findings findings) throws LookupException {
        call(timeout, new Cancellation(), trip -> {
            for (Node node : topology.owners(trip).bySlot().stream().distinct().toList()) {
                report(node, greetingOf(trip, node), findings);
            }
            return findings;
        });
    }

    @Override
    public void close() {
        pool.close();
    }

    private LookupException afterFault(LookupException fault, Trip trip, Duration timeout) {
        if (fault.kind() != Kind.UNAVAILABLE) {
            return fault;
        }
        topology.forget();
        pool.clear();
        return trip.isOver()
                ? new LookupException(
                        Kind.TIMEOUT,
                        "Redis did not answer within Request Timeout (" + timeout.toMillis() + " ms)",
                        fault)
                : fault;
    }

    /** HELLO needs no right, but servers before Redis 6 and some proxies lack it. */
    private static List<?> greetingOf(Trip trip, Node node) {
        try {
            return trip.ask(node, Protocol.Command.HELLO, "2");
        } catch (JedisDataException e) {
            if (Strings.CS.contains(e.getMessage(), "unknown command")) {
                return List.of();
            }
            throw e;
        }
    }

    private void report(Node node, List<?> greeting, Findings findings) {
        String actual = Topology.field(greeting, "mode");
        if (mode == RedisMode.STANDALONE && Strings.CS.equalsAny(actual, "cluster", "sentinel")) {
            findings.fail(
                    "Connection",
                    node.address() + " runs in " + actual + " mode. Set Mode to " + StringUtils.capitalize(actual));
        } else if (Topology.field(greeting, "role").equals("replica")) {
            findings.warn(
                    "Connection",
                    node.address() + " is a replica, which lacks any key that it has not copied yet. Name the primary");
        } else {
            findings.pass(
                    "Connection",
                    ("Connected to " + node.address() + " " + Topology.field(greeting, "server") + " "
                                    + Topology.field(greeting, "version"))
                            .strip());
        }
    }
}
