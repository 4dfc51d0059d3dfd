package org.nifienrich.demo;

import java.io.PrintStream;
import java.util.List;
import java.util.UUID;
import org.nifienrich.harness.Examples;
import org.nifienrich.harness.Group;
import org.nifienrich.harness.NiFi;
import org.nifienrich.harness.QueuedFile;
import org.nifienrich.harness.Wait;

/** Runs the example that enriches orders, in a real NiFi, on an embedded database. */
public final class Demo {
    private static final List<String> RELATIONSHIPS = List.of("matched", "unmatched", "failure");

    private Demo() {}

    public static void main(String[] arguments) throws InterruptedException {
        boolean stay = List.of(arguments).equals(List.of("--stay"));
        if (!stay && arguments.length > 0) {
            System.err.println("Usage: ./dev demo [--stay]");
            System.exit(2);
        }
        System.out.println("Starting NiFi...");
        boolean succeeded;
        try (NiFi nifi = NiFi.launch().start()) {
            succeeded = run(nifi, System.out).queue("failure").size() == 0;
            if (stay) {
                System.out.println(
                        "NiFi is running in " + nifi.home() + ". Press Ctrl-C to stop it and delete that folder.");
                Thread.currentThread().join();
            }
        }
        System.out.println("NiFi has stopped. To explore the canvas, run ./dev demo --stay");
        System.exit(succeeded ? 0 : 1);
    }

    /** Imports and starts the flow, and prints what comes out of it. */
    static Group run(NiFi nifi, PrintStream out) {
        // The database shuts down when it has been loaded, which frees its files for NiFi.
        String url = "jdbc:hsqldb:file:" + nifi.home().resolve("shop-" + UUID.randomUUID());
        String password = UUID.randomUUID().toString();
        Examples.loadShop(url + ";shutdown=true", "SHOP", password);
        Group group = Examples.importInto(nifi, "orders-from-database")
                .setParameters(Examples.databaseParameters(url, "SHOP", password))
                .start();
        Wait.until(
                "the orders",
                () -> RELATIONSHIPS.stream()
                        .mapToInt(name -> group.queue(name).size())
                        .sum(),
                flowFiles -> flowFiles > 0);
        for (String relationship : RELATIONSHIPS) {
            for (QueuedFile flowFile : group.queue(relationship).flowFiles()) {
                out.println();
                out.println((relationship + ": " + flowFile.attributes().getOrDefault("enrich.error", "")).strip());
                flowFile.records().forEach(record -> out.println("  " + record));
            }
        }
        out.println();
        out.println("Canvas: " + group.canvasAddress());
        return group;
    }
}
