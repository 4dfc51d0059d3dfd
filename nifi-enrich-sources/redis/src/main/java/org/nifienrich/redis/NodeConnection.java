package org.nifienrich.redis;

import org.apache.commons.io.IOUtils;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.PushConsumerChain;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.util.RedisInputStream;

/** Jedis's connection, with its replies open to reading piece by piece. Jedis itself would load one of any size. */
final class NodeConnection extends Connection {
    private boolean givesInput;

    NodeConnection(HostAndPort address, JedisClientConfig config) {
        super(address, config);
    }

    /** Sends what has been written, and returns the stream on which its replies come. */
    RedisInputStream replies() {
        givesInput = true;
        try {
            return (RedisInputStream) getOne();
        } finally {
            givesInput = false;
        }
    }

    @Override
    protected Object protocolRead(RedisInputStream input, PushConsumerChain pushes) {
        return givesInput ? input : super.protocolRead(input, pushes);
    }

    /** Jedis would connect again in mid-pipeline, with neither the login nor the database. */
    @Override
    public void connect() {
        if (isBroken()) {
            throw new JedisConnectionException("The connection was closed");
        }
        super.connect();
    }

    /** Closes it without waiting for the network. Any thread may call it. */
    void abort() {
        IOUtils.closeQuietly(this::forceDisconnect);
    }
}
