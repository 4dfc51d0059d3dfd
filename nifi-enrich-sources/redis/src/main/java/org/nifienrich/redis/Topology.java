package org.nifienrich.redis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Knows which node holds which keys, and asks the sentinels or the cluster again when that may have changed. */
final class Topology {
    private static final Duration SENTINEL_LIFETIME = Duration.ofSeconds(1);
    private static final Duration CLUSTER_LIFETIME = Duration.ofMinutes(1);

    private static final String DOWN = "The sentinels say that the primary is down, or is being replaced";

    private final RedisMode mode;
    private final List<Node> seeds;
    private final @Nullable String master;
    private final Node template;

    /** The nodes to ask, with the one that last answered first. */
    private volatile List<Node> informants;

    private volatile @Nullable Owners known;

    /** @param bySlot the node for each slot of a cluster, or one node for all */
    record Owners(List<Node> bySlot, long learntAt) {
        Node of(String key) {
            return bySlot.get(bySlot.size() == 1 ? 0 : JedisClusterCRC16.getSlot(key));
        }
    }

    /**
     * @param seeds the server, some nodes of the cluster, or the sentinels
     * @param master the name under which sentinels watch the primary; null where they watch only one
     * @param template has the login and the database for that primary
     */
    Topology(RedisMode mode, List<Node> seeds, @Nullable String master, Node template) {
        this.mode = mode;
        this.seeds = seeds;
        this.master = master;
        this.template = template;
        informants = seeds;
    }

    Owners owners(Trip trip) throws LookupException {
        Owners owners = known;
        Duration lifetime = mode == RedisMode.SENTINEL ? SENTINEL_LIFETIME : CLUSTER_LIFETIME;
        if (owners == null || System.nanoTime() - owners.learntAt() > lifetime.toNanos()) {
            // Only the sentinel that leads a failover knows of it, so all are asked at the start and after a fault.
            owners = new Owners(ask(trip, owners == null && mode == RedisMode.SENTINEL), System.nanoTime());
            known = owners;
        }
        return owners;
    }

    void forget() {
        known = null;
    }

    /** @param everyone whether to go on after the first answer, in case another node knows of a failover */
    private List<Node> ask(Trip trip, boolean everyone) throws LookupException {
        List<LookupException> failures = new ArrayList<>();
        List<Node> owners = List.of();
        for (Node informant : informants) {
            List<Node> answer;
            try {
                answer = switch (mode) {
                    case STANDALONE -> List.of(informant);
                    case CLUSTER -> slotsOf(trip, informant);
                    case SENTINEL -> primaryOf(trip, informant);
                };
            } catch (JedisException e) {
                failures.add(RedisFaults.of(e));
                continue;
            } catch (LookupException e) {
                failures.add(e);
                continue;
            }
            if (answer.isEmpty()) {
                throw new LookupException(Kind.UNAVAILABLE, DOWN);
            }
            owners = answer;
            // Every node of a cluster can tell of the others, so the first ones may leave.
            informants = Stream.of(List.of(informant), seeds, owners.size() > 1 ? owners : List.<Node>of())
                    .flatMap(List::stream)
                    .distinct()
                    .toList();
            if (!everyone) {
                break;
            }
        }
        if (!owners.isEmpty()) {
            return owners;
        }
        // An answer says more than an error does, and an error more than a node that is gone.
        throw Collections.min(
                failures.reversed(),
                Comparator.comparingInt(failure ->
                        failure.getCause() == null ? 0 : failure.getCause() instanceof JedisDataException ? 1 : 2));
    }

    /** A slot that has no owner goes to the informant, which then says so. */
    private static List<Node> slotsOf(Trip trip, Node informant) {
        List<Node> bySlot = new ArrayList<>(Collections.nCopies(Protocol.CLUSTER_HASHSLOTS, informant));
        for (Object each : trip.ask(informant, Protocol.Command.CLUSTER, "SLOTS")) {
            List<?> range = (List<?>) each;
            List<?> primary = (List<?>) range.get(2);
            Collections.fill(
                    bySlot.subList(intOf(range.get(0)), intOf(range.get(1)) + 1),
                    informant.at(Objects.toString(primary.get(0), ""), intOf(primary.get(1))));
        }
        return bySlot;
    }

    /** Empty while a failover is under way. */
    private List<Node> primaryOf(Trip trip, Node sentinel) throws LookupException {
        List<List<?>> watched = trip.ask(sentinel, Protocol.Command.SENTINEL, "MASTERS").stream()
                .<List<?>>map(each -> (List<?>) each)
                .toList();
        List<List<?>> named = watched.stream()
                .filter(each -> master == null || master.equals(field(each, "name")))
                .toList();
        if (named.size() != 1) {
            throw LookupException.rejected("Set Sentinel Master to one of the names that the sentinels watch: "
                    + watched.stream().map(each -> field(each, "name")).sorted().toList());
        }
        // A primary that crashed may be back, empty, while its replica is still being promoted.
        String flags = field(named.getFirst(), "flags");
        if (flags.contains("failover_in_progress") && !flags.contains("force_failover")) {
            return List.of();
        }
        if (flags.contains("_down")) {
            throw new LookupException(Kind.UNAVAILABLE, DOWN);
        }
        return List.of(template.at(field(named.getFirst(), "ip"), intOf(field(named.getFirst(), "port"))));
    }

    /** The value for a name, in a reply that has names and values in turn. */
    static String field(List<?> reply, String name) {
        for (int index = 0; index + 1 < reply.size(); index += 2) {
            if (name.equals(reply.get(index))) {
                return String.valueOf(reply.get(index + 1));
            }
        }
        return "";
    }

    private static int intOf(Object number) {
        return Integer.parseInt(number.toString());
    }
}
