package dev.freshet.benchmarks.serving;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.benchmarks.rig.Traffic;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.function.Supplier;

/** Key lookups over HTTP while changes flow, beside a constant route in the same server. */
public final class Lookups implements Benchmark {
    private static final int ORDERS = 1_000_000;
    private static final int CONNECTIONS = 64;
    private static final Duration LAP = Duration.ofSeconds(1);
    private static final int LAPS = 5;

    /** With two cores, the compiler needs this long to catch up. */
    private static final int WARM_UPS = 10;

    private static final int ROUNDS = 3;

    @Override
    public String name() {
        return "lookups";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestPostgres upstream = Shop.startServer();
                Server freshet = new Server("--spring.main.sources=" + ConstantRoute.class.getName())) {
            Shop shop = Shop.create(upstream, "shop", ORDERS);
            shop.follow(freshet);
            Random random = new Random(10);
            Supplier<Crowd.Request> constant = () -> new Crowd.Request(ConstantRoute.PATH, ConstantRoute.ANSWER);
            Supplier<Crowd.Request> lookup = () -> {
                int id = random.nextInt(ORDERS) + 1;
                return new Crowd.Request("/v1/relations/shop.orders/rows?id=eq." + id, "\"order number " + id + "\"");
            };
            Samples constants = new Samples();
            Samples lookups = new Samples();
            Samples ratios = new Samples();
            try (Traffic traffic = new Traffic(shop, ORDERS, 100);
                    Crowd crowd = new Crowd(freshet.port(), CONNECTIONS)) {
                for (int round = -WARM_UPS; round < ROUNDS; round++) {
                    // The routes take short turns, so that both meet the same state of the machine.
                    double constantRate = 0;
                    double lookupRate = 0;
                    for (int lap = 0; lap < LAPS; lap++) {
                        constantRate += crowd.requestsPerSecond(constant, LAP) / LAPS;
                        lookupRate += crowd.requestsPerSecond(lookup, LAP) / LAPS;
                    }
                    System.err.printf(
                            "%s: %,.0f constant and %,.0f lookups a second%n",
                            round < 0 ? "warm-up" : "round", constantRate, lookupRate);
                    if (round >= 0) {
                        constants.add(constantRate);
                        lookups.add(lookupRate);
                        ratios.add(lookupRate / constantRate);
                    }
                }
            }
            shop.checkView(freshet);
            report.atLeast(
                    "Key lookups on 64 connections while changes flow, against a constant route",
                    "%,.0f requests/s against %,.0f".formatted(lookups.median(), constants.median()),
                    ratios.median(),
                    0.5);
        }
    }
}
