package org.nifienrich.bench;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** Puts a loopback server further away: what a client sends arrives after a delay, and bandwidth is not limited. */
final class DelayProxy {
    private static final int CHUNK = 64 * 1024;

    private final ServerSocket listener;
    private final int target;
    private final long delayNanos;

    private record Chunk(byte[] bytes, long due) {}

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    DelayProxy(int target, Duration delay) throws IOException {
        this.target = target;
        delayNanos = delay.toNanos();
        listener = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
        spawn(listener, () -> {
            while (true) {
                relay(listener.accept());
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private void relay(Socket client) throws IOException {
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        BlockingQueue<Chunk> onTheWay = new LinkedBlockingQueue<>();
        spawn(client, () -> server.getInputStream().transferTo(client.getOutputStream()));
        spawn(client, () -> {
            byte[] buffer = new byte[CHUNK];
            try {
                for (int count = client.getInputStream().read(buffer);
                        count > 0;
                        count = client.getInputStream().read(buffer)) {
                    onTheWay.add(new Chunk(Arrays.copyOf(buffer, count), System.nanoTime() + delayNanos));
                }
            } finally {
                onTheWay.add(new Chunk(new byte[0], 0));
            }
        });
        spawn(server, () -> {
            for (Chunk chunk = onTheWay.take(); chunk.bytes().length > 0; chunk = onTheWay.take()) {
                while (chunk.due() > System.nanoTime()) {
                    LockSupport.parkNanos(chunk.due() - System.nanoTime());
                }
                server.getOutputStream().write(chunk.bytes());
            }
        });
    }

    /** Closing the socket when the work ends passes one side's hang-up on to the other. */
    private static void spawn(Closeable socket, Work work) {
        Thread.ofPlatform().daemon().start(() -> {
            try (socket) {
                work.run();
            } catch (IOException | InterruptedException hungUp) {
                return;
            }
        });
    }
}
