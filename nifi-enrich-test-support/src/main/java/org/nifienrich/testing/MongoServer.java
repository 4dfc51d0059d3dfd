package org.nifienrich.testing;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import de.bwaldvogel.mongo.backend.memory.MemoryBackend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** MongoDB on loopback: a real mongod, or mongo-java-server in this JVM. */
public final class MongoServer implements AutoCloseable {
    private static final String INSTALL =
            "micromamba create -p FOLDER -c conda-forge mongodb, and set MONGODB_HOME to FOLDER";
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private static @Nullable MongoServer real;
    private static @Nullable MongoServer standIn;

    private final int port;
    private final Runnable shutdown;
    private final MongoClient client;

    private MongoServer(int port, Runnable shutdown) {
        this.port = port;
        this.shutdown = shutdown;
        client = MongoClients.create(url());
    }

    /** The one mongod of this JVM; do not close it. It takes fail points, logins and TLS, and demands none. */
    public static synchronized MongoServer real() {
        if (real == null) {
            real = startReal();
        }
        return real;
    }

    /** The one stand-in of this JVM; do not close it. It has no $unionWith, collation or login. */
    public static synchronized MongoServer standIn() {
        if (standIn == null) {
            standIn = startStandIn();
        }
        return standIn;
    }

    public static MongoServer startStandIn() {
        de.bwaldvogel.mongo.MongoServer server = new de.bwaldvogel.mongo.MongoServer(new MemoryBackend());
        server.bind("127.0.0.1", 0);
        return new MongoServer(server.getLocalAddress().getPort(), server::shutdownNow);
    }

    /** What the real server's TLS is made from. */
    public static Certificates certificates() {
        return Tls.CERTIFICATES;
    }

    private static final class Tls {
        static final Certificates CERTIFICATES = new Certificates();
    }

    private static MongoServer startReal() {
        Path mongod = Programs.require("mongod", INSTALL, Programs.condaFolder("MONGODB_HOME", "mongodb"));
        ServerProcess process = new ServerProcess("mongodb", null);
        try {
            Files.createDirectory(process.home().resolve("data"));
            Files.writeString(
                    process.home().resolve("authority.pem"), certificates().authorityPem());
            Files.writeString(
                    process.home().resolve("server.pem"),
                    certificates().serverCertificatePem() + certificates().serverKeyPem());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process.start(
                List.of(
                        mongod.toString(),
                        "--dbpath=data",
                        "--bind_ip=127.0.0.1",
                        "--port=" + process.port(),
                        "--nounixsocket",
                        "--wiredTigerCacheSizeGB=0.25",
                        "--tlsMode=allowTLS",
                        "--tlsCAFile=authority.pem",
                        "--tlsCertificateKeyFile=server.pem",
                        "--tlsAllowConnectionsWithoutCertificates",
                        "--setParameter=enableTestCommands=1",
                        "--setParameter=diagnosticDataCollectionEnabled=false"),
                () -> new Socket("127.0.0.1", process.port()).close());
        return new MongoServer(process.port(), process::close);
    }

    public int port() {
        return port;
    }

    public String url() {
        return "mongodb://127.0.0.1:" + port;
    }

    public MongoDatabase newDatabase() {
        return database("test" + DATABASES.incrementAndGet());
    }

    public MongoDatabase database(String name) {
        return client.getDatabase(name);
    }

    @Override
    public void close() {
        client.close();
        shutdown.run();
    }
}
