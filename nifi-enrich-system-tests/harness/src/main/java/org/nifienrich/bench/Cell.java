package org.nifienrich.bench;

import java.util.List;
import java.util.stream.Stream;

/**
 * One line of the results.
 *
 * @param goal the ratio to stock that we aim for
 * @param stockAtBest whether stock gets its cache, and as many tasks as we have lookups in flight
 */
record Cell(String name, Contest contest, Workload workload, Variant variant, double goal, boolean stockAtBest) {
    private static final int FEW_KEYS = 500;
    private static final int CACHE_SIZE = 10_000;

    enum Variant {
        PLAIN,
        JSON_FORMAT,
        NESTED,
        WARM_CACHE
    }

    static List<Cell> goals() {
        return List.of(
                goal(Contest.POSTGRES, 12),
                goal(Contest.POSTGRES, 20).varied("Record Format JSON", Variant.JSON_FORMAT),
                goal(Contest.FAR_POSTGRES, 300),
                goal(Contest.FAR_MARIADB, 300),
                goal(Contest.FAR_POSTGRES_ANY_SHAPE, 50),
                goal(Contest.FAR_MARIADB_ANY_SHAPE, 50),
                goal(Contest.FAR_POSTGRES, 100).on("1 record a FlowFile", sized(1)),
                goal(Contest.OPENAPI, 15),
                goal(Contest.OPENAPI.withOurs(", 64 in flight", "Max Concurrent Lookups", 64), 55),
                goal(Contest.OPENAPI_BATCH, 200),
                goal(Contest.CSV, 1.7),
                goal(Contest.CSV, 5).varied("Record Format JSON", Variant.JSON_FORMAT));
    }

    /** Three sources in every variation, and the others in the usual one. */
    static List<Cell> matrix() {
        Stream<Cell> varied = Stream.of(Contest.POSTGRES, Contest.CSV, Contest.OPENAPI)
                .map(Cell::atBest)
                .flatMap(Cell::variations);
        Stream<Cell> others = Stream.of(
                        Contest.MARIADB,
                        Contest.MONGO,
                        Contest.HTTP,
                        Contest.DATABASE_TABLE,
                        Contest.LDAP,
                        Contest.KAFKA)
                .map(Cell::atBest);
        return Stream.concat(varied, others).toList();
    }

    private Stream<Cell> variations() {
        int usual = Workload.USUAL.perFlowFile();
        Stream<Cell> all = Stream.of(
                this,
                on("CSV", new Workload(Encoding.CSV, usual, 0, Customers.COUNT, 0)),
                on("Avro", new Workload(Encoding.AVRO, usual, 0, Customers.COUNT, 0)),
                on("1 record a FlowFile", sized(1)),
                on("100 records a FlowFile", sized(100)),
                on("1,000,000 records a FlowFile", sized(10 * usual)),
                on("200 fields", new Workload(Encoding.JSON, usual, 195, Customers.COUNT, 0)),
                on("Root Record Path", new Workload(Encoding.JSON, usual, 0, Customers.COUNT, 3)),
                varied("nested output", Variant.NESTED),
                on("warm cache", new Workload(Encoding.JSON, usual, 0, FEW_KEYS, 0))
                        .varied("", Variant.WARM_CACHE));
        // A table has no cache, and no run is long enough for a million calls.
        return all.filter(cell -> contest.isRemote()
                ? contest != Contest.OPENAPI || cell.workload.perFlowFile() <= usual
                : cell.variant != Variant.WARM_CACHE);
    }

    Setup ours() {
        Setup ours = contest.ours().get();
        ours = variant == Variant.JSON_FORMAT
                ? ours.with("Record Format", "JSON")
                : workload.encoding().applyTo(ours);
        ours = workload.children() > 0 ? ours.with("Root Record Path", "/items[*]") : ours;
        return switch (variant) {
            case NESTED -> ours.with("Output Path", "/customer", "Result Fields", "name, tier");
            case WARM_CACHE -> ours.with("Cache Size", CACHE_SIZE);
            default -> ours;
        };
    }

    Setup stock() {
        Setup service = contest.stockService().get();
        boolean caches = stockAtBest && service.type().equals("DatabaseRecordLookupService");
        Setup stock = workload.encoding()
                .applyTo(Setup.of(
                        "LookupRecord",
                        "Lookup Service",
                        caches ? service.with("Cache Size", CACHE_SIZE) : service,
                        "key",
                        "/cid",
                        "Routing Strategy",
                        "route-to-matched-unmatched"));
        stock = workload.children() > 0 ? stock.with("Root Record Path", "/items[*]") : stock;
        return variant == Variant.NESTED
                ? stock.with("Result RecordPath", "/customer")
                : stock.with("Result RecordPath", "/", "Record Result Contents", "record-fields");
    }

    int stockTasks() {
        return stockAtBest ? contest.inFlight() : 1;
    }

    private static Cell goal(Contest contest, double goal) {
        return new Cell(contest.name(), contest, Workload.USUAL, Variant.PLAIN, goal, false);
    }

    private static Cell atBest(Contest contest) {
        return new Cell(contest.name(), contest, Workload.USUAL, Variant.PLAIN, 1, true);
    }

    private static Workload sized(int perFlowFile) {
        return new Workload(Encoding.JSON, perFlowFile, 0, Customers.COUNT, 0);
    }

    private Cell on(String suffix, Workload other) {
        return new Cell(name + ", " + suffix, contest, other, variant, goal, stockAtBest);
    }

    private Cell varied(String suffix, Variant other) {
        return new Cell(suffix.isEmpty() ? name : name + ", " + suffix, contest, workload, other, goal, stockAtBest);
    }
}
