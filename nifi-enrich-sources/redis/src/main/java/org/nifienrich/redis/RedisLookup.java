package org.nifienrich.redis;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType.Struct;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.DatabaseOptions;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.RemoteLookup;
import org.nifienrich.source.RowCollector;
import org.nifienrich.template.BareInputs;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.util.RedisInputStream;

/** One command on one RedisConnection. A key is the text of the command's arguments. */
record RedisLookup(
        RedisServers servers,
        RedisCommand command,
        boolean jsonAsFields,
        DatabaseOptions options,
        BareInputs.Filling filling)
        implements RemoteLookup<List<String>> {
    private static final int TUNED_SIZE = 1024;

    /** A slot that moves sends a key on once or twice. More shows that the nodes do not agree yet. */
    private static final int MAX_HOPS = 5;

    private static final String UNUSED_KEY = "nifi-enrich:verify";

    /** @param asking whether the node is still importing the key's slot, and serves it only when asked to */
    private record Errand(int position, boolean asking) {}

    RedisLookup(RedisServers servers, RedisCommand command, boolean jsonAsFields, DatabaseOptions options) {
        this(
                servers,
                command,
                jsonAsFields,
                options,
                BareInputs.of(command.arguments()).filling(command.arguments()));
    }

    @Override
    public Struct rowType() {
        return ReplyReader.rowType(command, jsonAsFields);
    }

    @Override
    public boolean hasStableOrder() {
        return command.verb() != Verb.SMEMBERS;
    }

    @Override
    public int batchSize() {
        return options.remote().batchSize().orElse(TUNED_SIZE);
    }

    @Override
    public Optional<List<String>> keyOf(List<@Nullable Object> values) throws InvalidValueException {
        for (Object value : values) {
            if (value instanceof List || value instanceof Map) {
                throw InvalidValueException.isNot(
                        value,
                        "one value, as a word of a Redis command is. To look up each element of a list, set Root Record Path");
            }
        }
        List<String> arguments = new ArrayList<>(command.arguments().size());
        for (Object value : filling.apply(values)) {
            if (value == null) {
                return Optional.empty();
            }
            arguments.add(Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value));
        }
        return Optional.of(arguments);
    }

    @Override
    public String origin(Cancellation cancellation) {
        return servers.origin();
    }

    @Override
    public List<Answer> fetch(List<List<String>> keys, Cancellation cancellation, HeapClaim heap)
            throws LookupException {
        RowCollector rows = new RowCollector(keys.size(), heap);
        Map<Integer, Answer> failures = servers.call(
                options.remote().requestTimeout(),
                cancellation,
                trip -> new Pipelines(
                                trip, keys, new ReplyReader(command, jsonAsFields, options.rowsPerKey(), rows, heap))
                        .run());
        List<Answer> answers = new ArrayList<>(rows.answers());
        failures.forEach(answers::set);
        return answers;
    }

    /** For Verify: runs the command once, which shows whether the server has it and the account may run it. */
    void checkRights() throws LookupException {
        List<String> key = Stream.concat(Stream.of(UNUSED_KEY), Stream.generate(() -> "0"))
                .limit(command.arguments().size())
                .toList();
        servers.call(options.remote().requestTimeout(), new Cancellation(), trip -> {
            try {
                trip.connectionTo(servers.topology().owners(trip).of(UNUSED_KEY))
                        .executeCommand(command.with(key, 1));
            } catch (JedisDataException e) {
                if (RedisFaults.ofKey(e, command.verb().word()).isEmpty()) {
                    throw e;
                }
            }
            return key;
        });
    }

    /** One batch: a pipeline to each node, and then to each node that keys were sent on to. */
    private final class Pipelines {
        private final Trip trip;
        private final List<List<String>> keys;
        private final ReplyReader reader;
        private final Map<Integer, Answer> failures = new HashMap<>();
        private Map<Node, List<Errand>> pending = new LinkedHashMap<>();

        Pipelines(Trip trip, List<List<String>> keys, ReplyReader reader) {
            this.trip = trip;
            this.keys = keys;
            this.reader = reader;
        }

        /** The keys that failed alone, by their positions. */
        Map<Integer, Answer> run() throws LookupException {
            Topology.Owners owners = servers.topology().owners(trip);
            for (int position = 0; position < keys.size(); position++) {
                queue(owners.of(keys.get(position).getFirst()), new Errand(position, false));
            }
            for (int hop = 0; !pending.isEmpty(); hop++) {
                if (hop == MAX_HOPS) {
                    throw new LookupException(
                            Kind.UNAVAILABLE, "The nodes of the Redis cluster do not agree on where a key is");
                }
                Map<Node, List<Errand>> round = pending;
                pending = new LinkedHashMap<>();
                // All nodes are asked before any is read, so that they work at the same time.
                Map<Node, RedisInputStream> replies = new HashMap<>();
                round.forEach((node, errands) -> replies.put(node, send(node, errands)));
                for (Map.Entry<Node, List<Errand>> sent : round.entrySet()) {
                    RedisInputStream input = Objects.requireNonNull(replies.get(sent.getKey()));
                    for (Errand errand : sent.getValue()) {
                        read(sent.getKey(), input, errand);
                    }
                }
            }
            return failures;
        }

        private void queue(Node node, Errand errand) {
            pending.computeIfAbsent(node, unused -> new ArrayList<>()).add(errand);
        }

        private RedisInputStream send(Node node, List<Errand> errands) {
            NodeConnection connection = trip.connectionTo(node);
            for (Errand errand : errands) {
                if (errand.asking()) {
                    connection.sendCommand(Protocol.Command.ASKING);
                }
                connection.sendCommand(command.with(keys.get(errand.position()), options.rowsPerKey()));
            }
            return connection.replies();
        }

        private void read(Node node, RedisInputStream input, Errand errand) throws LookupException {
            int position = errand.position();
            if (errand.asking()) {
                Protocol.read(input);
            }
            try {
                reader.read(input, position, keys.get(position)).ifPresent(failure -> failures.put(position, failure));
            } catch (JedisDataException e) {
                if (e instanceof JedisRedirectionException moved && servers.mode() == RedisMode.CLUSTER) {
                    boolean asking = e instanceof JedisAskDataException;
                    if (!asking) {
                        servers.topology().forget();
                    }
                    queue(
                            node.at(
                                    moved.getTargetNode().getHost(),
                                    moved.getTargetNode().getPort()),
                            new Errand(position, asking));
                } else {
                    failures.put(
                            position,
                            RedisFaults.ofKey(e, command.verb().word()).orElseThrow(() -> e));
                }
            }
        }
    }
}
