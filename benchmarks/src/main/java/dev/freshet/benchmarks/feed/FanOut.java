package dev.freshet.benchmarks.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The time from an upstream commit until a subscriber has it, with a progress line that covers it. A thousand subscribers
 * and one take turns, so that both meet the machine's changes of speed. Commits keep to their schedule whether or not Freshet
 * keeps up, so a stall counts against every commit that it delays.
 */
public final class FanOut implements Benchmark {
    private static final int MANY = 1_000;
    private static final int ROUNDS = 3;

    /** Until then the JIT compiler takes a share of the cores, from whoever is measured first. */
    private static final int WARMING_ROUNDS = 2;

    private static final List<Load> LOADS = List.of(new Load(50, 1, 15), new Load(10, 1, 20), new Load(10, 20, 20));
    private static final Load SETTLING = new Load(50, 1, 4);

    /** Each commit updates so many orders, which no other commit of its period touches. */
    private record Load(int commitsPerSecond, int rows, int seconds) {
        int commits() {
            return commitsPerSecond * seconds;
        }

        int orders() {
            return commits() * rows;
        }
    }

    @Override
    public String name() {
        return "fan-out";
    }

    @Override
    public void run(Report report) throws Exception {
        try (TestPostgres upstream = Shop.startServer();
                Server freshet = new Server()) {
            Shop shop = Shop.create(upstream, "shop", 100_000);
            shop.followCustomers(freshet);
            shop.export(freshet, "orders", "*");
            Trial trial = new Trial(shop, freshet, new Random(1));
            for (int warmed = 0; warmed < WARMING_ROUNDS; warmed++) {
                trial.hold(MANY, List.of(LOADS.get(0), LOADS.get(0), LOADS.get(2)));
            }
            List<List<Samples>> ofMany = new ArrayList<>();
            List<List<Samples>> ofOne = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                ofOne.add(trial.hold(1, LOADS));
                ofMany.add(trial.hold(MANY, LOADS));
            }
            for (int index = 0; index < LOADS.size(); index++) {
                Load load = LOADS.get(index);
                Samples many = quantiles(ofMany, index, 0.99);
                Samples one = quantiles(ofOne, index, 0.99);
                report.atMost(
                        "p99 delivery to 1,000 subscribers against one, at %d commits/s of %d %s"
                                .formatted(load.commitsPerSecond, load.rows, load.rows == 1 ? "row" : "rows"),
                        String.format(
                                Locale.ROOT,
                                "%.1f ms against %.1f ms (worst rounds %.1f and %.1f; medians %.1f and %.1f)",
                                many.median(),
                                one.median(),
                                many.quantile(1),
                                one.quantile(1),
                                quantiles(ofMany, index, 0.5).median(),
                                quantiles(ofOne, index, 0.5).median()),
                        many.median() / one.median(),
                        3);
            }
        }
    }

    /** One quantile of each round's delays under one load. */
    private static Samples quantiles(List<List<Samples>> rounds, int load, double fraction) {
        Samples quantiles = new Samples();
        rounds.forEach(round -> quantiles.add(round.get(load).quantile(fraction)));
        return quantiles;
    }

    private record Trial(Shop shop, Server freshet, Random random) {
        /** Connects subscribers, and gives the delays under each load. */
        List<Samples> hold(int subscriberCount, List<Load> loads) throws Exception {
            Chunk.Parser parser = new Chunk.Parser();
            List<Subscriber> subscribers = Stream.generate(() -> new Subscriber(parser))
                    .limit(subscriberCount)
                    .toList();
            String path = "/v1/relations/shop.orders/changes?format=text&after=" + Instant.now();
            try (Audience audience = new Audience(freshet.port(), path, subscribers)) {
                audience.awaitAll(Subscriber::hasStarted);
                // Opening or closing a thousand feeds leaves the server work that is no part of a delivery.
                period(SETTLING, audience, subscribers);
                List<Samples> delays = new ArrayList<>();
                for (Load load : loads) {
                    delays.add(period(load, audience, subscribers));
                }
                return delays;
            }
        }

        /** The milliseconds that each commit took to each subscriber. */
        private Samples period(Load load, Audience audience, List<Subscriber> subscribers) throws Exception {
            List<String> transcript = new ArrayList<>();
            for (Subscriber subscriber : subscribers) {
                subscriber.expect(2 * load.orders(), subscriber.equals(subscribers.get(0)) ? transcript : null);
            }
            List<String> expected = changeLines(load, -1);
            // Or the clients' own collector would copy their tallies while they are being timed.
            System.gc();
            long[] committedNanos = commit(load);
            audience.awaitAll(Subscriber::hasEverything);
            expected.addAll(changeLines(load, 1));
            List<JsonNode> changes =
                    transcript.stream().map(JsonMapper.shared()::readTree).toList();
            assertThat(changes.stream().map(Trial::describe).sorted())
                    .isEqualTo(expected.stream().sorted().toList());
            assertThat(subscribers)
                    .extracting(Subscriber::digest)
                    .containsOnly(subscribers.get(0).digest());

            // Changes come in the order of their times, so each subscriber has a commit's at the same places.
            int[] lastChange = new int[load.commits()];
            for (int index = 0; index < changes.size(); index++) {
                lastChange[(changes.get(index).at("/row/id").asInt() - 1) / load.rows] = index;
            }
            Samples delays = new Samples();
            for (Subscriber subscriber : subscribers) {
                for (int commit = 0; commit < lastChange.length; commit++) {
                    delays.add((subscriber.arrivalNanos(lastChange[commit]) - committedNanos[commit]) / 1e6);
                }
            }
            return delays;
        }

        /** Commits at random moments of the period, and says when each commit returned. */
        private long[] commit(Load load) throws SQLException {
            long[] dueNanos = random.longs(load.commits(), 0, TimeUnit.SECONDS.toNanos(load.seconds))
                    .sorted()
                    .toArray();
            long[] committedNanos = new long[dueNanos.length];
            try (Connection upstream = shop.database().connect();
                    Statement statement = upstream.createStatement()) {
                long began = System.nanoTime();
                for (int commit = 0; commit < dueNanos.length; commit++) {
                    LockSupport.parkNanos(began + dueNanos[commit] - System.nanoTime());
                    statement.execute("UPDATE shop.orders SET total = total + 1 WHERE id BETWEEN %d AND %d"
                            .formatted(commit * load.rows + 1, (commit + 1) * load.rows));
                    committedNanos[commit] = System.nanoTime();
                }
            }
            return committedNanos;
        }

        /** PostgreSQL's rows that the load updates, as {@link #describe} gives a change. */
        private List<String> changeLines(Load load, int diff) {
            return shop.database().rows("SELECT * FROM shop.orders WHERE id <= " + load.orders()).stream()
                    .map(row -> diff + " " + row)
                    .collect(Collectors.toCollection(ArrayList::new));
        }

        private static String describe(JsonNode change) {
            return change.get("diff") + " "
                    + change.get("row").valueStream().map(JsonNode::asString).toList();
        }
    }
}
